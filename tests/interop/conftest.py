"""These tests need ROS 2, and fail without it. `scripts/test interop` runs them."""

import importlib.util
import os
import shutil
import socket
from pathlib import Path

import pytest
from workspace import Workspace, snapshot


def pytest_sessionstart():
    if "lo" not in (names := [name for _, name in socket.if_nameindex()]) or len(names) > 1:
        pytest.exit("ROS traffic must stay on loopback: run `scripts/test interop`", 2)


@pytest.fixture
def peer(request):
    """An rclpy node, in a namespace named after the test."""
    # Not at the top, since the tests over Zenoh run without ROS.
    import rclpy
    from peer import Peer

    rclpy.init(args=[])
    yield Peer(f"/{request.node.originalname}")
    rclpy.shutdown()


@pytest.fixture(scope="session")
def unbuilt():
    """A workspace with the checkout in src/, and what the checkout held before any build."""
    workspace = Workspace.plain()
    return workspace, snapshot(workspace.checkout)


@pytest.fixture(scope="session")
def installed(unbuilt):
    """That workspace after a plain `colcon build`."""
    workspace, _ = unbuilt
    workspace.colcon("build")
    return workspace


@pytest.fixture(scope="session")
def with_tf2_msgs():
    """An environment that has tf2_msgs: ROS's own, or a stand-in with the same fields."""
    if importlib.util.find_spec("tf2_msgs"):
        return dict(os.environ)
    workspace = Workspace.fresh("tf2_msgs")
    shutil.copytree(Path(__file__).with_name("tf2_stand_in"), workspace.folder / "src" / "tf2_msgs")
    (workspace.folder / "src" / "tf2_msgs" / "COLCON_IGNORE").unlink()
    workspace.colcon("build")
    return workspace.sourced()
