"""The shipped rviz configuration against the running robot, alone and as one of two.

Each runs through the real `ros2 launch` where that is installed, and otherwise with the command
lines that launch would give.
"""

import json
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from launcher import launched, needs_ros2
from program import PATIENCE_S

LAUNCH = ["ros2", "launch", "nuclear_ros"]
SOCCER = "soccer --platform sim --transport ros"
NODE = "--ros-args -r __node:=darwin -r __ns:="
# For each launch file, the command line of the robot in each namespace.
ROBOTS = {
    "soccer.launch.py": {"/": f"{SOCCER} {NODE}/"},
    "two_robots.launch.py": {
        "/robot1": f"{SOCCER} --frame-prefix robot1 --seed 1 {NODE}/robot1",
        "/robot2": f"{SOCCER} --frame-prefix robot2 --seed 2 --goalkeeper"
        f" --ros-args -p player.number:=2 -p game.port:=3839 {NODE}/robot2",
    },
}


def configuration_in(installed):
    return installed.folder / "install/nuclear_ros/share/nuclear_ros/rviz/soccer.rviz"


def command_lines(launch, count):
    """Those of the first `count` nodes that launch has started."""
    started = launch.logs(r"(?s)" + r".*?darwin-\d+\]: process started with pid \[(\d+)\]" * count)
    lines = (Path(f"/proc/{node}/cmdline").read_text() for node in started.groups())
    return sorted(" ".join(line.split("\0")[1:-1]) for line in lines)


@pytest.fixture(scope="module", params=ROBOTS)
def heard(request, installed, with_tf2_msgs, tmp_path_factory):
    """What rviz would have got. The peer ends only once every display and tool has worked."""
    robots, environment = ROBOTS[request.param], installed.sourced(over=with_tf2_msgs)
    commands = [[installed.program, *line.split()] for line in robots.values()]
    if shutil.which("ros2"):
        commands = [[*LAUNCH, request.param, "rviz:=false"]]
    peer = [sys.executable, Path(__file__).with_name("rviz_peer.py"), configuration_in(installed)]

    with ExitStack() as stack:
        started = [
            stack.enter_context(launched(command, environment, tmp_path_factory.mktemp("rviz")))
            for command in commands
        ]
        output = subprocess.check_output([*peer, *robots], env=environment, timeout=4 * PATIENCE_S)
        if started[0].by_launch:
            assert command_lines(started[0], len(robots)) == sorted(robots.values())
        for robot in started:
            robot.process.send_signal(signal.SIGINT)
            assert robot.process.wait(PATIENCE_S) == 0, robot.log
    return json.loads(output)


def prefix_of(namespace):
    return f"{namespace}/".lstrip("/")


def test_every_display_has_a_live_topic_in_the_right_frame(heard, installed):
    configuration = yaml.safe_load(configuration_in(installed).read_text())["Visualization Manager"]
    assert configuration["Global Options"]["Fixed Frame"] == "map"
    assert all(display["Enabled"] for display in configuration["Displays"])
    for namespace, robot in heard["robots"].items():
        assert len(robot["frames"]) == len(configuration["Displays"])
        assert robot["frames"] == {
            "RobotModel": [],
            "MarkerArray": ["map"],
            "PoseWithCovariance": ["map"],
            "Path": ["map"],
            "Image": [f"{prefix_of(namespace)}camera_optical_frame"],
        }


def test_each_robots_links_hang_from_the_map_by_frames_of_its_own(heard):
    parents = dict(heard["links"])
    assert len(parents) == len(heard["links"]), "a frame has two parents"
    for namespace, robot in heard["robots"].items():
        prefix = prefix_of(namespace)
        assert parents[f"{prefix}odom"] == "map"
        for link in ElementTree.fromstring(robot["urdf"]).findall("link"):
            chain = [prefix + link.get("name")]
            while chain[-1] != f"{prefix}odom":
                chain.append(parents[chain[-1]])
                assert chain[-1].startswith(prefix)
                assert len(chain) <= len(parents)


def test_no_two_markers_of_a_message_share_an_id(heard):
    for robot in heard["robots"].values():
        for ids in robot["marker_ids"]:
            assert len({tuple(it) for it in ids}) == len(ids)


def test_the_pose_is_uncertain_in_x_y_and_heading_alone(heard):
    for robot in heard["robots"].values():
        variances = robot["covariance"][::7]
        assert [it > 0 for it in variances] == [True, True, False, False, False, True]


@needs_ros2
@pytest.mark.skipif(shutil.which("rviz2") is not None, reason="rviz2 is installed")
def test_without_rviz_the_robot_plays_and_launch_says_why(installed, tmp_path):
    with launched([*LAUNCH, "soccer.launch.py"], installed.sourced(), tmp_path) as launch:
        launch.logs("rviz2 is not installed")
        launch.logs("localised at")
        launch.stop()
