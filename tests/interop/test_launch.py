"""darwin under launch/darwin.launch.py.

Each test runs through the real `ros2 launch` where that is installed, and everywhere with the
command line that launch would give. The first kind checks that the two are the same.
"""

import fcntl
import os
import shlex
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import pytest
from launcher import launched, needs_ros2
from program import LAUNCH_GRACE_S, PATIENCE_S
from remote import Remote
from sensor_msgs.msg import Image
from workspace import TARGET, WITH_ZENOH

LAUNCH = ["ros2", "launch", "nuclear_ros", "darwin.launch.py"]
RUNNING = "ball at|no ball in sight"
# What the one shutdown reaction that speaks says.
SHUT_DOWN = "saw a ball in"


class Case(NamedTuple):
    """Arguments of the launch file, and what launch makes of them."""

    given: str
    command_line: str
    # The file that launch writes for single parameters, which is the command line's last word.
    written: str = ""


NAMES = "--ros-args -r __node:=darwin -r __ns:=/"
PLAIN = Case("role:=vision", f"vision --platform sim --transport ros {NAMES}")
RENAMED = Case(
    "role:=vision namespace:=team/one node_name:=eyes log_level:=info role_args:='--seed 3'",
    "vision --platform sim --transport ros --seed 3 --ros-args --log-level info"
    " --ros-args -r __node:=eyes -r __ns:=/team/one",
)
OVER_ZENOH = Case(
    "role:=vision transport:=zenoh", f"vision --platform sim --transport zenoh {NAMES}"
)
UNCONNECTED = Case(
    "role:=vision transport:=none", f"vision --platform sim --transport none {NAMES}"
)
WITH_PARAMETERS = Case(
    "role:=vision params_file:=hall.yaml use_sim_time:=false"
    " params:='ball_detector.most_balls:=3 classifier.ball_hue:=[0,30,60,110]'",
    f"vision --platform sim --transport ros {NAMES} --params-file hall.yaml --params-file",
    """\
/darwin:
  ros__parameters:
    ball_detector.most_balls: 3
    classifier.ball_hue: !!python/tuple
    - 0
    - 30
    - 60
    - 110
    use_sim_time: false
""",
)
HALL = """\
/**:
  ros__parameters:
    ball_detector: {most_balls: 1, camera_height_in_radii: 30}
/darwin:
  ros__parameters:
    ball_detector: {most_balls: 2, flight_height: 0.5}
"""


@pytest.fixture(params=["directly", pytest.param("ros2 launch", marks=needs_ros2)])
def start(request, installed, tmp_path):
    @contextmanager
    def start(case):
        expected = shlex.split(case.command_line)
        lacks_transport = case is OVER_ZENOH and not WITH_ZENOH
        if request.param == "directly":
            # The stage `zenoh` of scripts/test has built the other.
            program = TARGET / "debug" / "darwin" if lacks_transport else installed.program
            command = [program, *expected]
            if case.written:
                (tmp_path / "written").write_text(case.written)
                command.append(tmp_path / "written")
        elif lacks_transport:
            pytest.skip("colcon built darwin without Zenoh")
        else:
            command = [*LAUNCH, *shlex.split(case.given)]
        with launched(command, installed.sourced(), tmp_path) as darwin:
            darwin.logs(RUNNING)
            arguments = darwin.arguments()
            if case.written:
                assert Path(arguments.pop()).read_text() == case.written
            assert arguments == expected
            yield darwin

    return start


@pytest.mark.parametrize(
    ("case", "name", "namespace"),
    [(PLAIN, "darwin", "/"), (RENAMED, "eyes", "/team/one")],
    ids=["plain", "renamed"],
)
def test_the_node_has_the_name_and_namespace_that_it_was_given(start, peer, case, name, namespace):
    images = peer.collect(Image, f"{namespace.rstrip('/')}/camera/image_raw")
    with start(case) as darwin:
        peer.until(lambda: (name, namespace) in peer.node.get_node_names_and_namespaces())
        peer.until(lambda: images)
        darwin.stop()


