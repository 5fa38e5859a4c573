"""A program that serves an inspector."""

import os
import re
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep

BUILT = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parents[2] / "target")) / "debug"
DARWIN = [str(BUILT.resolve() / "darwin"), "--transport", "none"]
GREENHOUSE = [str(BUILT.resolve() / "examples" / "greenhouse")]
# In seconds. Only a test that fails waits this long.
PATIENCE = 120


@dataclass
class Program:
    process: subprocess.Popen[bytes]
    log_file: Path

    def log(self) -> str:
        return self.log_file.read_text()

    def urls(self, count: int) -> list[str]:
        """Waits until it has logged this many addresses."""
        deadline = monotonic() + PATIENCE
        while True:
            has_ended = self.process.poll() is not None
            urls = re.findall(r"look inside at (\S+/)\n", self.log())
            if len(urls) >= count:
                return urls
            assert not has_ended, self.log()
            assert monotonic() < deadline, self.log()
            sleep(0.01)

    @property
    def url(self) -> str:
        return self.urls(1)[0]

    def stop(self) -> int:
        """Interrupts it, and gives its exit status."""
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(PATIENCE)


@contextmanager
def running(*command: str) -> Iterator[Program]:
    """Starts a program away from the user's configuration, and ends it afterwards."""
    with TemporaryDirectory() as home, (Path(home) / "log").open("w") as log:
        environment = {**os.environ, "XDG_CONFIG_HOME": home}
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=log, env=environment
        ) as it:
            try:
                yield Program(it, Path(log.name))
            finally:
                it.kill()
