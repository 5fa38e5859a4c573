"""A run's figures as Markdown: a summary that shows who wins, and every variant's details."""

from collections.abc import Iterable, Mapping, Sequence

from .cases import CASES, MAIN
from .catalogue import SYSTEMS
from .figures import FEWEST_FOR_P999, Figures, Key, best, in_case, ranked
from .ours import FLOOR
from .results import Results, Series
from .targets import TARGETS

_FIGURES = ("Variant", "p50", "p99", "p99.9", "Lost", "CPU %")
_TOO_FEW = f"A p99.9 of `few` had under {FEWEST_FOR_P999:,} samples."
_LOADS = {False: "idle", True: "at 100% load"}


def summary(results: Results) -> str:
    """Each system's best variant, the targets, and whatever is missing or has failed."""
    idle, loaded = best(results), best(results, loaded=True)
    rounds = max(len(series.repeats) for series in results.series)
    medians = "Nanoseconds, for each system's best variant. The fastest is bold, the floor aside."
    tails = f"Nanoseconds, idle on the left and at 100% load on the right. {_TOO_FEW}"
    return _page(
        f"{results.machine}. Repeats: {rounds}.{_subscribers(results)}",
        _section("Medians, idle", _medians(idle), medians),
        _section("Medians at 100% load", _medians(loaded)),
        _section("Targets", _targets(results, idle), "From the idle figures."),
        _section("Tails, losses and CPU in the main cases", _tails(idle, loaded), tails),
        _section("Cases without a peer", _unrivalled(idle)),
        _section("Missing", _problems((it, it.missing) for it in results.series)),
        _section("Failed", _problems((it, it.failure) for it in results.series)),
    )


def details(results: Results) -> str:
    """A table for each case and load, with every variant of every system, the fastest first."""
    header = ("System", *_FIGURES, "p50, range over repeats", "Samples")
    by_load = {loaded: ranked(results, loaded) for loaded in _LOADS}
    sections = []
    for case in CASES.values():
        for loaded, load in _LOADS.items():
            found = [
                (system, figures)
                for system, variants in in_case(case.name, by_load[loaded]).items()
                for figures in variants
            ]
            rows = [
                (f"`{system}`", *_cells(it), _range(it), f"{len(it.samples):,}")
                for system, it in sorted(found, key=lambda pair: pair[1].p50)
            ]
            title = f"`{case.name}`, {load} ({case.unit.value})"
            sections.append(_section(title, _table(header, rows)))
    return _page(f"{results.machine}. {_TOO_FEW}", *sections)


def _medians(figures: Mapping[Key, Figures]) -> str:
    cases = {it.name: in_case(it.name, figures) for it in CASES.values() if it.compared}
    systems = [it for it in SYSTEMS if any(it in found for found in cases.values())]
    rows = []
    for case, found in cases.items():
        rivals = [it.p50 for system, it in found.items() if system != FLOOR]
        cells = {system: _number(it.p50) for system, it in found.items()}
        for system, it in found.items():
            if system != FLOOR and len(rivals) > 1 and it.p50 == min(rivals):
                cells[system] = f"**{cells[system]}**"
        if cells:
            rows.append((f"`{case}`", *(cells.get(system, "") for system in systems)))
    return _table(("Case", *(f"`{system}`" for system in systems)), rows)


def _targets(results: Results, idle: Mapping[Key, Figures]) -> str:
    asked = {series.case for series in results.series}
    rows = (
        (target.claim, _number(target.value(idle)), target.bound, target.verdict(idle))
        for target in TARGETS
        if target.subject.name in asked
    )
    return _table(("Comparison", "Measured", "Target", "Verdict"), rows)


def _tails(idle: Mapping[Key, Figures], loaded: Mapping[Key, Figures]) -> str:
    sides = [idle, loaded] if loaded else [idle]
    rows = []
    for case in MAIN:
        found = in_case(case.name, idle)
        for place, system in enumerate(sorted(found, key=lambda it: found[it].p50)):
            cells = (cell for side in sides for cell in _cells(side.get((case.name, system))))
            rows.append(("" if place else f"`{case.name}`", f"`{system}`", *cells))
    return _table(("Case", "System", *_FIGURES * len(sides)), rows)


def _unrivalled(idle: Mapping[Key, Figures]) -> str:
    rows = (
        (f"`{case}`", _number(it.p50), _number(it.p99), _range(it), CASES[case].unit.value)
        for (case, _), it in idle.items()
        if not CASES[case].compared
    )
    return _table(("Case", "p50", "p99", "p50, range over repeats", "Unit"), rows)


def _problems(problems: Iterable[tuple[Series, str | None]]) -> str:
    """A row for each system and cause, however many cases that cost."""
    cases: dict[tuple[str, str], dict[str, None]] = {}
    for series, cause in problems:
        if cause is not None:
            first_line = cause.partition("\n")[0]
            cases.setdefault((series.system, first_line), {})[f"`{series.case}`"] = None
    rows = (
        (f"`{system}`", ", ".join(names) if len(names) <= 3 else f"{len(names)} cases", cause)
        for (system, cause), names in cases.items()
    )
    return _table(("System", "Cases", "Why"), rows)


def _subscribers(results: Results) -> str:
    systems: dict[str, dict[str, None]] = {}
    for series in results.series:
        if series.subscriber and series.counts:
            systems.setdefault(series.subscriber, {})[f"`{series.system}`"] = None
    return "".join(
        f" The program `{program}` subscribed to {', '.join(names)}."
        for program, names in systems.items()
    )


def _cells(figures: Figures | None) -> Sequence[str]:
    if figures is None:
        return [""] * len(_FIGURES)
    return (
        figures.variant,
        _number(figures.p50),
        _number(figures.p99),
        _number(figures.p999) or "few",
        f"{figures.lost:,}",
        _number(figures.core_percent),
    )


def _range(figures: Figures) -> str:
    return f"{_number(figures.lowest_p50)} to {_number(figures.highest_p50)}"


def _number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _table(header: Sequence[str], body: Iterable[Sequence[str]]) -> str:
    """Empty if it would have no rows."""
    rows = [header, *body]
    if len(rows) == 1:
        return ""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def _section(title: str, table: str, note: str = "") -> str:
    return _page(f"### {title}", note, table) if table else ""


def _page(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
