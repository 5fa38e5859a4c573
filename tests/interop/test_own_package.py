"""examples/odometer, copied out and built with colcon as a user would."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from launcher import launched, needs_ros2
from program import PATIENCE_S
from workspace import ROOT, Workspace


@pytest.fixture(scope="module")
def beside(unbuilt):
    """A workspace with the checkout, and beside it a copy of the example."""
    workspace = Workspace.fresh("own_package")
    workspace.checkout.symlink_to(unbuilt[0].checkout)
    package = workspace.folder / "src" / "odometer"
    shutil.copytree(workspace.checkout / "examples" / "odometer", package)
    manifest = package / "Cargo.toml"
    manifest.write_text(manifest.read_text().replace('"../../', '"../nuclear_ros/'))
    # The versions that the checkout is tested with, which are also those that are at hand offline.
    shutil.copy(ROOT / "Cargo.lock", package)
    return workspace


@pytest.fixture(scope="module")
def built(beside):
    """Both packages after one `colcon build`. The example is not optimised, to save time."""
    debug = {"names": {"odometer": {"cmake-args": ["-DCMAKE_BUILD_TYPE=Debug"]}}}
    (beside.folder / "colcon.meta").write_text(json.dumps(debug))
    beside.colcon("build")
    return beside


@pytest.mark.parametrize("with_colcon_cargo", [False, True])
def test_colcon_finds_the_copy_and_orders_it_after_ours(beside, with_colcon_cargo):
    listing = beside.colcon("list", "--topological-order", with_colcon_cargo=with_colcon_cargo)
    assert [line.split() for line in listing.splitlines()] == [
        ["nuclear_ros", "src/nuclear_ros", "(ros.ament_cmake)"],
        ["odometer", "src/odometer", "(ros.ament_cmake)"],
    ]


@pytest.mark.parametrize("how", ["directly", pytest.param("ros2 launch", marks=needs_ros2)])
def test_rclpy_hears_the_message_of_the_package(built, tmp_path, how):
    command = ["ros2", "launch", "odometer", "odometer.launch.xml", "namespace:=cart"]
    command.append("scale:=3.0")
    if how == "directly":
        command = [built.executable("odometer", "odometer"), "--ros-args", "-r", "__ns:=/cart"]
        command += ["-p", "odometer.scale:=3.0"]
    environment = built.sourced()
    with launched(command, environment, tmp_path) as odometer:
        driver = ["python3", Path(__file__).with_name("driver.py"), "/cart", "0.5"]
        heard = json.loads(subprocess.check_output(driver, env=environment, timeout=PATIENCE_S))
        odometer.stop()
    assert heard["speed"] == 1.5
    assert heard["reset"] == f"the last trip was {heard['distance']:.2f} m"
    assert odometer.log.count("drove 0.00 m") == 1
