"""The cases in which each message causes the next."""

from functools import partial
from time import monotonic_ns

from lean_node import LeanNode, Message, Publisher, wait_for_subscribers
from std_msgs.msg import UInt64
from stopwatch import Plan, report_means


class Timekeeper:
    """Notes the clock every `plan.steps` steps of each ring, and stops the node after the last."""

    def __init__(self, plan: Plan, node: LeanNode, rings: int) -> None:
        self._plan = plan
        self._node = node
        self._rings = rings
        self._notes: list[int] = []

    def wants_more(self, steps: int) -> bool:
        if steps % self._plan.steps:
            return True
        self._notes.append(monotonic_ns())
        if len(self._notes) == self._rings * (self._plan.total + 1):
            self._node.stop()
        return steps < self._plan.total * self._plan.steps

    def report(self) -> None:
        report_means(self._plan, self._notes, self._rings)


def ring(plan: Plan, node: LeanNode, *, rings: int, stages: int) -> None:
    """A count goes round each ring. A stage sends on the message that it was given."""
    timekeeper = Timekeeper(plan, node, rings)

    def relay(onward: Publisher, count: Message) -> None:
        hops = count.data
        if timekeeper.wants_more(hops):
            count.data = hops + 1
            onward.publish(count)

    for index in range(rings):
        topics = [f"ring_{index}_{stage}" for stage in range(stages)]
        publishers = [node.advertise(UInt64, topic, 1) for topic in topics]
        for stage, topic in enumerate(topics):
            node.subscribe(UInt64, topic, 1, partial(relay, publishers[(stage + 1) % stages]))
            wait_for_subscribers(publishers[stage])
        publishers[0].publish(UInt64())
    node.spin()
    timekeeper.report()


def co_messages(plan: Plan, node: LeanNode) -> None:
    """A trigger whose callback reads three values that other subscriptions have cached."""
    timekeeper = Timekeeper(plan, node, rings=1)
    newest = dict.fromkeys(("value_0", "value_1", "value_2"), 0)
    sources = [node.advertise(UInt64, topic, 1) for topic in (*newest, "trigger")]
    request = node.advertise(UInt64, "request", 1)

    def produce(rounds: Message) -> None:
        for source in sources:
            source.publish(rounds)

    def cache(topic: str, value: Message) -> None:
        newest[topic] = value.data

    def consume(rounds: Message) -> None:
        # ROS promises no order between topics, so a value may be of an earlier round.
        if max(newest.values()) > rounds.data:
            raise SystemExit("a value came from a round that was not asked for")
        if timekeeper.wants_more(rounds.data):
            rounds.data += 1
            request.publish(rounds)

    for topic in newest:
        node.subscribe(UInt64, topic, 1, partial(cache, topic))
    node.subscribe(UInt64, "trigger", 1, consume)
    node.subscribe(UInt64, "request", 1, produce)
    for publisher in (*sources, request):
        wait_for_subscribers(publisher)
    request.publish(UInt64())
    node.spin()
    timekeeper.report()
