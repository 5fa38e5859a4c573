"""A node in a process of its own, started and stopped as `ros2 launch` would."""

import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from workspace import Environment

# The bound on any wait for another process. Only a failing test waits this long.
PATIENCE_S = 60.0
# After this, launch would follow SIGINT with SIGTERM.
LAUNCH_GRACE_S = 5.0

T = TypeVar("T")


def until(done: Callable[[], T], meanwhile: Callable[[], object] = lambda: None) -> T:
    """Waits until `done` gives something true, and returns that."""
    deadline = time.monotonic() + PATIENCE_S
    while not (found := done()):
        assert time.monotonic() < deadline
        meanwhile()
        time.sleep(0.02)
    return found


@contextmanager
def running(
    *command: str | Path, environment: Environment | None = None
) -> Iterator[subprocess.Popen[str]]:
    """Runs a command with no terminal, and kills it at the end if it is still running."""
    with subprocess.Popen(
        command, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def stop(process: subprocess.Popen[str], how: signal.Signals = signal.SIGINT) -> str:
    """Sends a signal, requires a clean exit in time, and returns what the process printed."""
    process.send_signal(how)
    output, _ = process.communicate(timeout=LAUNCH_GRACE_S)
    assert process.returncode == 0
    return output
