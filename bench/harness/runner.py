"""Runs the programs, with their repeats interleaved."""

import math
import random
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .catalogue import Entry
from .programs import ROOT, NotInstalledError, Program, ProgramError, output_of

_TIMEOUT_S = 120


@dataclass
class Outcome:
    """What came of one entry: samples by variant and repeat, or the reason for having none."""

    entry: Entry
    repeats: dict[str, list[list[float]]] = field(default_factory=dict)
    problem: NotInstalledError | ProgramError | None = None


def run(entries: Sequence[Entry], repeats: int) -> list[Outcome]:
    """Builds everything first, so that no compiler runs beside a measurement."""
    outcomes = [Outcome(entry) for entry in entries]
    executables = _build(outcomes)

    # Each round runs everything once, in a new order: a slow minute then falls on all systems
    # alike, and none always follows the same neighbour.
    turns = [(outcome, variant) for outcome in outcomes for variant in outcome.entry.variants]
    order = random.Random(0)
    for repeat in range(repeats):
        print(f"round {repeat + 1} of {repeats}", file=sys.stderr)
        order.shuffle(turns)
        for outcome, variant in turns:
            if outcome.problem is None:
                try:
                    samples = _sample(executables[outcome.entry.program], outcome.entry, variant)
                    outcome.repeats.setdefault(variant, []).append(samples)
                except ProgramError as error:
                    outcome.problem = error
    return outcomes


def _build(outcomes: Sequence[Outcome]) -> dict[Program, Path]:
    executables = {}
    for program in dict.fromkeys(outcome.entry.program for outcome in outcomes):
        print(f"building {program.name}", file=sys.stderr)
        try:
            executables[program] = program.build()
        except (NotInstalledError, ProgramError) as error:
            for outcome in outcomes:
                if outcome.entry.program == program:
                    outcome.problem = error
    return executables


def _sample(executable: Path, entry: Entry, variant: str) -> list[float]:
    case = entry.case
    # DDS discovery is multicast: keep it from leaving the machine, and from meeting other nodes.
    confinement = [ROOT / "scripts/loopback-only"] if entry.program.uses_network else []
    plan = map(str, (case.warm_up, case.samples, case.steps))
    output = output_of(*confinement, executable, case.name, variant, *plan, timeout_s=_TIMEOUT_S)
    return parse_samples(output, case.samples)


def parse_samples(output: str, expected: int) -> list[float]:
    """Reads a program's output. One that stopped short has lost a message, and does not count."""
    try:
        samples = [float(line) for line in output.splitlines()]
    except ValueError as error:
        raise ProgramError(f"expected one number a line: {error}") from error
    if len(samples) != expected:
        raise ProgramError(f"expected {expected} samples, found {len(samples)}")
    if not all(0 <= sample < math.inf for sample in samples):
        raise ProgramError("a sample is negative or not finite")
    return samples
