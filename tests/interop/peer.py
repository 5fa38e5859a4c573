"""An rclpy node inside the test's own process."""

import time
from collections.abc import Callable
from typing import Any

import rclpy
from program import PATIENCE_S
from rclpy.qos import QoSProfile


class Peer:
    def __init__(self, namespace: str) -> None:
        self.node = rclpy.create_node("peer", namespace=namespace)

    def collect(self, message_type: type, topic: str, qos: QoSProfile | int = 10) -> list[Any]:
        messages: list[Any] = []
        self.node.create_subscription(message_type, topic, messages.append, qos)
        return messages

    def until(
        self, done: Callable[[], object], meanwhile: Callable[[], object] = lambda: None
    ) -> None:
        deadline = time.monotonic() + PATIENCE_S
        while not done():
            assert time.monotonic() < deadline
            meanwhile()
            rclpy.spin_once(self.node, timeout_sec=0.05)
