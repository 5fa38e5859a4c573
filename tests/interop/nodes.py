"""The bridge's example nodes, on the transport that they were last built with."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import Popen

from program import LAUNCH_GRACE_S, running, until
from workspace import TARGET

EXAMPLES = TARGET / "debug" / "examples"


class Node:
    """A running example, and the start of each line that it has printed."""

    def __init__(self, process: Popen[str]) -> None:
        self.process = process
        self.lines: list[str] = []
        self.reader = threading.Thread(target=self._read)
        self.reader.start()

    def _read(self) -> None:
        assert self.process.stdout
        for line in self.process.stdout:
            self.lines.append(line[:200].rstrip())

    def prints(self, line: str) -> None:
        """Waits for it to print the line, from now on."""
        earlier = len(self.lines)
        until(lambda: line in self.lines[earlier:])

    def count(self, start: str) -> int:
        return sum(line.startswith(start) for line in self.lines)

    def stop(self) -> list[str]:
        self.process.terminate()
        status = self.process.wait(LAUNCH_GRACE_S)
        assert status == 0, status
        self.reader.join()
        return self.lines

    def stop_and_count(self, direction: str, topic: str) -> dict[str, int]:
        """The counts that `governor` prints of the mirror whose topic ends so, by their words."""
        [line] = [line for line in self.stop() if re.match(f"{direction} \\S*{topic}: ", line)]
        return {words: int(number) for number, words in re.findall(r" (\d+) ([a-z ]+)", line)}

    def peak_memory_mb(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024


@contextmanager
def node(example: str, *arguments: str, **variables: str) -> Iterator[Node]:
    """Runs an example with no environment but `variables`."""
    with running(EXAMPLES / example, *arguments, environment=variables) as process:
        started = Node(process)
        try:
            yield started
        finally:
            process.kill()
            started.reader.join()
