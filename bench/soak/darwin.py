"""The process under test, and what it and the kernel say about it."""

import json
import os
import signal
import subprocess
import time
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from soak.verdict import Exit, Sample

INSPECTOR_PORT = 8642
PATIENCE_S = 60.0
CONTROL_CYCLE = "ServoBus::cycle"


class DarwinError(Exception):
    """It did not start, ended early or hangs."""


def ask_inspector(path: str) -> Any:  # noqa: ANN401
    connection = HTTPConnection("127.0.0.1", INSPECTOR_PORT, timeout=PATIENCE_S)
    try:
        connection.request("GET", f"/api/{path}")
        return json.load(connection.getresponse())
    finally:
        connection.close()


def lost_cycles(statistics: dict[str, Any]) -> int:
    """The bus's cycles that were due and did not run, for whichever reason."""
    for reaction in statistics["reactions"]:
        if reaction["name"] == CONTROL_CYCLE:
            return sum(drop["count"] for drop in reaction["drops"])
    raise DarwinError(f"the inspector knows no reaction {CONTROL_CYCLE}")


class Darwin:
    def __init__(
        self, program: Path, transport: str, seed: int, recording: Path, log: Path
    ) -> None:
        self.recording, self.log = recording, log
        self.started = time.monotonic()
        command = [
            *(str(program.absolute()), "soccer", "--transport", transport, "--seed", str(seed)),
            *("--record", str(recording), "--inspector", str(INSPECTOR_PORT)),
        ]
        with log.open("wb") as file:
            try:
                self.process = subprocess.Popen(command, stdout=file, stderr=file)
            except OSError as error:
                raise DarwinError(f"cannot run {program}: {error.strerror}") from error

    def __enter__(self) -> "Darwin":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def sample(self) -> Sample:
        statistics = self.statistics()
        folder = Path(f"/proc/{self.process.pid}")
        lines = (folder / "status").read_text().splitlines()
        status = {key: value.split() for key, value in (line.split(":", 1) for line in lines)}
        if "RssAnon" not in status:
            raise DarwinError("darwin ended by itself")
        return Sample(
            seconds=round(time.monotonic() - self.started, 1),
            private_kib=int(status["RssAnon"][0]),
            shared_kib=int(status["RssShmem"][0]),
            descriptors=len(os.listdir(folder / "fd")),
            threads=int(status["Threads"][0]),
            lost_cycles=lost_cycles(statistics),
            failures=sum(reaction["failures"] for reaction in statistics["reactions"]),
            goals=self.log.read_bytes().count(b" GOAL!"),
        )

    def statistics(self) -> Any:  # noqa: ANN401
        while self.process.poll() is None:
            try:
                return ask_inspector("statistics")
            except OSError as error:
                is_starting = time.monotonic() - self.started < PATIENCE_S
                if not is_starting and self.process.poll() is None:
                    raise DarwinError(f"the inspector does not answer ({error})") from error
                time.sleep(0.5)
        raise DarwinError(f"darwin ended by itself, with status {self.process.returncode}")

    def interrupt(self) -> Exit:
        began = time.monotonic()
        self.process.send_signal(signal.SIGINT)
        try:
            status = self.process.wait(PATIENCE_S)
        except subprocess.TimeoutExpired:
            status = None
        return Exit(status, time.monotonic() - began)
