"""Turns samples into the figures that are reported."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import TypeVar

from .results import Results, Series

_T = TypeVar("_T")

FEWEST_FOR_P999 = 1000
"""With fewer samples, the 99.9th percentile would only be the worst."""


def percentile(samples: Sequence[float], percent: float) -> float:
    """The nearest-rank percentile, which is always a value that was measured."""
    # Rounding first, because 99.9% of 3,000 is a hair over 2,997 in floating point.
    rank = math.ceil(round(len(samples) * percent / 100, 6))
    return sorted(samples)[max(rank, 1) - 1]


@dataclass(frozen=True)
class Figures:
    """One variant's percentiles over all its repeats, and how far the repeats disagreed."""

    variant: str
    samples: list[float]
    p50: float
    p99: float
    p999: float | None
    worst: float
    lowest_p50: float
    highest_p50: float
    lost: int
    core_percent: float


def summarise(series: Series) -> Figures:
    """Pools the samples of all repeats."""
    pooled = sorted(sample for repeat in series.repeats for sample in repeat.samples)
    medians = [percentile(repeat.samples, 50) for repeat in series.repeats]
    return Figures(
        variant=series.variant,
        samples=pooled,
        p50=percentile(pooled, 50),
        p99=percentile(pooled, 99),
        p999=percentile(pooled, 99.9) if len(pooled) >= FEWEST_FOR_P999 else None,
        worst=pooled[-1],
        lowest_p50=min(medians),
        highest_p50=max(medians),
        lost=sum(repeat.lost for repeat in series.repeats),
        core_percent=median(repeat.core_percent for repeat in series.repeats),
    )


Key = tuple[str, str]
"""The names of a case and a system."""


def ranked(results: Results, loaded: bool = False) -> dict[Key, list[Figures]]:
    """The figures of each system's variants under one load, the lowest median first."""
    found: dict[Key, list[Figures]] = {}
    for series in results.series:
        if series.counts and series.loaded == loaded:
            found.setdefault((series.case, series.system), []).append(summarise(series))
    return {key: sorted(variants, key=lambda it: it.p50) for key, variants in found.items()}


def best(results: Results, loaded: bool = False) -> dict[Key, Figures]:
    """The figures of each system's best variant under one load."""
    return {key: variants[0] for key, variants in ranked(results, loaded).items()}


def in_case(case: str, found: Mapping[Key, _T]) -> dict[str, _T]:
    """What each system has in one case."""
    return {system: it for (name, system), it in found.items() if name == case}
