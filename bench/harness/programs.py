"""Builds our benchmark programs, against whichever peers are already installed."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
_BUILDS = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "bench"


class NotInstalledError(Exception):
    """The peer that a program is written for is not on this machine."""


class ProgramError(Exception):
    """A program did not build, or did not give its figures."""


def output_of(*command: str | Path, timeout_s: float | None = None) -> str:
    """Runs a command from the repository's root, and shows what it said only if it fails."""
    shown = " ".join(map(str, command))
    try:
        done = subprocess.run(
            command, cwd=ROOT, capture_output=True, text=True, timeout=timeout_s, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ProgramError(f"`{shown}` did not finish: {error}") from error
    if done.returncode != 0:
        raise ProgramError(f"`{shown}` ended with status {done.returncode}\n{done.stderr}")
    return done.stdout


@dataclass(frozen=True)
class Cargo:
    """A `bin` or a `bench` of a Rust package."""

    name: str
    workspace: str
    package: str
    features: str = ""
    kind: str = "bin"
    uses_network: bool = False

    def build(self) -> Path:
        """Builds the program in release mode, and says where it is."""
        command = ["cargo", "build", "--release", "--message-format=json-render-diagnostics"]
        command += [f"--manifest-path={self.workspace}/Cargo.toml"]
        command += [f"--package={self.package}", f"--{self.kind}={self.name}"]
        command += [f"--features={self.features}"]
        if self.workspace != ".":
            command.append(f"--target-dir={_BUILDS / self.package}")
        messages = map(json.loads, output_of(*command).splitlines())
        built = (m for m in messages if m.get("executable"))
        return next(Path(m["executable"]) for m in built if m["target"]["kind"] == [self.kind])


@dataclass(frozen=True)
class CMake:
    """An executable of a project in bench/peers, which `needs` an installed CMake package."""

    name: str
    project: str
    needs: str
    uses_network: bool = False

    def build(self) -> Path:
        """Builds the program in release mode, and says where it is."""
        if shutil.which("cmake") is None:
            raise NotInstalledError("cmake is not on the PATH")
        build = _BUILDS / self.project
        cache = build / "CMakeCache.txt"
        location = f"{self.needs}_DIR"
        try:
            # -U forgets where the peer was last time, so this shell's environment decides.
            output_of(
                "cmake",
                f"-Sbench/peers/{self.project}",
                f"-B{build}",
                f"-U{location}",
                "-DCMAKE_BUILD_TYPE=Release",
            )
        except ProgramError:
            if cache.exists() and f"={location}-NOTFOUND" in cache.read_text():
                raise NotInstalledError(f"{self.needs} is not on CMAKE_PREFIX_PATH") from None
            raise
        output_of("cmake", "--build", build, "--target", self.name)
        return build / self.name


Program = Cargo | CMake
