"""A colcon workspace that holds a copy of this checkout."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Every build shares it, so that the dependencies are compiled once.
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
# Set to Debug, it spares a developer the optimised build.
BUILD_TYPE = os.environ.get("NUCLEAR_ROS_BUILD_TYPE")
# Set to OFF, it spares the builds of Zenoh that colcon and the example package would make.
WITH_ZENOH = os.environ.get("NUCLEAR_ROS_ZENOH") != "OFF"

Environment = dict[str, str]


def copy_checkout(destination: Path) -> None:
    """Copies what git tracks or would track. File times are kept, since cargo goes by them."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (destination / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, destination / name, follow_symlinks=False)
    for folder in filter(Path.is_dir, destination.rglob("*")):
        shutil.copystat(ROOT / folder.relative_to(destination), folder)


def snapshot(folder: Path) -> dict[Path, bytes | None]:
    """Everything in a folder, including what git would ignore."""
    return {path: path.read_bytes() if path.is_file() else None for path in folder.rglob("*")}


@dataclass(frozen=True)
class Workspace:
    folder: Path

    @classmethod
    def fresh(cls, name: str) -> "Workspace":
        """An empty workspace, at a path that stays the same so that cargo can reuse its work."""
        folder = TARGET / "colcon" / name
        if folder.exists():
            shutil.rmtree(folder)
        (folder / "src").mkdir(parents=True)
        return cls(folder)

    @classmethod
    def plain(cls) -> "Workspace":
        """A fresh workspace with a copy of the checkout in src/."""
        workspace = cls.fresh("plain")
        copy_checkout(workspace.checkout)
        return workspace

    @property
    def checkout(self) -> Path:
        return self.folder / "src" / "nuclear_ros"

    @property
    def program(self) -> Path:
        """Where `ros2 run nuclear_ros darwin` looks."""
        return self.executable("nuclear_ros", "darwin")

    def executable(self, package: str, name: str) -> Path:
        return self.folder / "install" / package / "lib" / package / name

    def colcon(self, *arguments: str, with_colcon_cargo: bool = False) -> str:
        """Runs colcon, which must succeed, and returns what it printed on stdout."""
        environment = {**os.environ, "CARGO_TARGET_DIR": str(TARGET)}
        if BUILD_TYPE:
            environment["CMAKE_BUILD_TYPE"] = BUILD_TYPE
        if arguments[0] == "build" and not WITH_ZENOH:
            arguments += ("--cmake-args", "-DNUCLEAR_ROS_ZENOH=OFF", "--no-warn-unused-cli")
        if with_colcon_cargo:
            paths = [os.environ["NUCLEAR_ROS_COLCON_CARGO"], os.environ.get("PYTHONPATH")]
            environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        return subprocess.check_output(
            ["colcon", *arguments], cwd=self.folder, env=environment, text=True
        )

    def sourced(self, over: Environment | None = None) -> Environment:
        """The environment of a shell that has sourced what was installed."""
        script = "source install/local_setup.bash && env -0"
        command = ["bash", "-c", script]
        listing = subprocess.check_output(command, cwd=self.folder, env=over, text=True)
        return dict(entry.split("=", 1) for entry in listing.split("\0") if entry)
