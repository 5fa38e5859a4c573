"""examples/odometer, built by cargo with no ROS in sight, is a node all the same."""

import os
import shutil
import struct
import subprocess

import pytest
import rmw_zenoh
from launcher import launched
from program import until
from rmw_zenoh import TWIST, Inbox, Publisher, twist
from workspace import ROOT, TARGET, WITH_ZENOH

PACKAGE = ROOT / "examples" / "odometer"
ROS_VARIABLES = ("AMENT_", "CMAKE_", "COLCON_", "ROS_", "LD_LIBRARY_PATH")


def build(*options):
    # The versions that the checkout is tested with, which are also those that are at hand offline.
    shutil.copy(ROOT / "Cargo.lock", PACKAGE)
    plain = {key: value for key, value in os.environ.items() if not key.startswith(ROS_VARIABLES)}
    command = ["cargo", "build", "--quiet", "--target-dir", TARGET, *options]
    subprocess.run(command, cwd=PACKAGE, env=plain, check=True)
    return TARGET / "debug" / "odometer"


def speeds(trips):
    """The last field of each odometer/msg/Trip."""
    return [struct.unpack("<d", trip.payload.to_bytes()[-8:])[0] for trip in trips.samples]


def test_it_builds_and_runs_with_no_transport(tmp_path):
    with launched([build("--no-default-features")], {}, tmp_path) as odometer:
        odometer.logs("the scale is 1")
        odometer.stop()
    assert odometer.log.count("drove 0.00 m") == 1


@pytest.mark.skipif(not WITH_ZENOH, reason="needs a second build of Zenoh")
def test_a_zenoh_peer_hears_the_message_of_the_package(tmp_path):
    with rmw_zenoh.router() as session, launched([build()], {}, tmp_path) as odometer:
        trips = Inbox(session, "0/trip/odometer::msg::dds_::Trip_/*")
        commands = Publisher(session, f"0/cmd_vel/{TWIST}")
        until(lambda: 0.5 in speeds(trips), lambda: commands.send(twist(0.5)))
        odometer.stop()
    assert float(odometer.logs(r"drove (\S+) m")[1]) > 0
