"""A node with nothing but what a case puts in it, and its executor."""

import gc
import time
from collections.abc import Callable
from typing import Any, TypeAlias

import rclpy
from rclpy.event_handler import PublisherEventCallbacks, SubscriptionEventCallbacks
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from rclpy.task import Future

# mypy runs without ROS, so it knows none of its types.
Message: TypeAlias = Any
Publisher: TypeAlias = Any


class LeanNode:
    """Every default service, publisher and QoS event is one more thing to poll, so it has none."""

    def __init__(self, name: str, *, events_executor: bool) -> None:
        self._node = rclpy.create_node(
            name,
            enable_rosout=False,
            start_parameter_services=False,
            parameter_overrides=[Parameter("start_type_description_service", value=False)],
        )
        for publisher in list(self._node.publishers):
            self._node.destroy_publisher(publisher)
        self._stopped = Future()
        if events_executor:
            from rclpy.experimental import EventsExecutor  # Early Jazzy releases lack it.

            self._executor = EventsExecutor()
        else:
            self._executor = SingleThreadedExecutor()

    def advertise(self, message_type: type, topic: str, depth: int) -> Publisher:
        events = PublisherEventCallbacks(use_default_callbacks=False)
        return self._node.create_publisher(message_type, topic, depth, event_callbacks=events)

    def subscribe(
        self, message_type: type, topic: str, depth: int, callback: Callable[[Message], None]
    ) -> None:
        events = SubscriptionEventCallbacks(use_default_callbacks=False)
        self._node.create_subscription(message_type, topic, callback, depth, event_callbacks=events)

    def every(self, period_s: float, callback: Callable[[], None]) -> None:
        self._node.create_timer(period_s, callback)

    def spin(self) -> None:
        """Runs the callbacks until `stop`."""
        gc.freeze()  # Or a collection would walk all that the imports made, on the clock.
        self._executor.add_node(self._node)
        while not self._stopped.done():
            if isinstance(self._executor, SingleThreadedExecutor):
                # Its spin_until_future_complete gives the future one more callback on every turn.
                self._executor.spin_once()
            else:
                # With no timeout, some builds of it wait by polling the clock.
                self._executor.spin_until_future_complete(self._stopped, timeout_sec=1.0)

    def stop(self) -> None:
        """Ends `spin`, from a callback or another thread."""
        self._stopped.set_result(None)
        # A mere wake would not end a spin_once, which waits until it has run something.
        self._executor.create_task(lambda: None)

    def close(self) -> None:
        self._executor.shutdown()
        self._node.destroy_node()


def becomes_true(patience_s: float, condition: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + patience_s
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.01)
    return True


def wait_for_subscribers(publisher: Publisher, count: int = 1) -> None:
    """What is sent sooner does not reach them."""
    if not becomes_true(10, lambda: publisher.get_subscription_count() >= count):
        raise SystemExit("no subscriber was matched in 10 s")
