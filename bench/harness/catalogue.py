"""Which cases there are, and which program runs each of them for each system."""

from dataclasses import dataclass
from enum import Enum

from .programs import Cargo, CMake, Program

OURS = "nuclear_ros"


class Unit(Enum):
    """What a case's figures are in. The name is the suffix of their keys in JSON."""

    NS = "ns"
    ALLOCATIONS = "allocations"
    CORE_PERCENT = "% of a core"
    CYCLES = "cycles"
    MB = "MB"


@dataclass(frozen=True)
class Case:
    """One thing to measure. Every system gets the same plan: see the `stopwatch` crate."""

    name: str
    unit: Unit = Unit.NS
    warm_up: int = 50
    samples: int = 100
    steps: int = 1024


@dataclass(frozen=True)
class Entry:
    """One system's entry in one case. Of its variants, the best counts."""

    case: Case
    system: str
    program: Program
    variants: tuple[str, ...]


CHAIN = Case("chain")
CHAIN_ALLOCATING = Case("chain_allocating")
CHAIN_MEASURED = Case("chain_measured")
CHAIN_MEASURED_BEFORE = Case("chain_measured_before")
INLINE = Case("inline")
FAN_OUT_EMPTY = Case("fan_out_empty", steps=128)
FAN_OUT_4MB = Case("fan_out_4mb", steps=128)
ALLOCATIONS = Case("allocations", Unit.ALLOCATIONS)
IDLE = Case("idle", Unit.CORE_PERCENT, warm_up=1, samples=4, steps=250)
DIRECTOR = {
    name: Case(f"director_{name}", steps=1)
    for name in ("steady_50", "steady_500", "decisions_50", "decisions_500", "take_over")
}
# A step is a bus cycle, of which there are 125 in a second.
ROBOT_REACTION = Case("robot_reaction", warm_up=250, samples=625, steps=1)
ROBOT_MISSED = Case("robot_missed_cycles", Unit.CYCLES, warm_up=2, samples=5, steps=125)
ROBOT_CPU = Case("robot_cpu", Unit.CORE_PERCENT, warm_up=2, samples=5, steps=125)
ROBOT_MEMORY = Case("robot_memory", Unit.MB, warm_up=0, samples=1, steps=625)

_TIMED = Cargo("timed", workspace=".", package="nuclear_ros_bench")
_COUNTED = Cargo("counted", workspace=".", package="nuclear_ros_bench")
_DIRECTED = Cargo("directed", workspace=".", package="nuclear_ros_bench", features="director")
_ROBOT = Cargo("pipeline", workspace=".", package="darwin", kind="bench", uses_network=True)
_COPPER = Cargo("copper", workspace="bench/peers/copper", package="copper")
_RCLCPP_INTRA = CMake("rclcpp_intra", project="rclcpp", needs="rclcpp", uses_network=True)
_NUCLEAR = CMake("nuclear", project="nuclear", needs="NUClear")
_NUCLEAR_NO_STATISTICS = CMake("nuclear_no_statistics", project="nuclear", needs="NUClear")

_EXECUTORS = ("events", "static", "single_threaded", "multi_threaded")
_TWO_WORKERS = ("two_workers",)
_ONE_OR_TWO_WORKERS = ("one_worker", "two_workers")

ENTRIES = (
    Entry(CHAIN, OURS, _TIMED, _TWO_WORKERS),
    Entry(CHAIN, "copper", _COPPER, ("logging_off",)),
    Entry(CHAIN, "rclcpp_intra", _RCLCPP_INTRA, _EXECUTORS),
    Entry(CHAIN, "nuclear", _NUCLEAR, _ONE_OR_TWO_WORKERS),
    Entry(CHAIN, "nuclear_no_statistics", _NUCLEAR_NO_STATISTICS, _ONE_OR_TWO_WORKERS),
    Entry(CHAIN_ALLOCATING, OURS, _TIMED, _TWO_WORKERS),
    Entry(CHAIN_MEASURED, OURS, _TIMED, _TWO_WORKERS),
    Entry(CHAIN_MEASURED_BEFORE, OURS, _TIMED, _TWO_WORKERS),
    Entry(INLINE, OURS, _TIMED, _TWO_WORKERS),
    Entry(INLINE, "nuclear", _NUCLEAR, _ONE_OR_TWO_WORKERS),
    Entry(INLINE, "nuclear_no_statistics", _NUCLEAR_NO_STATISTICS, _ONE_OR_TWO_WORKERS),
    Entry(FAN_OUT_EMPTY, OURS, _TIMED, _TWO_WORKERS),
    Entry(FAN_OUT_4MB, OURS, _TIMED, _TWO_WORKERS),
    Entry(ALLOCATIONS, OURS, _COUNTED, _TWO_WORKERS),
    Entry(IDLE, OURS, _TIMED, _TWO_WORKERS),
    *(Entry(case, OURS, _DIRECTED, _TWO_WORKERS) for case in DIRECTOR.values()),
    *(
        Entry(case, OURS, _ROBOT, ("one_core",))
        for case in (ROBOT_REACTION, ROBOT_MISSED, ROBOT_CPU, ROBOT_MEMORY)
    ),
)
