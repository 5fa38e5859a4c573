"""An rclpy node that drives `darwin teleop`, joins its other topics late, and prints JSON.

It is a process of its own, since tf2_msgs may exist only in the environment that it is given.
"""

import json
import math
import sys
from typing import Any

import rclpy
from geometry_msgs.msg import Point, Quaternion, TransformStamped, Twist, Vector3
from nav_msgs.msg import Odometry
from peer import Peer
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import Imu, JointState
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

# What rviz asks for. Its other subscriptions are reliable and volatile, as rclpy's are by default.
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
WALK_M = 0.5


def xyz(value: Point | Quaternion | Vector3) -> list[float]:
    return [value.x, value.y, value.z]


def nanoseconds(message: JointState | TransformStamped) -> int:
    return int(message.header.stamp.sec * 10**9 + message.header.stamp.nanosec)


def links(message: TFMessage) -> list[dict[str, Any]]:
    return [
        {
            "parent": link.header.frame_id,
            "child": link.child_frame_id,
            "translation": xyz(link.transform.translation),
            "rotation": [*xyz(link.transform.rotation), link.transform.rotation.w],
        }
        for link in message.transforms
    ]


def walk(peer: Peer) -> Odometry:
    """Asks for a walk ahead until the odometry has gone far enough."""
    odometry = peer.collect(Odometry, "/odom")
    publisher, ahead = peer.node.create_publisher(Twist, "/cmd_vel", 10), Twist()
    ahead.linear.x = 0.2
    peer.until(
        lambda: odometry and math.hypot(*xyz(odometry[-1].pose.pose.position)[:2]) > WALK_M,
        meanwhile=lambda: publisher.publish(ahead),
    )
    return odometry[-1]


def main() -> None:
    rclpy.init(args=[])
    peer = Peer("/body_peer")
    odometry = walk(peer)

    description = peer.collect(String, "/robot_description", LATCHED)
    static = peer.collect(TFMessage, "/tf_static", LATCHED)
    moving = peer.collect(TFMessage, "/tf", 100)
    states = peer.collect(JointState, "/joint_states", 100)
    imu = peer.collect(Imu, "/imu")

    def pairs() -> list[tuple[TFMessage, JointState]]:
        """Transforms with the angles of the same moment."""
        state_at = {nanoseconds(state): state for state in states}
        stamped = [(tree, nanoseconds(tree.transforms[0])) for tree in moving]
        return [(tree, state_at[stamp]) for tree, stamp in stamped if stamp in state_at]

    peer.until(lambda: description and static and imu and pairs())
    tree, state = pairs()[0]
    heard = {
        "odometry_frames": [odometry.header.frame_id, odometry.child_frame_id],
        "position": xyz(odometry.pose.pose.position),
        "imu_frame": imu[0].header.frame_id,
        "urdf": description[0].data,
        "static": links(static[0]),
        "moving": links(tree),
        "angles": dict(zip(state.name, state.position, strict=True)),
    }
    json.dump(heard, sys.stdout)
    rclpy.shutdown()


if __name__ == "__main__":
    main()
