"""The programs that we wrote for other systems, and the cases that each has."""

import os
from pathlib import Path

from . import cases
from .entry import entries
from .programs import RCL_BINDINGS, Cargo, CMake, NotInstalledError, Python, require_ros


def _ros_has(path: str) -> bool:
    prefixes = os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)
    return any(any(Path(prefix).glob(path)) for prefix in prefixes if prefix)


def _require_rust_interfaces() -> None:
    require_ros()
    for package in ("action_msgs", "rcl_interfaces", "rosgraph_msgs", "sensor_msgs", "std_msgs"):
        if not _ros_has(f"share/{package}/rust/Cargo.toml"):
            raise NotInstalledError(f"the sourced ROS 2 has no Rust crate of {package}")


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
    # Or r2r generates bindings for every message that is installed.
    environment={
        **RCL_BINDINGS,
        "IDL_PACKAGE_FILTER": "std_msgs;sensor_msgs;geometry_msgs;service_msgs",
    },
)
_RCLRS = Cargo(
    "rclrs_peer",
    workspace="bench/peers/rclrs",
    package="rclrs_peer",
    uses_network=True,
    require=_require_rust_interfaces,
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
# C++ NUClear's templates take too long to compile for a thousand.
_FEW_TYPES = [family[count] for family in (cases.TYPES, cases.TYPE_RINGS) for count in (10, 100)]
_ONE_THREAD = ("events", "static", "single_threaded")
_PYTHON_EXECUTORS = ["single_threaded"]
if _ros_has("lib/python3*/*-packages/rclpy/experimental/events_executor.py"):
    _PYTHON_EXECUTORS.append("events")

PEERS = [
    *entries(
        "copper",
        _COPPER,
        ["logging_off"],
        [cases.CHAIN, cases.TIMER_TO_CALLBACK, cases.PERIOD_ERROR],
    ),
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
for _system, _client, _variants in (
    ("rclpy", _RCLPY, _PYTHON_EXECUTORS),
    ("r2r", _R2R, ["single_threaded"]),
    ("rclrs", _RCLRS, ["single_threaded"]),
):
    PEERS += entries(_system, _client, _variants, [*_COMMON, cases.THROUGHPUT[1]])
    PEERS += entries(_system, _client, ["single_threaded"], cases.MIRRORS, DDS_SUBSCRIBERS)
for _system, _program in _NUCLEAR.items():
    PEERS += entries(
        _system, _program, ["one_worker", "two_workers"], [*_COMMON, *_FEW_TYPES, cases.INLINE]
    )
    PEERS += entries(_system, _program, ["one_worker"], [cases.THROUGHPUT[1]])
    PEERS += entries(_system, _program, ["two_workers"], [cases.THROUGHPUT[2]])
