"""The example node `odometer`: its logs, diagnostics, time and transforms, as rclpy sees them."""

import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from diagnostic_msgs.msg import DiagnosticArray
from program import PATIENCE_S, running, stop
from rcl_interfaces.msg import Log
from rclpy.qos import DurabilityPolicy, QoSProfile
from rosgraph_msgs.msg import Clock
from workspace import TARGET

HERE = Path(__file__).parent
ODOMETER = TARGET / "debug" / "examples" / "odometer"
LATCHED = QoSProfile(depth=1000, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def odometer(peer, *arguments, environment=None):
    namespace = f"__ns:={peer.node.get_namespace()}"
    return running(ODOMETER, "--ros-args", "-r", namespace, *arguments, environment=environment)


def test_a_reactors_level_is_set_by_name_and_its_lines_reach_rosout_and_a_file(peer, tmp_path):
    logger = f"{peer.node.get_namespace()[1:]}.odometer.Odometer"
    arguments = ["--log-level", f"{logger}:=debug", "--log-file-name", "trip"]
    environment = {**os.environ, "ROS_LOG_DIR": str(tmp_path)}
    logs = peer.collect(Log, "/rosout", LATCHED)
    with odometer(peer, *arguments, environment=environment) as process:
        peer.until(lambda: any(log.name == logger for log in logs))
        stop(process)
    log = next(log for log in logs if log.name == logger)
    assert (log.level, log.function) == (10, "Odometer::locate")
    [file] = tmp_path.glob(f"trip_{process.pid}_*.log")
    assert f"[Odometer]: {log.msg}\n" in file.read_text()


def test_diagnostics_give_each_reactions_rate(peer):
    reports = peer.collect(DiagnosticArray, "/diagnostics")
    with odometer(peer) as process:
        peer.until(lambda: len(reports) >= 2)
        stop(process)
    [drive] = [status for status in reports[-1].status if status.name.endswith("Odometer::drive")]
    values = {value.key: value.value for value in drive.values}
    assert drive.hardware_id == f"{peer.node.get_namespace()}/odometer"
    assert float(values["rate (Hz)"]) > 0
    assert float(values["running max (ms)"]) > 0


def test_simulated_time_drives_the_timers_and_a_paused_node_still_stops(peer):
    reports = peer.collect(DiagnosticArray, "/diagnostics")
    publisher, tick = peer.node.create_publisher(Clock, "/clock", 10), Clock()

    def step():
        tick.clock.sec += 1
        publisher.publish(tick)

    def stamps():
        return [report.header.stamp.sec for report in reports]

    with odometer(peer, "-p", "use_sim_time:=true") as process:
        tick.clock.sec = 1_000_000
        peer.until(stamps, meanwhile=step)
        assert 1_000_000 < stamps()[0] <= tick.clock.sec
        tick.clock.sec = 0
        peer.until(lambda: stamps()[-1] < 1_000_000, meanwhile=step)
        stop(process)


def test_without_tf2_msgs_the_node_runs_on(peer):
    if importlib.util.find_spec("tf2_msgs"):
        pytest.skip("this ROS has tf2_msgs")
    logs = peer.collect(Log, "/rosout", LATCHED)
    with odometer(peer) as process:
        peer.until(lambda: any("runs without /tf_static" in log.msg for log in logs))
        stop(process)


def test_transforms_go_out_and_come_in(peer, with_tf2_msgs):
    command = [sys.executable, HERE / "tf_peer.py"]
    with odometer(peer, environment=with_tf2_msgs) as process:
        heard = json.loads(subprocess.check_output(command, env=with_tf2_msgs, timeout=PATIENCE_S))
        stop(process)
    assert heard == {
        "moving": [["odom", "base"]],
        "static": [["head", "camera"], ["base", "head"]],
        "log": "camera height 2.5",
    }
