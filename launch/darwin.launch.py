"""Runs darwin in one role. `ros2 launch nuclear_ros darwin.launch.py -s` lists the arguments."""

import shlex
from pathlib import Path

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch.substitutions import TextSubstitution
from launch_ros.actions import Node

# Each argument's default and meaning.
ARGUMENTS = {
    "role": ("soccer", "What the robot does. `darwin --help` lists the roles"),
    "platform": ("sim", "Which body to drive: sim or hardware"),
    "role_args": ("", "More arguments of darwin, quoted as for a shell: 'frames --loop'"),
    "namespace": ("", "The namespace of the node and its topics"),
    "frame_prefix": ("", "What goes before its frames' names: robot1 gives robot1/base_link"),
    "node_name": ("darwin", "The name of the node"),
    "transport": ("ros", "How to reach other nodes: ros, zenoh or none"),
    "params_file": ("", "A ROS parameter file"),
    "params": ("", "Parameters, applied after the file's: 'ball_detector.most_balls:=1'"),
    "use_sim_time": ("", "Whether to take the time from /clock: true or false"),
    "log_level": ("", "debug, info, warn, error or fatal"),
}


def generate_launch_description() -> LaunchDescription:
    declarations = [
        DeclareLaunchArgument(name, default_value=default, description=meaning)
        for name, (default, meaning) in ARGUMENTS.items()
    ]
    return LaunchDescription([*declarations, OpaqueFunction(function=darwin)])


def darwin(context: LaunchContext) -> list[Node]:
    given = {name: context.launch_configurations[name] for name in ARGUMENTS}
    options = ["--platform", given["platform"], "--transport", given["transport"]]
    if given["frame_prefix"]:
        options += ["--frame-prefix", given["frame_prefix"]]
    # The namespace is given even if empty: launch then writes `params` under the node's own name,
    # and not under `/**`, where they would lose to that section of a file.
    name, namespace = given["node_name"], given["namespace"]
    # A match names its own nodes, and refuses other names. So the defaults are not passed to it.
    is_named = (given["role"], name, namespace) != ("match", "darwin", "")
    node = Node(
        package="nuclear_ros",
        executable="darwin",
        name=name if is_named else None,
        namespace=namespace if is_named else None,
        arguments=[given["role"], *options, *words(given, "role_args")],
        ros_arguments=["--log-level", given["log_level"]] if given["log_level"] else None,
        parameters=parameters(given),
        output="screen",
    )
    return [node]


def parameters(given: dict[str, str]) -> list[Path | dict[str, TextSubstitution]]:
    """The file, then single values."""
    sources: list[Path | dict[str, TextSubstitution]] = []
    if given["params_file"]:
        file = Path(given["params_file"]).expanduser()
        # Launch would only warn, and the robot would run with the wrong values.
        if not file.is_file():
            raise ValueError(f"params_file: there is no file {file}")
        sources.append(file)

    values = {"use_sim_time": given["use_sim_time"]} if given["use_sim_time"] else {}
    for word in words(given, "params"):
        name, assigned, value = word.partition(":=")
        if not (name and assigned):
            raise ValueError(f"params: expected NAME:=VALUE, found `{word}`")
        values[name] = value
    if values:
        # Launch reads a substitution as YAML, which gives it its type. A string would stay one.
        sources.append({name: TextSubstitution(text=value) for name, value in values.items()})
    return sources


def words(given: dict[str, str], name: str) -> list[str]:
    try:
        return shlex.split(given[name])
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
