"""Writes a run's outcomes as Markdown and as JSON."""

import os
import platform
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from .catalogue import Unit
from .figures import Figures, ranked
from .programs import NotInstalledError
from .runner import Outcome
from .targets import TARGETS


def markdown(outcomes: Sequence[Outcome]) -> str:
    """Every variant's figures, then the targets, judged on each system's best variant."""
    figures = _table(
        ("Case", "System", "Variant", "p50", "p99", "p50, range over repeats", "Unit"),
        (row for outcome in outcomes for row in _rows(outcome)),
    )
    cases = {outcome.entry.case for outcome in outcomes}
    best = {
        (outcome.entry.case, outcome.entry.system): ranked(outcome.repeats)[0]
        for outcome in outcomes
        if outcome.problem is None
    }
    targets = _table(
        ("Comparison", "Measured", "Target", "Verdict"),
        (
            (target.claim, _number(target.value(best)), target.bound, target.verdict(best))
            for target in TARGETS
            if target.of[0] in cases
        ),
    )
    return f"{_machine()}\n\n{figures}\n\n{targets}"


def records(outcomes: Sequence[Outcome]) -> list[dict[str, object]]:
    """One record for each case and system that was measured, with its best variant's figures."""
    result = []
    for outcome in outcomes:
        if outcome.problem is None:
            case = outcome.entry.case
            variants = [_fields(figures, case.unit) for figures in ranked(outcome.repeats)]
            identity = {"case": case.name, "system": outcome.entry.system}
            result.append(identity | variants[0] | {"variants": variants})
    return result


def _fields(figures: Figures, unit: Unit) -> dict[str, object]:
    suffix = unit.name.lower()
    # Every record has the keys of a time, null in a case that measures something else.
    return {"variant": figures.variant, "p50_ns": None, "p99_ns": None} | {
        f"p50_{suffix}": figures.p50,
        f"p99_{suffix}": figures.p99,
        "samples": figures.samples,
    }


def _rows(outcome: Outcome) -> Iterator[Sequence[str]]:
    case = outcome.entry.case
    identity = (f"`{case.name}`", f"`{outcome.entry.system}`")
    if outcome.problem is not None:
        missing = isinstance(outcome.problem, NotInstalledError)
        yield (*identity, f"missing: {outcome.problem}" if missing else "failed", "", "", "", "")
        return
    for figures in ranked(outcome.repeats):
        spread = f"{_number(figures.lowest_p50)} to {_number(figures.highest_p50)}"
        percentiles = (_number(figures.p50), _number(figures.p99))
        yield (*identity, figures.variant, *percentiles, spread, case.unit.value)


def _number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _table(header: Sequence[str], body: Iterable[Sequence[str]]) -> str:
    rows = [header, *body]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def _machine() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    processor = model[1] if model else platform.machine()
    cores = len(os.sched_getaffinity(0))
    load = os.getloadavg()[0]
    return f"{processor}, {cores} cores, Linux {platform.release()}, load average {load:.1f}."
