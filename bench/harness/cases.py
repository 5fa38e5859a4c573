"""What is measured, and how much of it. docs/benchmark-method.md describes each case."""

from dataclasses import dataclass
from enum import Enum, auto


class Unit(Enum):
    """What a case's figures are in. The name is the suffix of their keys in JSON."""

    NS = "ns"
    ALLOCATIONS = "allocations"
    CORE_PERCENT = "% of a core"
    CYCLES = "cycles"
    MB = "MB"
    RATIO = "times"


class Pace(Enum):
    """What a plan's steps are."""

    FREE_RUNNING = auto()
    """The steps of a trial run, from which each program is given as many as suit its speed."""
    PACED = auto()
    """Microseconds between messages, each of which is a sample or is lost."""
    FIXED = auto()
    """Steps in a sample."""


@dataclass(frozen=True)
class Plan:
    """How much one repeat measures: see the `stopwatch` crate."""

    warm_up: int
    samples: int
    steps: int


@dataclass(frozen=True)
class Case:
    """One thing to measure."""

    name: str
    pace: Pace
    plan: Plan
    unit: Unit = Unit.NS
    compared: bool = True
    """Whether other systems have it. Such a case is also run under load."""
    rings: int = 1
    """How many times a sample holds the plan's steps."""


def _free_running(name: str, *, compared: bool = True, rings: int = 1) -> Case:
    return Case(name, Pace.FREE_RUNNING, Plan(20, 100, 32), compared=compared, rings=rings)


def _paced(name: str, samples: int, period_us: int) -> Case:
    return Case(name, Pace.PACED, Plan(max(20, samples // 20), samples, period_us))


def _ours(name: str, plan: Plan, unit: Unit = Unit.NS) -> Case:
    return Case(name, Pace.FIXED, plan, unit, compared=False)


CHAIN = _free_running("chain")
INLINE = _free_running("inline")
TIMER_TO_CALLBACK = _paced("timer_to_callback", 1000, 1000)
CROSS_THREAD = _paced("cross_thread", 1000, 1000)
CROSS_THREAD_SPIN = _paced("cross_thread_spin", 1000, 1000)
PERIOD_ERROR = _paced("period_error", 1000, 1000)
MIRROR_SMALL = _paced("mirror_small", 1000, 2000)
MIRROR_IMAGE = _paced("mirror_image", 150, 10_000)
MIRRORS = (MIRROR_SMALL, MIRROR_IMAGE)
MAIN = (CHAIN, INLINE, TIMER_TO_CALLBACK, CROSS_THREAD, CROSS_THREAD_SPIN, PERIOD_ERROR, *MIRRORS)

CO_MESSAGES = _free_running("co_messages")
THROUGHPUT = {workers: _free_running(f"throughput_{workers}", rings=8) for workers in (1, 2)}
PAYLOADS = {
    size: _paced(f"payload_{size}", 100, 5000 if size >= 4 << 20 else 2000)
    for size in (0, 4 << 10, 256 << 10, 4 << 20)
}
FAN_OUTS = {readers: _paced(f"fan_out_{readers}", 100, 2000) for readers in (1, 8, 64)}
TYPES = {types: _free_running(f"types_{types}") for types in (10, 100, 1000)}
TYPE_RINGS = {types: _free_running(f"types_ring_{types}") for types in (10, 100, 1000)}

CHAIN_ALLOCATING = _free_running("chain_allocating", compared=False)
CHAIN_MEASURED = _free_running("chain_measured", compared=False)
CHAIN_MEASURED_BEFORE = _free_running("chain_measured_before", compared=False)
ZERO_COPY = _ours("zero_copy", Plan(20, 200, 128), Unit.RATIO)
ALLOCATIONS = _ours("allocations", Plan(50, 100, 1024), Unit.ALLOCATIONS)
IDLE = _ours("idle", Plan(1, 4, 250), Unit.CORE_PERCENT)
DIRECTOR = {
    name: _ours(f"director_{name}", Plan(50, 100, 1))
    for name in ("steady_50", "steady_500", "decisions_50", "decisions_500", "take_over")
}
# A step is a bus cycle, of which there are 125 in a second.
ROBOT_REACTION = _ours("robot_reaction", Plan(250, 625, 1))
ROBOT_MISSED = _ours("robot_missed_cycles", Plan(2, 5, 125), Unit.CYCLES)
ROBOT_CPU = _ours("robot_cpu", Plan(2, 5, 125), Unit.CORE_PERCENT)
ROBOT_MEMORY = _ours("robot_memory", Plan(0, 1, 625), Unit.MB)
ROBOT = (ROBOT_REACTION, ROBOT_MISSED, ROBOT_CPU, ROBOT_MEMORY)

CASES = {
    case.name: case
    for case in (
        *MAIN,
        CO_MESSAGES,
        *(
            case
            for it in (THROUGHPUT, PAYLOADS, FAN_OUTS, TYPES, TYPE_RINGS)
            for case in it.values()
        ),
        *(CHAIN_ALLOCATING, CHAIN_MEASURED, CHAIN_MEASURED_BEFORE, ZERO_COPY, ALLOCATIONS, IDLE),
        *DIRECTOR.values(),
        *ROBOT,
    )
}
"""Every case by name, in the order of the tables."""
