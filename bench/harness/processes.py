"""Runs other programs, so that none outlives its use."""

import contextlib
import os
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

ROOT = Path(__file__).resolve().parents[2]

Command = Sequence[str | Path]


class ProgramError(Exception):
    """A program did not build, or did not give its figures."""


@dataclass(frozen=True)
class Finished:
    """What a program printed, and its CPU time as a share of its life."""

    output: str
    core_percent: float


@contextlib.contextmanager
def started(
    command: Command,
    stdout: IO[str] | None = None,
    stderr: IO[str] | None = None,
    environment: Mapping[str, str] | None = None,
) -> Iterator["subprocess.Popen[bytes]"]:
    """Starts a command in the repository's root, and at the end kills it with its children."""
    try:
        # A process group and not a session, which the kernel would give a share of its own.
        process = subprocess.Popen(
            command,
            cwd=ROOT,
            env={**os.environ, **(environment or {})},
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            preexec_fn=os.setpgrp,
        )
    except OSError as error:
        raise ProgramError(f"cannot start {command[0]}: {error.strerror}") from error
    try:
        yield process
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def reap(process: "subprocess.Popen[bytes]", started_s: float) -> float:
    """Waits for a process, and gives the percentage of a core that it used since `started_s`."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return 100 * (usage.ru_utime + usage.ru_stime) / (time.monotonic() - started_s)


def run(
    command: Command, timeout_s: float | None = None, environment: Mapping[str, str] | None = None
) -> Finished:
    """Runs a command to its end, and shows its standard error only if it fails."""
    shown = " ".join(map(str, command))
    started_s = time.monotonic()
    # With files and a pidfd, this process sleeps throughout, and disturbs no measurement.
    with (
        tempfile.TemporaryFile("w+", errors="replace") as stdout,
        tempfile.TemporaryFile("w+", errors="replace") as stderr,
        started(command, stdout, stderr, environment) as process,
        open(os.pidfd_open(process.pid), "rb") as end,
    ):
        if not select.select([end], [], [], timeout_s)[0]:
            raise ProgramError(f"`{shown}` did not finish within {timeout_s} s")
        core_percent = reap(process, started_s)
        stdout.seek(0)
        stderr.seek(0)
        if process.returncode != 0:
            raise ProgramError(f"`{shown}` ended with status {process.returncode}\n{stderr.read()}")
        return Finished(stdout.read(), core_percent)
