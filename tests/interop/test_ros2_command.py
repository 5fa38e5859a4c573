"""What the real `ros2` command shows of darwin. All of it is skipped where there is none."""

import shlex
import subprocess

import pytest
import yaml
from launcher import launched, needs_ros2
from program import PATIENCE_S

pytestmark = needs_ros2

# With no daemon, which would outlive the test, each command discovers the network anew.
# Fast DDS can take 3 s to find any node, and this allows for two such rounds.
ALONE = "--no-daemon --spin-time 7"


@pytest.fixture(scope="module")
def ros2(installed, tmp_path_factory):
    """Runs a `ros2` command beside a launched darwin, and returns what it printed."""
    environment = installed.sourced()

    def ros2(arguments):
        command = ["ros2", *shlex.split(arguments)]
        return subprocess.check_output(
            command, env=environment, stderr=subprocess.STDOUT, text=True, timeout=PATIENCE_S
        )

    launch = ["ros2", "launch", "nuclear_ros", "darwin.launch.py", "namespace:=one"]
    with launched(launch, environment, tmp_path_factory.mktemp("launch")) as darwin:
        darwin.logs("found the ball")
        yield ros2
        darwin.stop()


def test_node(ros2):
    assert ros2(f"node list {ALONE}").split() == ["/one/darwin"]
    info = ros2(f"node info {ALONE} /one/darwin")
    assert "/one/balls: nuclear_ros/msg/Balls" in info
    assert "/one/darwin/set_parameters: rcl_interfaces/srv/SetParameters" in info


def test_topic(ros2):
    assert "/one/camera/image_raw [sensor_msgs/msg/Image]" in ros2(f"topic list -t {ALONE}")
    assert "Topic type hash: RIHS01_" in ros2(f"topic info -v {ALONE} /one/balls")
    assert "frame_id: camera_optical_frame" in ros2(f"topic echo --once {ALONE} /one/balls")


def test_param(ros2):
    def param(verb, *words):
        return ros2(f"param {verb} {ALONE} /one/darwin {shlex.join(words)}")

    name = "ball_detector.least_confidence"
    assert name in param("list").split()
    assert "Type: double" in param("describe", name)
    assert "successful" in param("set", name, "0.5")
    assert "must be from 0 to 1" in param("set", name, "7.0")
    assert "Double value is: 0.5" in param("get", name)
    dumped = yaml.safe_load(param("dump"))["/one/darwin"]["ros__parameters"]
    assert dumped["ball_detector"]["least_confidence"] == 0.5


def test_service(ros2):
    service = "/one/darwin/get_parameters"
    assert service in ros2(f"service list {ALONE}").split()
    request = "'{names: [ball_detector.most_balls]}'"
    answer = ros2(f"service call {service} rcl_interfaces/srv/GetParameters {request}")
    assert "integer_value=8" in answer
