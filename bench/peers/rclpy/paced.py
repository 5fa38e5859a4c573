"""The cases in which a timer or a thread sends one message a period."""

import threading
import time
from array import array
from collections.abc import Callable
from itertools import pairwise

from lean_node import LeanNode, Message, wait_for_subscribers
from std_msgs.msg import UInt8MultiArray, UInt64
from stopwatch import Logbook, Plan, report_paced

# Deep enough that a thread kept off its core for a while loses nothing.
_DEPTH = 100

_Send = Callable[[int], None]


def fan_out(plan: Plan, node: LeanNode, receivers: int) -> None:
    logbook = Logbook(plan, receivers)
    _send_by_timer(plan, node, logbook, _connect(node, logbook, receivers))


def payload(plan: Plan, node: LeanNode, size: int) -> None:
    logbook = Logbook(plan)
    message = UInt8MultiArray(data=array("B", [1]) * size)
    publisher = node.advertise(UInt8MultiArray, "payload", _DEPTH)

    def send(number: int) -> None:
        message.layout.data_offset = number
        publisher.publish(message)

    def receive(received: Message) -> None:
        data = received.data
        if size and not data[0] == data[-1] == 1:
            raise SystemExit("a payload changed on its way")
        logbook.arrive(received.layout.data_offset)

    node.subscribe(UInt8MultiArray, "payload", _DEPTH, receive)
    wait_for_subscribers(publisher)
    _send_by_timer(plan, node, logbook, send)


def cross_thread(plan: Plan, node: LeanNode) -> None:
    logbook = Logbook(plan)
    send = _connect(node, logbook, 1)

    def pace() -> None:
        time.sleep(plan.period_s)
        while _tick(logbook, send):
            time.sleep(plan.period_s)
        node.stop()

    sender = threading.Thread(target=pace)
    sender.start()
    node.spin()
    sender.join()
    logbook.report()


def period_error(plan: Plan, node: LeanNode) -> None:
    ticks: list[int] = []

    def note() -> None:
        ticks.append(time.monotonic_ns())
        if len(ticks) > plan.total:
            node.stop()

    node.every(plan.period_s, note)
    node.spin()
    errors = (abs(end - start - 1000 * plan.steps) for start, end in pairwise(ticks))
    report_paced(plan, dict(enumerate(errors)))


def _connect(node: LeanNode, logbook: Logbook, receivers: int) -> _Send:
    """Subscribes `receivers` callbacks to a small message, and gives the function that sends it."""
    for _ in range(receivers):
        node.subscribe(UInt64, "number", _DEPTH, lambda number: logbook.arrive(number.data))
    publisher = node.advertise(UInt64, "number", _DEPTH)
    wait_for_subscribers(publisher, receivers)
    message = UInt64()

    def send(number: int) -> None:
        message.data = number
        publisher.publish(message)

    return send


def _send_by_timer(plan: Plan, node: LeanNode, logbook: Logbook, send: _Send) -> None:
    node.every(plan.period_s, lambda: None if _tick(logbook, send) else node.stop())
    node.spin()
    logbook.report()


def _tick(logbook: Logbook, send: _Send) -> bool:
    """Sends the next message if there is one, and says whether the run goes on."""
    number = logbook.depart()
    if number is None:
        return not logbook.is_settled()
    send(number)
    return True