def test_single_parameters_lie_over_the_file_and_that_over_the_defaults(start, peer, tmp_path):
    (tmp_path / "hall.yaml").write_text(HALL)
    expected = {
        "ball_detector.most_balls": 3,
        "ball_detector.flight_height": 0.5,
        "ball_detector.camera_height_in_radii": 30.0,
        "classifier.ball_hue": [0.0, 30.0, 60.0, 110.0],
        "classifier.field_hue.start": 90.0,
        "use_sim_time": False,
    }
    with start(WITH_PARAMETERS) as darwin:
        parameters = Remote(peer, "/darwin").dump()
        darwin.stop()
    assert {name: parameters[name] for name in expected} == expected


def one_sigint(darwin):
    darwin.process.send_signal(signal.SIGINT)


def two_sigints(darwin):
    """Ctrl-C reaches the whole process group, and launch passes it on as well."""
    os.killpg(darwin.process.pid, signal.SIGINT)
    if not darwin.by_launch:
        # The worst moment: the plant is being taken apart, or has gone.
        darwin.logs(SHUT_DOWN)
        darwin.process.send_signal(signal.SIGINT)


def sigterm(darwin):
    os.kill(darwin.node_id, signal.SIGTERM)


@pytest.mark.parametrize("case", [PLAIN, OVER_ZENOH, UNCONNECTED], ids=["ros", "zenoh", "none"])
@pytest.mark.parametrize("stop", [one_sigint, two_sigints, sigterm])
def test_a_signal_runs_the_shutdown_reactions_once_and_in_time(start, case, stop):
    with start(case) as darwin:
        stop(darwin)
        darwin.ends_cleanly()
        assert darwin.log.count(SHUT_DOWN) == 1
        assert "\x1b" not in darwin.log


@contextmanager
def piped(installed, peer):
    """darwin with both its outputs on one pipe, once it publishes. Gives the pipe's two ends."""
    images = peer.collect(Image, "/camera/image_raw")
    command = [installed.program, *PLAIN.command_line.split()]
    reading, writing = os.pipe()
    with (
        open(reading, "rb") as reader,
        open(writing, "wb") as writer,
        subprocess.Popen(command, env=installed.sourced(), stdout=writer, stderr=writer) as darwin,
    ):
        try:
            peer.until(lambda: images)
            yield darwin, images, reader, writer
        finally:
            darwin.kill()


def test_the_node_outlives_the_reader_of_its_output(installed, peer):
    with piped(installed, peer) as (darwin, images, reader, _):
        reader.close()
        # It logs a line each second, so by then it has met the closed pipe.
        later = peer.node.get_clock().now().to_msg().sec + 3
        peer.until(lambda: images[-1].header.stamp.sec >= later)
        darwin.send_signal(signal.SIGINT)
        assert darwin.wait(LAUNCH_GRACE_S) == 0


def test_a_third_signal_ends_a_shutdown_that_is_stuck(installed, peer):
    with piped(installed, peer) as (darwin, _, _, writer):
        fill(writer)
        for how in (signal.SIGINT, signal.SIGTERM):
            darwin.send_signal(how)
            with pytest.raises(subprocess.TimeoutExpired):
                darwin.wait(0.5)
        darwin.send_signal(signal.SIGINT)
        assert darwin.wait(LAUNCH_GRACE_S) == -signal.SIGINT


def fill(pipe):
    """Fills a pipe, so that the next line of the log blocks."""
    # Opened anew, since darwin's end has to stay blocking.
    own = os.open(f"/proc/self/fd/{pipe.fileno()}", os.O_WRONLY | os.O_NONBLOCK)
    with suppress(BlockingIOError):
        for _ in range(fcntl.fcntl(own, fcntl.F_GETPIPE_SZ)):
            os.write(own, b".")
    os.close(own)


@needs_ros2
@pytest.mark.parametrize(
    ("given", "advice"),
    [
        ("params_file:=missing.yaml", "params_file: there is no file missing.yaml"),
        ("params:=most_balls", "params: expected NAME:=VALUE, found `most_balls`"),
        ("role_args:='frames", "role_args: No closing quotation"),
        ("role:=referee", "unrecognized subcommand 'referee'"),
        ("transport:=dds", "`zenoh`"),
    ],
)
def test_a_wrong_argument_is_explained(installed, tmp_path, given, advice):
    with launched([*LAUNCH, given], installed.sourced(), tmp_path) as launch:
        launch.process.wait(PATIENCE_S)
        assert advice in launch.log
        assert SHUT_DOWN not in launch.log
