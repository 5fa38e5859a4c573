"""Which program runs a case for a system."""

from collections.abc import Iterable
from dataclasses import dataclass

from .cases import Case
from .programs import Program


@dataclass(frozen=True)
class Entry:
    """One system's entry in one case. Of its variants, the best counts."""

    case: Case
    system: str
    program: Program
    variants: tuple[str, ...]
    subscribers: tuple[Program, ...] = ()
    """In a case of two processes, the first of these that is installed is the other."""


def entries(
    system: str,
    program: Program,
    variants: Iterable[str],
    cases: Iterable[Case],
    subscribers: tuple[Program, ...] = (),
) -> list[Entry]:
    """The same entry in several cases."""
    names = tuple(variants)
    return [Entry(case, system, program, names, subscribers) for case in cases]
