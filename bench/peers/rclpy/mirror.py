"""The two ends of the mirror cases."""

import time
from array import array

from lean_node import LeanNode, Message, becomes_true, wait_for_subscribers
from sensor_msgs.msg import Image
from stopwatch import SECOND_NS, Plan, report_paced

_TOPIC = "/bench"
_DEPTH = 10

# The data is an array, since rclpy would convert a list byte by byte.
IMAGES = {
    "mirror_small": Image(),
    "mirror_image": Image(
        width=640, height=480, step=3 * 640, encoding="rgb8", data=array("B", [1]) * 921_600
    ),
}


def publish(plan: Plan, node: LeanNode, image: Message) -> None:
    publisher = node.advertise(Image, _TOPIC, _DEPTH)
    wait_for_subscribers(publisher)
    time.sleep(0.2)
    numbers = iter(range(plan.total))
    stamp = image.header.stamp

    def send() -> None:
        number = next(numbers, None)
        if number is None:
            node.stop()
            return
        image.header.frame_id = str(number)
        stamp.sec, stamp.nanosec = divmod(time.monotonic_ns(), SECOND_NS)
        publisher.publish(image)

    node.every(plan.period_s, send)
    node.spin()
    becomes_true(1, lambda: publisher.get_subscription_count() == 0)


def subscribe(plan: Plan, node: LeanNode, expected: Message) -> None:
    latencies: dict[int, int] = {}
    deadline = time.monotonic_ns() + 15 * SECOND_NS

    def receive(image: Message) -> None:
        nonlocal deadline
        now = time.monotonic_ns()
        number, stamp = int(image.header.frame_id), image.header.stamp
        if number >= plan.total or len(image.data) != len(expected.data):
            raise SystemExit(
                f"message {number}, of {len(image.data)} bytes, is not of this case and plan"
            )
        latencies[number] = now - stamp.sec * SECOND_NS - stamp.nanosec
        deadline = now + 2 * SECOND_NS
        if number + 1 == plan.total:
            node.stop()

    node.subscribe(Image, _TOPIC, _DEPTH, receive)
    node.every(0.5, lambda: node.stop() if time.monotonic_ns() > deadline else None)
    node.spin()
    report_paced(plan, latencies)
