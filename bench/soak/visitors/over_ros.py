"""An rclpy node that subscribes, reliably or not."""

import importlib

import rclpy
from rclpy.qos import QoSProfile, ReliabilityPolicy

from soak.visitors import TOPICS, Wishes, chance, must_leave


def main() -> None:
    rclpy.init(args=[])
    node = rclpy.create_node(f"visitor_{chance().getrandbits(32)}")
    reliability = chance().choice([ReliabilityPolicy.RELIABLE, ReliabilityPolicy.BEST_EFFORT])
    wishes = Wishes()
    for topic in wishes.topics:
        package, _, name = TOPICS[topic].split("/")
        node.create_subscription(
            getattr(importlib.import_module(f"{package}.msg"), name),
            topic,
            lambda _, topic=topic: wishes.hear(topic),
            QoSProfile(depth=5, reliability=reliability),
            raw=True,
        )
    while not must_leave(within_s=0.02):
        rclpy.spin_once(node, timeout_sec=0.1)
    node.destroy_node()
    rclpy.shutdown()


if __name__ == "__main__":
    main()
