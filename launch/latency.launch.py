"""Measures nuclear_ros beside the installed peers. `-s` lists the arguments.

The programs are compiled against those peers when it runs, so it needs the package's sources.
"""

import shlex
import sys
from pathlib import Path

from ament_index_python.packages import get_package_share_path
from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, OpaqueFunction
from launch.events.process import ProcessExited

# Each argument's default and meaning.
ARGUMENTS = {
    "cases": ("", "Only these cases, by name, prefix or pattern: 'chain payload'"),
    "systems": ("", "Only these systems: 'nuclear_ros rclcpp*'"),
    "repeats": ("3", "How many times to run each"),
    "load": ("both", "idle, or both to compare with every core busy too"),
    "output": ("latency", "The folder for the tables, JSON and plots"),
    "sources": ("", "A checkout of nuclear_ros, if not the one that colcon built"),
}


def generate_launch_description() -> LaunchDescription:
    declarations = [
        DeclareLaunchArgument(name, default_value=default, description=meaning)
        for name, (default, meaning) in ARGUMENTS.items()
    ]
    return LaunchDescription([*declarations, OpaqueFunction(function=benchmark)])


def benchmark(context: LaunchContext) -> list[ExecuteProcess]:
    given = {name: context.launch_configurations[name] for name in ARGUMENTS}
    options = [f"--{name}={given[name]}" for name in ("repeats", "load")]
    options.append(f"--output={Path(given['output']).expanduser()}")
    for name in ("case", "system"):
        options += [f"--{name}={word}" for word in shlex.split(given[f"{name}s"])]
    process = ExecuteProcess(
        cmd=[sys.executable, str(harness(given["sources"])), *options],
        name="latency",
        output="screen",
        # With no prefix, the tables can be pasted.
        output_format="{line}",
        on_exit=pass_on_failure,
    )
    return [process]


def harness(sources: str) -> Path:
    """bench/run, in the given sources or else those that the package was built from."""
    if not sources:
        noted = get_package_share_path("nuclear_ros") / "sources.txt"
        sources = noted.read_text().removesuffix("\n")
    run = Path(sources).expanduser() / "bench" / "run"
    if not run.is_file():
        raise FileNotFoundError(
            f"the benchmark is built from the sources of nuclear_ros, which are not in {sources}:"
            " name a checkout with sources:=FOLDER"
        )
    return run


def pass_on_failure(event: ProcessExited, context: LaunchContext) -> None:
    """Launch ends with 0 whatever its processes do, unless an exception reaches it."""
    if event.returncode != 0 and not context.is_shutdown:
        raise RuntimeError(f"the benchmark ended with status {event.returncode}")
