"""An ordinary rclpy node that listens to darwin, and prints what it heard as JSON.

    listener.py IMAGE_TOPIC BALLS_TOPIC COUNT

It ends once COUNT images have arrived together with their balls.
"""

import hashlib
import json
import sys
from typing import Any

import rclpy
from nuclear_ros.msg import Balls
from rclpy.node import Node
from sensor_msgs.msg import Image
from std_msgs.msg import Header

# What rviz asks for unless told otherwise: reliable, volatile, the last 5.
RVIZ_DEPTH = 5


def stamp_ns(header: Header) -> int:
    return int(header.stamp.sec * 1_000_000_000 + header.stamp.nanosec)


class Listener(Node):  # type: ignore[misc]
    def __init__(self, image_topic: str, balls_topic: str) -> None:
        super().__init__("listener")
        self.images: dict[int, dict[str, Any]] = {}
        self.balls: dict[int, dict[str, Any]] = {}
        self.create_subscription(Image, image_topic, self.on_image, RVIZ_DEPTH)
        self.create_subscription(Balls, balls_topic, self.on_balls, RVIZ_DEPTH)

    def on_image(self, image: Image) -> None:
        self.images[stamp_ns(image.header)] = {
            "image_frame": image.header.frame_id,
            "layout": [image.width, image.height, image.step, image.encoding],
            "sha256": hashlib.sha256(image.data).hexdigest(),
        }

    def on_balls(self, message: Balls) -> None:
        self.balls[stamp_ns(message.header)] = {
            "balls_frame": message.header.frame_id,
            "balls": [[ball.x, ball.y, ball.radius, ball.confidence] for ball in message.balls],
        }

    def frames(self) -> list[dict[str, Any]]:
        stamps = sorted(self.images.keys() & self.balls.keys())
        return [{"stamp_ns": at, **self.images[at], **self.balls[at]} for at in stamps]


def main() -> None:
    image_topic, balls_topic, count = sys.argv[1:]
    rclpy.init(args=[])
    listener = Listener(image_topic, balls_topic)
    while len(listener.frames()) < int(count):
        rclpy.spin_once(listener)
    while not (nodes := set(listener.get_node_names_and_namespaces()) - {("listener", "/")}):
        rclpy.spin_once(listener)
    json.dump({"nodes": sorted(nodes), "frames": listener.frames()}, sys.stdout)
    rclpy.shutdown()


if __name__ == "__main__":
    main()
