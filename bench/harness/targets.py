"""What the idle figures of one run should show."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from operator import attrgetter

from . import cases
from .cases import Case
from .figures import Figures, Key
from .ours import FLOOR, NUCLEAR_ROS, OVER_ZENOH


@dataclass(frozen=True)
class Target:
    """Bounds on a figure, or on its ratio to another. With no bound, it is only shown."""

    claim: str
    of: tuple[Case, str]
    over: tuple[Case, str] | None = None
    at_least: float = -math.inf
    at_most: float = math.inf
    statistic: Callable[[Figures], float] = attrgetter("p50")

    @property
    def subject(self) -> Case:
        """Our case that is judged. A run without it leaves the target out."""
        is_speed_up = self.of[1] != NUCLEAR_ROS
        return (self.over if self.over and is_speed_up else self.of)[0]

    def value(self, figures: Mapping[Key, Figures]) -> float | None:
        """The figure to judge, or None if this run lacks a part of it."""

        def find(case: Case, system: str) -> float | None:
            found = figures.get((case.name, system))
            return None if found is None else self.statistic(found)

        numerator = find(*self.of)
        denominator = 1.0 if self.over is None else find(*self.over)
        return None if numerator is None or not denominator else numerator / denominator

    @property
    def bound(self) -> str:
        """The bound as the table shows it; empty if there is none."""
        if self.at_least > -math.inf:
            return f"≥ {self.at_least:g}"
        return f"≤ {self.at_most:g}" if self.at_most < math.inf else ""

    def verdict(self, figures: Mapping[Key, Figures]) -> str:
        """Whether the run met the target. What was not measured is never met."""
        value = self.value(figures)
        if value is None:
            return "not measured"
        if not self.bound:
            return ""
        return "met" if self.at_least <= value <= self.at_most else "missed"


def _faster(case: Case, peer: str, at_least: float = -math.inf) -> Target:
    claim = f"`{case.name}`: times as fast as `{peer}`"
    return Target(claim, (case, peer), (case, NUCLEAR_ROS), at_least)


def _within(case: Case, peer: str, at_most: float, statistic: str = "p50") -> Target:
    return Target(
        f"`{case.name}`: {statistic} over that of `{peer}`",
        (case, NUCLEAR_ROS),
        (case, peer),
        at_most=at_most,
        statistic=attrgetter(statistic),
    )


def _growth(case: Case, base: Case, at_most: float = math.inf) -> Target:
    claim = f"`{case.name}` over `{base.name}`"
    return Target(claim, (case, NUCLEAR_ROS), (base, NUCLEAR_ROS), at_most=at_most)


def _ceiling(claim: str, case: Case, at_most: float, statistic: str = "p50") -> Target:
    return Target(claim, (case, NUCLEAR_ROS), at_most=at_most, statistic=attrgetter(statistic))


_DIRECTOR = cases.DIRECTOR

TARGETS = (
    _within(cases.CHAIN, "copper", 1.25),
    _faster(cases.CHAIN, "rclcpp_intra", 15),
    _faster(cases.CHAIN, "nuclear", 150),
    _faster(cases.CHAIN, "nuclear_no_statistics"),
    _faster(cases.INLINE, "nuclear", 200),
    _faster(cases.INLINE, "nuclear_no_statistics"),
    _faster(cases.TIMER_TO_CALLBACK, "rclcpp_intra", 5),
    _within(cases.CROSS_THREAD, FLOOR, 1.1),
    Target(
        "`cross_thread_spin`: times as fast as the sleeping `floor`",
        (cases.CROSS_THREAD, FLOOR),
        (cases.CROSS_THREAD_SPIN, NUCLEAR_ROS),
        at_least=25,
    ),
    _within(cases.PERIOD_ERROR, FLOOR, 1.2, "p99"),
    *(_within(case, "rclcpp", 1.1) for case in cases.MIRRORS),
    *(
        Target(
            f"`{case.name}` over Zenoh: times as fast as `rclcpp` over DDS",
            (case, "rclcpp"),
            (case, OVER_ZENOH),
            at_least=1,
        )
        for case in cases.MIRRORS
    ),
    _growth(cases.TYPES[1000], cases.TYPES[10], 1.1),
    _growth(cases.TYPE_RINGS[1000], cases.TYPE_RINGS[10]),
    _growth(cases.CHAIN_ALLOCATING, cases.CHAIN),
    _ceiling("A hop with counters and histograms on, ns", cases.CHAIN_MEASURED, 200),
    _growth(cases.CHAIN_MEASURED_BEFORE, cases.CHAIN, 1.05),
    _ceiling("4 MB to eight reactions, over an empty message", cases.ZERO_COPY, 1.1),
    _ceiling("Allocations per hop", cases.ALLOCATIONS, 1),
    _ceiling("Idle, % of a core", cases.IDLE, 0.5),
    _ceiling("Director: deciding for a steady tree of 50, ns", _DIRECTOR["decisions_50"], 20_000),
    _ceiling("Director: a reflex from request to last leaf, ns", _DIRECTOR["take_over"], 50_000),
    _growth(_DIRECTOR["decisions_500"], _DIRECTOR["decisions_50"], 15),
    _growth(_DIRECTOR["steady_500"], _DIRECTOR["steady_50"], 15),
    _ceiling(
        "Robot: p99 from sensors to servos, under load, ns", cases.ROBOT_REACTION, 300_000, "p99"
    ),
    _ceiling(
        "Robot: cycles missed in the worst second, under load", cases.ROBOT_MISSED, 0, "worst"
    ),
    _ceiling("Robot: % of a core", cases.ROBOT_CPU, 5),
    _ceiling("Robot: most memory, MB", cases.ROBOT_MEMORY, 50, "worst"),
)
