"""`colcon build` makes one package of the checkout, however the workspace is arranged."""

import filecmp
import subprocess
import xml.etree.ElementTree as ET

import pytest
from workspace import BUILD_TYPE, ROOT, TARGET, Workspace, snapshot


@pytest.fixture(scope="module")
def linked(unbuilt):
    """A workspace whose src/ holds only a symbolic link to the checkout."""
    workspace = Workspace.fresh("linked")
    workspace.checkout.symlink_to(unbuilt[0].checkout)
    return workspace


def assert_usable(workspace):
    """The installed program is the optimised one, and both it and the messages load."""
    profile = "debug" if BUILD_TYPE == "Debug" else "release"
    assert filecmp.cmp(workspace.program, TARGET / profile / "darwin", shallow=False)
    share = workspace.folder / "install" / "nuclear_ros" / "share" / "nuclear_ros"
    assert filecmp.cmp(share / "launch" / "darwin.launch.py", ROOT / "launch" / "darwin.launch.py")
    environment = workspace.sourced()
    subprocess.run([workspace.program, "--help"], env=environment, check=True)
    settings = subprocess.check_output([workspace.program, "config"], env=environment, text=True)
    assert "/share/nuclear_ros/config/walk.yaml line" in settings
    round_trip = """
from nuclear_ros.msg import Ball, Balls
from rclpy.serialization import deserialize_message, serialize_message
sent = Balls(balls=[Ball(x=1.0, y=2.0, radius=3.0, confidence=0.5)])
assert deserialize_message(serialize_message(sent), Balls) == sent
"""
    subprocess.run(["python3", "-c", round_trip], env=environment, cwd="/", check=True)


def test_a_plain_build_installs_the_package_and_leaves_the_checkout_clean(installed, unbuilt):
    assert_usable(installed)
    assert snapshot(installed.checkout) == unbuilt[1]


def test_so_does_a_symlink_install_of_a_linked_checkout_with_colcon_cargo(linked, unbuilt):
    linked.colcon("build", "--symlink-install", with_colcon_cargo=True)
    assert linked.program.is_symlink()
    assert_usable(linked)
    assert snapshot(unbuilt[0].checkout) == unbuilt[1]


def test_the_installed_program_plays_without_its_sources_and_its_build(installed):
    hidden = [installed.folder / "src", installed.folder / "build"]
    command = [ROOT / "scripts" / "check-plays", installed.program, *hidden]
    subprocess.run(command, env=installed.sourced(), check=True)


@pytest.mark.parametrize("with_colcon_cargo", [False, True])
def test_colcon_finds_exactly_one_package(unbuilt, linked, with_colcon_cargo):
    for workspace in (unbuilt[0], linked):
        listing = workspace.colcon("list", with_colcon_cargo=with_colcon_cargo)
        assert listing.split() == ["nuclear_ros", "src/nuclear_ros", "(ros.ament_cmake)"]


def test_colcon_cargo_is_really_in_use_when_asked_for(unbuilt):
    crate = "src/nuclear_ros/nuclear_ros/core"
    listing = unbuilt[0].colcon("list", "--base-paths", crate, with_colcon_cargo=True)
    assert listing.split() == ["nuclear_ros_core", crate, "(cargo)"]


def test_the_package_has_the_version_of_the_crates():
    package_id = subprocess.check_output(["cargo", "pkgid", "nuclear_ros"], cwd=ROOT, text=True)
    version = ET.parse(ROOT / "package.xml").findtext("version")
    assert package_id.strip().endswith(f"#{version}")
