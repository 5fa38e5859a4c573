"""An rclpy node that places `odom` 2 m above `map`, and prints as JSON what `odometer` then says.

It is a process of its own, since tf2_msgs may exist only in the environment that it is given.
"""

import json
import sys
from typing import Any

import rclpy
from geometry_msgs.msg import TransformStamped
from peer import Peer
from rcl_interfaces.msg import Log
from rclpy.qos import DurabilityPolicy, QoSProfile
from tf2_msgs.msg import TFMessage

LATCHED = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def links(message: TFMessage) -> list[list[str]]:
    return [[link.header.frame_id, link.child_frame_id] for link in message.transforms]


def main() -> None:
    rclpy.init(args=[])
    peer = Peer("/tf_peer")
    moving = peer.collect(TFMessage, "/tf", 100)
    static = peer.collect(TFMessage, "/tf_static", LATCHED)
    logs = peer.collect(Log, "/rosout")
    peer.until(lambda: moving and static)

    place = TransformStamped(child_frame_id="odom")
    place.header.frame_id = "map"
    place.transform.translation.z = 2.0
    publisher = peer.node.create_publisher(TFMessage, "/tf_static", LATCHED)
    publisher.publish(TFMessage(transforms=[place]))

    def answers() -> list[Any]:
        return [log.msg for log in logs if log.function == "Odometer::locate"]

    peer.until(answers)
    heard = {"moving": links(moving[0]), "static": links(static[0]), "log": answers()[0]}
    json.dump(heard, sys.stdout)
    rclpy.shutdown()


if __name__ == "__main__":
    main()
