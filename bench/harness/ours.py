"""Our own programs, and the cases that each has."""

from . import cases
from .entry import entries
from .peers import DDS_SUBSCRIBERS
from .programs import RCL_BINDINGS, Cargo, require_ros

NUCLEAR_ROS = "nuclear_ros"
OVER_ZENOH = "nuclear_ros_zenoh"
FLOOR = "floor"

_TIMED = Cargo("timed", workspace=".", package="nuclear_ros_bench")
_COUNTED = Cargo("counted", workspace=".", package="nuclear_ros_bench")
_DIRECTED = Cargo("directed", workspace=".", package="nuclear_ros_bench", features="director")
_TYPED = Cargo(
    "typed",
    workspace=".",
    package="nuclear_ros_bench",
    features="many_types",
    # In one unit, LLVM's time grows with the square of the types.
    arguments=("--config=profile.release.package.nuclear_ros_bench.codegen-units=32",),
)
_OVER_RCL = Cargo(
    "mirror",
    workspace=".",
    package="nuclear_ros_bench",
    features="ros",
    uses_network=True,
    require=require_ros,
    environment=RCL_BINDINGS,
)
_OVER_ZENOH = Cargo(
    "mirror",
    workspace=".",
    package="nuclear_ros_bench",
    features="zenoh",
    uses_network=True,
    # Gives Zenoh's dependencies the features that they have in the robot, so one build serves both.
    arguments=("--package=darwin",),
)
_ROBOT = Cargo("pipeline", workspace=".", package="darwin", kind="bench", uses_network=True)

_WAKING = (cases.CROSS_THREAD, cases.CROSS_THREAD_SPIN, cases.PERIOD_ERROR)
_TIMED_CASES = (
    *(cases.CHAIN, cases.INLINE, cases.TIMER_TO_CALLBACK, *_WAKING),
    *(cases.CO_MESSAGES, cases.THROUGHPUT[2], *cases.PAYLOADS.values(), *cases.FAN_OUTS.values()),
    *(cases.CHAIN_ALLOCATING, cases.CHAIN_MEASURED, cases.CHAIN_MEASURED_BEFORE),
    *(cases.ZERO_COPY, cases.IDLE),
)
_TWO_WORKERS = ("two_workers",)
_EXPORTS = ("bridge_pool", "same_worker")

OURS = [
    *entries(NUCLEAR_ROS, _TIMED, _TWO_WORKERS, _TIMED_CASES),
    *entries(NUCLEAR_ROS, _TIMED, ["one_worker"], [cases.THROUGHPUT[1]]),
    *entries(NUCLEAR_ROS, _COUNTED, _TWO_WORKERS, [cases.ALLOCATIONS]),
    *entries(NUCLEAR_ROS, _TYPED, _TWO_WORKERS, cases.TYPES.values()),
    *entries(NUCLEAR_ROS, _TYPED, _TWO_WORKERS, cases.TYPE_RINGS.values()),
    *entries(NUCLEAR_ROS, _DIRECTED, _TWO_WORKERS, cases.DIRECTOR.values()),
    *entries(NUCLEAR_ROS, _ROBOT, ["one_core"], cases.ROBOT),
    *entries(NUCLEAR_ROS, _OVER_RCL, _EXPORTS, cases.MIRRORS, DDS_SUBSCRIBERS),
    *entries(OVER_ZENOH, _OVER_ZENOH, _EXPORTS, cases.MIRRORS, (_OVER_ZENOH,)),
    *entries(FLOOR, _TIMED, ["bare"], _WAKING),
]
