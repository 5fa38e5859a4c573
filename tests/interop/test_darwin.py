"""The program that colcon installed, heard by an rclpy node."""

import csv
import hashlib
import json
import os
import signal
import struct
import subprocess
import time
import zlib
from pathlib import Path

import pytest
from program import PATIENCE_S, running, stop

WIDTH, HEIGHT = 320, 240
CARPET, WALL, ORANGE = (40, 130, 50), (120, 120, 120), (250, 120, 20)
# Each frame's ball as x, y and radius, if it has one.
BALLS = [(80, 150, 20), (240, 170, 28), None]


def draw(ball):
    def colour(x, y):
        if ball and (x + 0.5 - ball[0]) ** 2 + (y + 0.5 - ball[1]) ** 2 <= ball[2] ** 2:
            return ORANGE
        return WALL if y < 60 else CARPET

    return [bytes(part for x in range(WIDTH) for part in colour(x, y)) for y in range(HEIGHT)]


def png(rows):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", WIDTH, HEIGHT, 8, 2, 0, 0, 0)
    data = b"IDAT" + zlib.compress(b"".join(b"\0" + row for row in rows))
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(data) + chunk(b"IEND")


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    """A folder of frames, and each frame's ball by the hash of its pixels."""
    folder, ball_of = tmp_path_factory.mktemp("frames"), {}
    for index, ball in enumerate(BALLS):
        rows = draw(ball)
        (folder / f"{index}.png").write_bytes(png(rows))
        ball_of[hashlib.sha256(b"".join(rows)).hexdigest()] = ball
    return folder, ball_of


def listen(installed, arguments, count, topics=("/camera/image_raw", "/balls"), how=signal.SIGINT):
    """Runs `darwin vision ARGUMENTS` until the listener has `count` frames, then stops it."""
    environment = installed.sourced()
    listener = ["python3", Path(__file__).with_name("listener.py"), *topics, str(count)]
    with running(installed.program, "vision", *arguments, environment=environment) as darwin:
        heard = subprocess.check_output(listener, env=environment, timeout=PATIENCE_S)
        stop(darwin, how)
    return json.loads(heard)


def test_rclpy_gets_each_image_and_the_balls_in_it(installed, drawn):
    folder, ball_of = drawn
    started_ns = time.time_ns()
    heard = listen(installed, [folder, "--loop"], count=30)

    assert heard["nodes"] == [["darwin", "/"]]
    assert {frame["sha256"] for frame in heard["frames"]} == ball_of.keys()
    for frame in heard["frames"]:
        assert frame["layout"] == [WIDTH, HEIGHT, 3 * WIDTH, "rgb8"]
        assert frame["image_frame"] == frame["balls_frame"] == "camera_optical_frame"
        assert started_ns < frame["stamp_ns"] < time.time_ns()
        if truth := ball_of[frame["sha256"]]:
            [[*circle, confidence]] = frame["balls"]
            assert circle == pytest.approx(truth, abs=1.5)
            assert 0.5 < confidence <= 1
        else:
            assert frame["balls"] == []


def test_the_arguments_of_launch_rename_the_node_and_its_topics(installed, drawn):
    launch = "--ros-args --log-level info --ros-args -r __node:=eyes -r __ns:=/team/one"
    launch += " -r balls:=~/found"
    topics = ("/team/one/camera/image_raw", "/team/one/eyes/found")
    arguments = [drawn[0], "--loop", *launch.split()]
    heard = listen(installed, arguments, count=1, topics=topics, how=signal.SIGTERM)
    assert heard["nodes"] == [["eyes", "/team/one"]]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("--ros-args -r __ns:=team", "a namespace must start with `/`"),
        ("--ros-args --loop", "before `--ros-args`"),
        ("--transport dds", "choose `zenoh`, `ros` or `none`"),
    ],
)
def test_a_wrong_argument_is_explained(installed, drawn, arguments, advice):
    result = run(installed, [drawn[0], *arguments.split()], installed.sourced())
    assert result.returncode != 0
    assert advice in result.stderr


def test_a_workspace_that_was_not_sourced_is_explained(installed, drawn):
    result = run(installed, [drawn[0]], environment=None)
    assert result.returncode != 0
    assert "nuclear_ros/msg/Balls" in result.stderr
    assert "source the setup.bash" in result.stderr


def run(installed, arguments, environment):
    command = [installed.program, "vision", *arguments]
    return subprocess.run(
        command, env=environment, capture_output=True, text=True, timeout=PATIENCE_S
    )


@pytest.mark.skipif("NUCLEAR_ROS_TEST_DATA" not in os.environ, reason="needs NUCLEAR_ROS_TEST_DATA")
def test_rclpy_gets_the_balls_of_the_labelled_frames(installed, tmp_path):
    """What arrives over ROS is what a run without ROS writes to its file."""
    folder = Path(os.environ["NUCLEAR_ROS_TEST_DATA"], "robocup-msl-camera", "images")
    file = tmp_path / "detections.csv"
    run(installed, [folder, "--transport", "none", "--detections", file], None).check_returncode()
    with file.open() as text:
        rows = list(csv.DictReader(text))
    written = [[float(row[key]) for key in ("x", "y", "radius")] for row in rows]

    heard = listen(installed, [folder, "--loop"], count=len(list(folder.iterdir())))
    assert all(frame["layout"] == [608, 800, 3 * 608, "rgb8"] for frame in heard["frames"])
    circles = {tuple(ball[:3]) for frame in heard["frames"] for ball in frame["balls"]}
    assert len(circles) > len(written) / 2
    for circle in circles:
        assert pytest.approx(list(circle), abs=0.1) in written
