"""An ordinary rclpy node that drives, stops and resets the odometer. It prints what it heard.

driver.py NAMESPACE SPEED
"""

import json
import sys

import rclpy
from geometry_msgs.msg import Twist, Vector3
from odometer.msg import Trip
from peer import Peer
from remote import Remote
from std_srvs.srv import Trigger


def main() -> None:
    namespace, speed = sys.argv[1:]
    rclpy.init(args=[])
    peer = Peer(namespace)
    trips = peer.collect(Trip, "trip")
    commands = peer.node.create_publisher(Twist, "cmd_vel", 10)

    command = Twist(linear=Vector3(x=float(speed)))
    peer.until(lambda: trips and trips[-1].distance, meanwhile=lambda: commands.publish(command))
    moving = trips[-1]
    peer.until(lambda: not trips[-1].speed, meanwhile=lambda: commands.publish(Twist()))
    reset = Remote(peer, "odometer").call(Trigger, "reset")
    distance = max(trip.distance for trip in trips)
    peer.until(lambda: not trips[-1].distance)
    json.dump({"speed": moving.speed, "distance": distance, "reset": reset.message}, sys.stdout)
    rclpy.shutdown()


if __name__ == "__main__":
    main()
