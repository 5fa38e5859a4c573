"""An rclpy node that does what rviz would with its configuration, and prints JSON of what it got.

rviz_peer.py FILE.rviz NAMESPACE...

It is a process of its own, since tf2_msgs may exist only in the environment that it is given.
"""

import copy
import json
import math
import sys
from pathlib import Path
from typing import Any

import rclpy
import yaml
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped
from nav_msgs.msg import Path as PathMessage
from peer import Peer
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

# The type that each of rviz's displays and tools has. Any other class fails the test.
TYPES = {
    "RobotModel": String,
    "MarkerArray": MarkerArray,
    "PoseWithCovariance": PoseWithCovarianceStamped,
    "Path": PathMessage,
    "Image": Image,
    "SetInitialPose": PoseWithCovarianceStamped,
    "SetGoal": PoseStamped,
}
LATCHED = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
GOAL = (-2.0, 1.5)


def topic_of(entry: dict[str, Any], namespace: str) -> tuple[type, str, QoSProfile]:
    topic = entry.get("Topic") or entry["Description Topic"]
    qos = QoSProfile(
        depth=topic["Depth"],
        reliability=ReliabilityPolicy[topic["Reliability Policy"].upper().replace(" ", "_")],
        durability=DurabilityPolicy[topic["Durability Policy"].upper().replace(" ", "_")],
    )
    return TYPES[kind_of(entry)], f"{namespace.rstrip('/')}/{topic['Value']}", qos


def kind_of(entry: dict[str, Any]) -> str:
    return str(entry["Class"]).removeprefix("rviz_default_plugins/")


def frames_of(message: Any) -> list[str]:  # noqa: ANN401
    if isinstance(message, String):
        return []
    parts = getattr(message, "markers", None) or [message, *getattr(message, "poses", [])]
    return sorted({part.header.frame_id for part in parts})


def distance(message: Any, place: tuple[float, float]) -> float:  # noqa: ANN401
    return math.dist((message.pose.position.x, message.pose.position.y), place)


class View:
    """The displays and tools of one configuration, for the robot in one namespace."""

    def __init__(self, peer: Peer, configuration: dict[str, Any], namespace: str) -> None:
        self.peer = peer
        self.frame = configuration["Global Options"]["Fixed Frame"]
        self.heard = {
            kind_of(display): peer.collect(*topic_of(display, namespace))
            for display in configuration["Displays"]
        }
        self.tools = {
            kind_of(tool): peer.node.create_publisher(*topic_of(tool, namespace))
            for tool in configuration["Tools"]
            if "Topic" in tool
        }

    def send(self, tool: str, message: PoseStamped | PoseWithCovarianceStamped) -> None:
        self.peer.until(self.tools[tool].get_subscription_count)
        self.tools[tool].publish(message)

    def send_to_goal(self) -> None:
        """Returns once the planned path ends there."""
        goal, paths = PoseStamped(), self.heard["Path"]
        goal.header.frame_id = self.frame
        goal.pose.position.x, goal.pose.position.y = GOAL
        self.peer.until(
            lambda: any(path.poses and distance(path.poses[-1], GOAL) < 0.01 for path in paths),
            meanwhile=lambda: self.send("SetGoal", goal),
        )

    def swap_ends(self) -> None:
        """Tells the robot that it is at the other end, and returns once it says so too."""
        poses = self.heard["PoseWithCovariance"]
        twin = copy.deepcopy(poses[-1])
        twin.header.frame_id = self.frame
        at, turn = twin.pose.pose.position, twin.pose.pose.orientation
        at.x, at.y, turn.z, turn.w = -at.x, -at.y, turn.w, -turn.z
        self.peer.until(
            lambda: distance(poses[-1].pose, (at.x, at.y)) < 0.2,
            meanwhile=lambda: self.send("SetInitialPose", twin),
        )

    def marker_ids(self) -> list[list[tuple[str, int]]]:
        return [[(it.ns, it.id) for it in array.markers] for array in self.heard["MarkerArray"]]

    def has_all(self) -> bool:
        groups = {group for ids in self.marker_ids() for group, _ in ids}
        return all(self.heard.values()) and groups >= {"field", "seen_lines"}

    def summary(self) -> dict[str, Any]:
        return {
            "frames": {kind: frames_of(messages[-1]) for kind, messages in self.heard.items()},
            "urdf": self.heard["RobotModel"][0].data,
            "marker_ids": self.marker_ids(),
            "covariance": list(self.heard["PoseWithCovariance"][-1].pose.covariance),
        }


def main() -> None:
    file, *namespaces = sys.argv[1:]
    configuration = yaml.safe_load(Path(file).read_text())["Visualization Manager"]
    rclpy.init(args=[])
    peer = Peer("/rviz_peer")
    static = peer.collect(TFMessage, "/tf_static", LATCHED)
    moving = peer.collect(TFMessage, "/tf", 100)
    views = {namespace: View(peer, configuration, namespace) for namespace in namespaces}
    for view in views.values():
        view.send_to_goal()
        peer.until(view.has_all)
        view.swap_ends()
    peer.until(lambda: len(static) >= len(views))

    links = (link for message in static + moving for link in message.transforms)
    heard = {
        "links": sorted({(link.child_frame_id, link.header.frame_id) for link in links}),
        "robots": {namespace: view.summary() for namespace, view in views.items()},
    }
    json.dump(heard, sys.stdout)
    rclpy.shutdown()


if __name__ == "__main__":
    main()
