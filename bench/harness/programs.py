"""Builds our benchmark programs, against whichever peers are already installed."""

import json
import os
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from .processes import ROOT, Command, ProgramError, run

BUILDS = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "bench"

RCL_BINDINGS = {"ROS_DISTRO": os.environ.get("ROS_DISTRO", "").replace("kilted", "jazzy")}
"""r2r_rcl refuses the name Kilted, but generates correct bindings from Kilted's headers."""


class NotInstalledError(Exception):
    """The peer that a program is written for is not on this machine."""


def require_ros() -> None:
    """Raises `NotInstalledError` unless a ROS 2 is sourced."""
    if not os.environ.get("ROS_DISTRO"):
        raise NotInstalledError("no ROS 2 is sourced")


@dataclass(frozen=True, eq=False)
class Cargo:
    """A `bin` or a `bench` of a Rust package."""

    name: str
    workspace: str
    package: str
    features: str = ""
    kind: str = "bin"
    uses_network: bool = False
    require: Callable[[], None] = lambda: None
    """Raises `NotInstalledError` if the program cannot be built here."""
    environment: Mapping[str, str] = field(default_factory=dict)
    """For the build."""
    arguments: tuple[str, ...] = ()
    """For cargo."""

    def build(self) -> Command:
        """Builds the program in release mode, and says how to start it."""
        self.require()
        command = ["cargo", "build", "--release", "--message-format=json-render-diagnostics"]
        command += [f"--manifest-path={self.workspace}/Cargo.toml"]
        command += [f"--package={self.package}", f"--{self.kind}={self.name}"]
        command += [f"--features={self.features}", *self.arguments]
        if self.workspace != ".":
            command.append(f"--target-dir={BUILDS / self.package}")
        messages = map(json.loads, run(command, environment=self.environment).output.splitlines())
        built = (m for m in messages if m.get("executable"))
        executable = next(m["executable"] for m in built if m["target"]["kind"] == [self.kind])

        # A build with other features would replace the original.
        copy = BUILDS / "programs" / self.features / self.name
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.unlink(missing_ok=True)
        return [shutil.copy(executable, copy)]


@dataclass(frozen=True, eq=False)
class CMake:
    """An executable of a project in bench/peers, which `needs` an installed CMake package."""

    name: str
    project: str
    needs: str
    uses_network: bool = False

    def build(self) -> Command:
        """Builds the program in release mode, and says how to start it."""
        if shutil.which("cmake") is None:
            raise NotInstalledError("cmake is not on the PATH")
        build = BUILDS / self.project
        cache = build / "CMakeCache.txt"
        location = f"{self.needs}_DIR"
        source = ROOT / "bench/peers" / self.project
        # CMake refuses a folder that was set up for another copy of the sources.
        if cache.exists() and f"CMAKE_HOME_DIRECTORY:INTERNAL={source}\n" not in cache.read_text():
            cache.unlink()
        try:
            # -U forgets where the peer was last time, so this shell's environment decides.
            run(["cmake", "-S", source, "-B", build, f"-U{location}", "-DCMAKE_BUILD_TYPE=Release"])
        except ProgramError:
            if cache.exists() and f"={location}-NOTFOUND" in cache.read_text():
                raise NotInstalledError(f"{self.needs} is not on CMAKE_PREFIX_PATH") from None
            raise
        cores = len(os.sched_getaffinity(0))
        run(["cmake", "--build", build, "--target", self.name, f"-j{cores}"])
        return [build / self.name]


@dataclass(frozen=True, eq=False)
class Python:
    """A script in bench/peers, which `needs` a module of the `python3` on the PATH."""

    name: str
    script: str
    needs: str
    uses_network: bool = False

    def build(self) -> Command:
        """Says how to start it."""
        try:
            run(["python3", "-c", f"import {self.needs}"])
        except ProgramError:
            raise NotInstalledError(f"python3 cannot import {self.needs}") from None
        return ["python3", Path("bench/peers") / self.script]


Program = Cargo | CMake | Python
