"""Takes one repeat: a fresh process, or two, and what it prints."""

import json
import math
import re
import sys
from dataclasses import astuple, dataclass, replace
from statistics import median

from .cases import Case, Pace, Plan
from .processes import ROOT, Command, Finished, ProgramError, run
from .results import Repeat

_TIMEOUT_S = 120
_SAMPLE_NS = 2e6
# One profile for every program over DDS, under the names that Fast DDS 2 and 3 read.
_FAST_DDS = {
    f"{name}_DEFAULT_PROFILES_FILE": str(ROOT / "bench/peers/fastdds.xml")
    for name in ("FASTRTPS", "FASTDDS")
}


@dataclass(frozen=True)
class Contestant:
    """One variant of a built program, in one case."""

    case: Case
    variant: str
    command: Command
    uses_network: bool = False
    subscriber: Command | None = None

    def plan(self) -> Plan:
        """The case's plan. A free-running one is fitted to this program, by a short trial.

        Hops differ ten-thousandfold between systems. With samples of about the same length, each
        is as likely to meet an interrupt, and a slow system does not hold up the run.
        """
        plan = self.case.plan
        if self.case.pace is not Pace.FREE_RUNNING:
            return plan
        step_ns = median(self.measure(replace(plan, warm_up=4, samples=5)).samples)
        steps = _SAMPLE_NS / max(step_ns, 1) / self.case.rings
        # A power of two, and so whole laps of a ring of eight.
        return replace(plan, steps=2 ** max(3, round(math.log2(steps))))

    def measure(self, plan: Plan) -> Repeat:
        """Raises `ProgramError` unless the program accounts for every sample."""
        finished = self._run([str(number) for number in astuple(plan)])
        samples, lost = parse(finished.output, plan.samples, self.case.pace is Pace.PACED)
        return Repeat(samples, lost, finished.core_percent)

    def _run(self, plan: list[str]) -> Finished:
        # DDS discovery is multicast: keep it on this machine, and away from other nodes.
        confined = [ROOT / "scripts/loopback-only"] if self.uses_network else []
        command = [*self.command, self.case.name, self.variant, *plan]
        if self.subscriber is None:
            return run([*confined, *command], _TIMEOUT_S, _FAST_DDS)
        subscriber = [*self.subscriber, self.case.name, "subscriber", *plan]
        both = json.dumps([command, subscriber], default=str)
        launcher = [sys.executable, "-m", "bench.harness.pair", both]
        pair = run([*confined, *launcher], _TIMEOUT_S, _FAST_DDS)
        return Finished(**json.loads(pair.output))


def parse(output: str, expected: int, may_lose: bool) -> tuple[list[float], int]:
    """A program's samples, and how many it says were lost."""
    lines = output.splitlines()
    lost = 0
    if lines and (said := re.fullmatch(r"lost (\d+)", lines[-1])):
        lost = int(said[1])
        lines.pop()
    try:
        samples = [float(line) for line in lines]
    except ValueError as error:
        raise ProgramError(f"expected one number a line: {error}") from error
    if lost and not may_lose:
        raise ProgramError(f"{lost} lost, in a case that waits for each message")
    if len(samples) + lost != expected:
        raise ProgramError(f"expected {expected} samples, found {len(samples)} and {lost} lost")
    if not samples:
        raise ProgramError("every message was lost")
    if not all(0 <= sample < math.inf for sample in samples):
        raise ProgramError("a sample is negative or not finite")
    return samples, lost
