"""A run's figures, for other programs to read."""

from collections.abc import Sequence

from .cases import CASES, Unit
from .figures import Figures, ranked
from .results import Results

Record = dict[str, object]


def records(results: Results) -> list[Record]:
    """One record for each case and system that was measured idle, with the loaded run inside."""
    under_load = ranked(results, loaded=True)
    found = []
    for (case, system), variants in ranked(results).items():
        unit, loaded = CASES[case].unit, under_load.get((case, system))
        record: Record = {"case": case, "system": system, **_best_and_all(variants, unit)}
        found.append(record | {"loaded": _best_and_all(loaded, unit) if loaded else None})
    return found


def _best_and_all(variants: Sequence[Figures], unit: Unit) -> Record:
    each = [_fields(figures, unit) for figures in variants]
    return each[0] | {"variants": each}


def _fields(figures: Figures, unit: Unit) -> Record:
    suffix = unit.name.lower()
    # Every record has the keys of a time, null in a case that measures something else.
    return {"variant": figures.variant, "p50_ns": None, "p99_ns": None, "p999_ns": None} | {
        f"p50_{suffix}": figures.p50,
        f"p99_{suffix}": figures.p99,
        f"p999_{suffix}": figures.p999,
        "samples": len(figures.samples),
        "lost": figures.lost,
        "cpu_percent": figures.core_percent,
    }
