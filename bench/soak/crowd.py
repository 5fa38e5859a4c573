"""Keeps visitors coming and going. Each is a process, which prints a line once it is served."""

import random
import select
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

from soak.darwin import PATIENCE_S
from soak.verdict import Visit

STAY_S = (2.0, 15.0)
AWAY_S = (2.0, 15.0)
# How long a visitor that hangs is left so, before it is killed.
FROZEN_S = 5.0


class Crowd:
    def __init__(self, transport: str, seed: int, log: Path) -> None:
        self.visits: list[Visit] = []
        self.log = log.open("wb")
        self.closing = threading.Event()
        self.router = self.start("router") if transport == "zenoh" else None
        subscriber = f"over_{transport}"
        self.seats = [
            threading.Thread(target=self.keep_seat, args=(kind, random.Random(f"{seed}/{seat}")))
            for seat, kind in enumerate([subscriber, subscriber, "browser"])
        ]

    def __enter__(self) -> "Crowd":
        for seat in self.seats:
            seat.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.closing.set()
        for seat in self.seats:
            seat.join()
        if self.router:
            self.router.kill()
            self.router.wait()
        self.log.close()

    def start(self, kind: str, *arguments: str) -> "subprocess.Popen[bytes]":
        command = [sys.executable, "-m", f"soak.visitors.{kind}", *arguments]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=self.log)

    def keep_seat(self, kind: str, chance: random.Random) -> None:
        while not self.closing.wait(chance.uniform(*AWAY_S)):
            with self.start(kind, str(chance.getrandbits(32))) as visitor:
                served = self.is_served(visitor)
                if self.closing.is_set() and not served:
                    visitor.kill()
                    return
                self.closing.wait(chance.uniform(*STAY_S))
                parting = chance.choice(["left", "left", "killed", "frozen"])
                self.send_away(visitor, parting)
            self.visits.append(Visit(kind, served, parting))

    def is_served(self, visitor: "subprocess.Popen[bytes]") -> bool:
        assert visitor.stdout
        deadline = time.monotonic() + PATIENCE_S
        while time.monotonic() < deadline and not self.closing.is_set():
            if select.select([visitor.stdout], [], [], 1.0)[0]:
                return visitor.stdout.readline() == b"served\n"
        return False

    def send_away(self, visitor: "subprocess.Popen[bytes]", parting: str) -> None:
        if parting == "left":
            try:
                visitor.communicate(timeout=PATIENCE_S)
            except subprocess.TimeoutExpired:
                self.log.write(b"a visitor would not leave\n")
        elif parting == "frozen":
            visitor.send_signal(signal.SIGSTOP)
            self.closing.wait(FROZEN_S)
        visitor.kill()
