"""The simulated robot in `darwin teleop`, driven and watched by an rclpy node."""

import json
import math
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from program import PATIENCE_S, running, stop
from workspace import ROOT


@pytest.fixture(scope="module")
def session(installed, with_tf2_msgs, tmp_path_factory):
    """What the peer heard, and the simulator's own report."""
    environment = installed.sourced(over=with_tf2_msgs)
    report = tmp_path_factory.mktemp("teleop") / "report.json"
    peer = [sys.executable, Path(__file__).with_name("body_peer.py")]
    command = [installed.program, "teleop", "--report", report]
    with running(*command, environment=environment) as darwin:
        heard = subprocess.check_output(peer, env=environment, timeout=2 * PATIENCE_S)
        stop(darwin)
    return json.loads(heard), json.loads(report.read_text())


def numbers(element, name):
    return [float(word) for word in element.get(name, "0 0 0").split()]


def turned(vector, quaternion):
    def cross(a, b):
        return [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]

    *axis, w = quaternion
    once = cross(axis, vector)
    twice = cross(axis, once)
    return [vector[i] + 2 * (w * once[i] + twice[i]) for i in range(3)]


def test_cmd_vel_makes_the_robot_walk_and_its_odometry_says_so(session):
    heard, truth = session
    assert truth["falls"] == 0
    assert truth["distance_m"] > 0.4
    assert heard["odometry_frames"] == ["odom", "base_link"]
    assert heard["position"] == pytest.approx([0.5, 0, 0.32], abs=0.15)


def test_a_late_joiner_gets_the_description_and_one_tree_of_all_its_links(session):
    heard, _ = session
    assert heard["urdf"] == (ROOT / "robot" / "body" / "darwin.urdf").read_text()
    names = [link.get("name") for link in ElementTree.fromstring(heard["urdf"]).findall("link")]
    transforms = heard["static"] + heard["moving"]
    assert sorted(link["child"] for link in transforms) == sorted(names)
    assert {heard["imu_frame"], "camera_optical_frame"} <= set(names)

    parents = {link["child"]: link["parent"] for link in transforms}
    for frame in names:
        for _ in names:
            frame = parents.get(frame, frame)
        assert frame == "odom"
    for link in transforms:
        assert math.hypot(*link["rotation"]) == pytest.approx(1)


def test_each_transform_is_its_joint_in_the_urdf_at_the_published_angle(session):
    heard, _ = session
    joints = ElementTree.fromstring(heard["urdf"]).findall("joint")
    assert len(heard["angles"]) == 20
    for joint in joints:
        is_fixed = joint.get("type") == "fixed"
        transforms = heard["static" if is_fixed else "moving"]
        [link] = [it for it in transforms if it["child"] == joint.find("child").get("link")]
        assert link["parent"] == joint.find("parent").get("link")
        assert link["translation"] == pytest.approx(numbers(joint.find("origin"), "xyz"), abs=1e-6)
        if not is_fixed:
            half = heard["angles"][joint.get("name")] / 2
            axis = [part * math.sin(half) for part in numbers(joint.find("axis"), "xyz")]
            assert link["rotation"] == pytest.approx([*axis, math.cos(half)], abs=1e-5)

    [optical] = [it for it in heard["static"] if it["child"] == "camera_optical_frame"]
    assert turned([0, 0, 1], optical["rotation"]) == pytest.approx([1, 0, 0], abs=1e-5)
