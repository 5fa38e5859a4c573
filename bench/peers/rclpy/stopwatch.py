"""The `stopwatch` crate (which documents it) for rclpy."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from time import monotonic_ns

RINGS = 8
SECOND_NS = 1_000_000_000


@dataclass(frozen=True)
class Plan:
    """How much to measure."""

    warm_up: int
    samples: int
    steps: int

    @property
    def total(self) -> int:
        return self.warm_up + self.samples

    @property
    def period_s(self) -> float:
        """In a paced case, `steps` is the period in microseconds."""
        return self.steps / 1e6


def report_means(plan: Plan, notes: Iterable[int], rings: int = 1) -> None:
    """Prints the time per step, from when each ring began and had done `plan.steps` more."""
    ends = sorted(notes)[rings - 1 :: rings]
    for start, end in pairwise(ends[plan.warm_up :]):
        print((end - start) / (rings * plan.steps))


def report_paced(plan: Plan, figures: Mapping[int, int]) -> None:
    """Prints the figures, by number, of the messages after the warm-up, and how many have none."""
    samples = [figures[number] for number in range(plan.warm_up, plan.total) if number in figures]
    print(*samples, f"lost {plan.samples - len(samples)}", sep="\n")


class Logbook:
    """When each message left and arrived."""

    def __init__(self, plan: Plan, receivers: int = 1) -> None:
        self._plan = plan
        self._departures: list[int] = []
        self._awaited = [receivers] * plan.total
        self._arrivals: dict[int, int] = {}

    def depart(self) -> int | None:
        """Stamps the next message, if there is one, and gives the number that it must carry."""
        number = len(self._departures)
        if number == self._plan.total:
            return None
        self._departures.append(monotonic_ns())
        return number

    def arrive(self, number: int) -> None:
        """A message has arrived when the last of its receivers says so."""
        now = monotonic_ns()
        self._awaited[number] -= 1
        if not self._awaited[number]:
            self._arrivals[number] = now

    def is_settled(self) -> bool:
        """Whether all that left have arrived, or had their time to."""
        return (
            len(self._arrivals) == len(self._departures)
            or monotonic_ns() > self._departures[-1] + SECOND_NS
        )

    def report(self) -> None:
        latencies = {number: ns - self._departures[number] for number, ns in self._arrivals.items()}
        report_paced(self._plan, latencies)
