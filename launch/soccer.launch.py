"""Runs the soccer robot, and shows it in rviz. It takes darwin.launch.py's arguments too."""

from pathlib import Path

from ament_index_python import PackageNotFoundError, get_package_prefix
from launch import Action, LaunchDescription
from launch.actions import DeclareLaunchArgument, GroupAction, IncludeLaunchDescription, LogInfo
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node

SHARE = Path(__file__).parents[1]


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            DeclareLaunchArgument("rviz", default_value="true", description="Whether to open rviz"),
            DeclareLaunchArgument(
                "rviz_config",
                default_value=str(SHARE / "rviz" / "soccer.rviz"),
                description="The file that rviz opens",
            ),
            IncludeLaunchDescription(str(SHARE / "launch" / "darwin.launch.py")),
            GroupAction([rviz()], condition=IfCondition(LaunchConfiguration("rviz"))),
        ]
    )


def rviz() -> Action:
    try:
        get_package_prefix("rviz2")
    except PackageNotFoundError:
        return LogInfo(
            msg="rviz2 is not installed, so the robot plays unseen. "
            "Install it (apt install ros-$ROS_DISTRO-rviz2), or pass rviz:=false."
        )
    return Node(
        package="rviz2",
        executable="rviz2",
        namespace=LaunchConfiguration("namespace"),
        arguments=["--display-config", LaunchConfiguration("rviz_config")],
    )
