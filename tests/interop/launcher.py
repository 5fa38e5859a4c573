"""Starts a node through the real `ros2 launch`, or directly with the arguments that it gives."""

import os
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import pytest
from program import LAUNCH_GRACE_S, PATIENCE_S
from workspace import Environment

needs_ros2 = pytest.mark.skipif(not shutil.which("ros2"), reason="needs the ros2 command")


@dataclass(frozen=True)
class Launched:
    """`process` is launch, or else the node itself."""

    process: subprocess.Popen[bytes]
    log_file: Path
    by_launch: bool

    @property
    def log(self) -> str:
        return self.log_file.read_text()

    def logs(self, pattern: str) -> re.Match[str]:
        """Waits until the log holds the pattern."""
        deadline = time.monotonic() + PATIENCE_S
        while True:
            has_ended = self.process.poll() is not None
            if match := re.search(pattern, self.log):
                return match
            assert not has_ended, self.log
            assert time.monotonic() < deadline, self.log
            time.sleep(0.002)

    @property
    def node_id(self) -> int:
        if self.by_launch:
            return int(self.logs(r"process started with pid \[(\d+)\]")[1])
        return self.process.pid

    def arguments(self) -> list[str]:
        """The command line of the node, after the name of the program."""
        return Path(f"/proc/{self.node_id}/cmdline").read_text().split("\0")[1:-1]

    def ends_cleanly(self) -> None:
        """Requires that the node exits with 0 before launch would lose patience."""
        assert self.process.wait(PATIENCE_S if self.by_launch else LAUNCH_GRACE_S) == 0, self.log
        if self.by_launch:
            assert "process has finished cleanly" in self.log
            assert "escalating" not in self.log

    def stop(self) -> None:
        self.process.send_signal(signal.SIGINT)
        self.ends_cleanly()


@contextmanager
def launched(
    command: Sequence[str | Path], environment: Environment, folder: Path
) -> Iterator[Launched]:
    """Runs a command in a session with no terminal. All that it writes goes into `folder`."""
    private = dict.fromkeys(["ROS_HOME", "TMPDIR", "XDG_CONFIG_HOME"], str(folder))
    log_file = folder / "output.log"
    with (
        log_file.open("w") as log,
        subprocess.Popen(
            command,
            cwd=folder,
            env={**environment, **private, "PYTHONUNBUFFERED": "1"},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            # A shell's background job inherits an ignored SIGINT, and launch would keep it so.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process,
    ):
        try:
            yield Launched(process, log_file, by_launch=command[0] == "ros2")
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
