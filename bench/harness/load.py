"""Keeps every core busy."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Iterator

from .processes import ProgramError, started

# It ends by itself if the harness is killed.
_BUSY = """
import os, sys
core, parent = map(int, sys.argv[1:])
os.sched_setaffinity(0, [core])
print(flush=True)
while os.getppid() == parent:
    for _ in range(1_000_000):
        pass
"""


@contextlib.contextmanager
def full_load() -> Iterator[list["subprocess.Popen[bytes]"]]:
    """One process of ordinary priority on each core, which never sleeps."""
    with contextlib.ExitStack() as stack:
        processes = []
        for core in os.sched_getaffinity(0):
            reader, writer = os.pipe()
            with open(reader) as ready:
                with open(writer, "w") as says_ready:
                    command = [sys.executable, "-Ic", _BUSY, str(core), str(os.getpid())]
                    processes.append(stack.enter_context(started(command, stdout=says_ready)))
                if not ready.readline():
                    raise ProgramError(f"cannot load core {core}")
        yield processes
