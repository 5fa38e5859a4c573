"""Runs a striker and a goalkeeper, each with a namespace and frames of its own.

Each process simulates a field of its own, so the two do not see each other.
"""

from pathlib import Path

from launch import LaunchDescription
from launch.actions import GroupAction, IncludeLaunchDescription

DARWIN = Path(__file__).with_name("darwin.launch.py")
# Each robot's name, and its own arguments of darwin. Only one can have the GameController's port.
ROBOTS = {
    "robot1": "--seed 1",
    "robot2": "--seed 2 --goalkeeper --ros-args -p player.number:=2 -p game.port:=3839",
}


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription([robot(name, arguments) for name, arguments in ROBOTS.items()])


def robot(name: str, role_args: str) -> GroupAction:
    """In a group, which keeps its arguments from the next robot."""
    arguments = {"namespace": name, "frame_prefix": name, "role_args": role_args}
    return GroupAction([IncludeLaunchDescription(str(DARWIN), launch_arguments=arguments.items())])
