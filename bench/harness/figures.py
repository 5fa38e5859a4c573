"""Turns samples into the figures that are reported."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

Repeats = Sequence[Sequence[float]]


def percentile(samples: Sequence[float], percent: float) -> float:
    """The nearest-rank percentile, which is always a value that was measured."""
    rank = math.ceil(len(samples) * percent / 100)
    return sorted(samples)[max(rank, 1) - 1]


@dataclass(frozen=True)
class Figures:
    """One variant's percentiles over all its repeats, and how far the repeats disagreed."""

    variant: str
    p50: float
    p99: float
    worst: float
    lowest_p50: float
    highest_p50: float
    samples: int


def summarise(variant: str, repeats: Repeats) -> Figures:
    """Pools the samples of all repeats."""
    pooled = [sample for repeat in repeats for sample in repeat]
    medians = [percentile(repeat, 50) for repeat in repeats]
    return Figures(
        variant=variant,
        p50=percentile(pooled, 50),
        p99=percentile(pooled, 99),
        worst=max(pooled),
        lowest_p50=min(medians),
        highest_p50=max(medians),
        samples=len(pooled),
    )


def ranked(variants: Mapping[str, Repeats]) -> list[Figures]:
    """Each variant's figures, the lowest median first."""
    figures = (summarise(variant, repeats) for variant, repeats in variants.items())
    return sorted(figures, key=lambda each: each.p50)
