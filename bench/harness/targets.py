"""What the figures of one run should show."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from operator import attrgetter

from .catalogue import (
    ALLOCATIONS,
    CHAIN,
    CHAIN_ALLOCATING,
    CHAIN_MEASURED,
    CHAIN_MEASURED_BEFORE,
    DIRECTOR,
    FAN_OUT_4MB,
    FAN_OUT_EMPTY,
    IDLE,
    INLINE,
    OURS,
    ROBOT_CPU,
    ROBOT_MEMORY,
    ROBOT_MISSED,
    ROBOT_REACTION,
    Case,
)
from .figures import Figures

Key = tuple[Case, str]
"""A case and a system."""


@dataclass(frozen=True)
class Target:
    """Bounds on a figure, or on its ratio to another. With no bound, it is only shown."""

    claim: str
    of: Key
    over: Key | None = None
    at_least: float = -math.inf
    at_most: float = math.inf
    statistic: Callable[[Figures], float] = attrgetter("p50")

    def value(self, figures: Mapping[Key, Figures]) -> float | None:
        """The figure to judge, or None if this run lacks a part of it."""
        found = {key: self.statistic(each) for key, each in figures.items()}
        numerator = found.get(self.of)
        denominator = 1.0 if self.over is None else found.get(self.over)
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


def _speed_up(case: Case, peer: str, at_least: float = -math.inf) -> Target:
    return Target(f"`{case.name}`: times as fast as `{peer}`", (case, peer), (case, OURS), at_least)


TARGETS = (
    _speed_up(CHAIN, "rclcpp_intra", at_least=10),
    _speed_up(CHAIN, "nuclear", at_least=100),
    _speed_up(CHAIN, "nuclear_no_statistics"),
    _speed_up(CHAIN, "copper"),
    Target(
        "`chain_allocating`: times as fast as `rclcpp_intra`'s `chain`",
        (CHAIN, "rclcpp_intra"),
        (CHAIN_ALLOCATING, OURS),
    ),
    Target(
        "`chain_allocating`: times as fast as `nuclear`'s `chain`",
        (CHAIN, "nuclear"),
        (CHAIN_ALLOCATING, OURS),
    ),
    Target("A hop with counters and histograms on, ns", (CHAIN_MEASURED, OURS), at_most=200),
    Target(
        "A hop with statistics off again, over never on",
        (CHAIN_MEASURED_BEFORE, OURS),
        (CHAIN, OURS),
        at_most=1.05,
    ),
    _speed_up(INLINE, "nuclear"),
    _speed_up(INLINE, "nuclear_no_statistics"),
    Target("Cost of 4 MB over empty", (FAN_OUT_4MB, OURS), (FAN_OUT_EMPTY, OURS), at_most=1.1),
    Target("Allocations per hop", (ALLOCATIONS, OURS), at_most=1),
    Target("Idle, % of a core", (IDLE, OURS), at_most=0.5),
    Target(
        "Director: deciding for a steady tree of 50, ns",
        (DIRECTOR["decisions_50"], OURS),
        at_most=20_000,
    ),
    Target("Director: that tree from request to last leaf, ns", (DIRECTOR["steady_50"], OURS)),
    Target(
        "Director: a reflex from request to last leaf, ns",
        (DIRECTOR["take_over"], OURS),
        at_most=50_000,
    ),
    *(
        Target(
            f"Director: 500 providers over 50, {what}",
            (DIRECTOR[f"{name}_500"], OURS),
            (DIRECTOR[f"{name}_50"], OURS),
            at_most=15,
        )
        for name, what in (("decisions", "deciding"), ("steady", "request to last leaf"))
    ),
    Target(
        "Robot: p99 from sensors to servos, under load, ns",
        (ROBOT_REACTION, OURS),
        at_most=300_000,
        statistic=attrgetter("p99"),
    ),
    Target(
        "Robot: cycles missed in the worst second, under load",
        (ROBOT_MISSED, OURS),
        at_most=0,
        statistic=attrgetter("worst"),
    ),
    Target("Robot: % of a core", (ROBOT_CPU, OURS), at_most=5),
    Target(
        "Robot: most memory, MB", (ROBOT_MEMORY, OURS), at_most=50, statistic=attrgetter("worst")
    ),
)
