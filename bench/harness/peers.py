"""The programs that we wrote for other systems, and the cases that each has."""

from . import cases
from .entry import entries
from .programs import RCL_BINDINGS, Cargo, CMake, Python, require_ros

_COPPER = Cargo("copper", workspace="bench/peers/copper", package="copper")
_RCLCPP_INTRA = CMake("rclcpp_intra", project="rclcpp", needs="rclcpp", uses_network=True)
_RCLCPP_INTER = CMake("rclcpp_inter", project="rclcpp", needs="rclcpp", uses_network=True)
_RCLPY = Python("rclpy", script="rclpy/main.py", needs="rclpy", uses_network=True)
_R2R = Cargo(
    "r2r_peer",
    workspace="bench/peers/r2r",
    package="r2r_peer",
    uses_network=True,
    require=require_ros,
    environment=RCL_BINDINGS,
)
_RCLRS = Cargo(
    "rclrs_peer",
    workspace="bench/peers/rclrs",
    package="rclrs_peer",
    uses_network=True,
    require=require_ros,
)
_NUCLEAR = {
    name: CMake(name, project="nuclear", needs="NUClear")
    for name in ("nuclear", "nuclear_no_statistics")
}

DDS_SUBSCRIBERS = (_RCLCPP_INTER, _RCLPY)
"""Every publisher over DDS, ours too, is measured to the first of these that is installed."""

_COMMON = (
    cases.CHAIN,
    cases.CO_MESSAGES,
    cases.TIMER_TO_CALLBACK,
    cases.CROSS_THREAD,
    cases.PERIOD_ERROR,
    *cases.PAYLOADS.values(),
    *cases.FAN_OUTS.values(),
)
_TYPES = (*cases.TYPES.values(), *cases.TYPE_RINGS.values())
_ONE_THREAD = ("events", "static", "single_threaded")

PEERS = [
    *entries("copper", _COPPER, ["logging_off"], [cases.CHAIN]),
    *entries("rclcpp_intra", _RCLCPP_INTRA, [*_ONE_THREAD, "multi_threaded"], _COMMON + _TYPES),
    *entries("rclcpp_intra", _RCLCPP_INTRA, _ONE_THREAD, [cases.THROUGHPUT[1]]),
    *entries(
        "rclcpp_intra", _RCLCPP_INTRA, ["multi_threaded", "two_events"], [cases.THROUGHPUT[2]]
    ),
    *entries(
        "rclcpp_intra", _RCLCPP_INTRA, ["single_threaded", "events"], [cases.CROSS_THREAD_SPIN]
    ),
    *entries("rclcpp", _RCLCPP_INTER, ["single_threaded"], cases.MIRRORS, DDS_SUBSCRIBERS),
]
for _system, _client in (("rclpy", _RCLPY), ("r2r", _R2R), ("rclrs", _RCLRS)):
    PEERS += entries(_system, _client, ["single_threaded"], [*_COMMON, cases.THROUGHPUT[1]])
    PEERS += entries(_system, _client, ["single_threaded"], cases.MIRRORS, DDS_SUBSCRIBERS)
for _system, _program in _NUCLEAR.items():
    PEERS += entries(
        _system, _program, ["one_worker", "two_workers"], [*_COMMON, *_TYPES, cases.INLINE]
    )
    PEERS += entries(_system, _program, ["one_worker"], [cases.THROUGHPUT[1]])
    PEERS += entries(_system, _program, ["two_workers"], [cases.THROUGHPUT[2]])
