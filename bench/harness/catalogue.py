"""Every entry, and how a run's are chosen."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from .cases import CASES
from .entry import Entry
from .ours import OURS
from .peers import PEERS

ENTRIES = [entry for name in CASES for entry in OURS + PEERS if entry.case.name == name]
SYSTEMS = list(dict.fromkeys(entry.system for entry in OURS + PEERS))


def select(cases: Sequence[str] | None, systems: Sequence[str] | None) -> list[Entry]:
    """The entries that the patterns name, where None is all. Raises `ValueError` if none."""
    case_names = _matching("case", cases, list(CASES))
    system_names = _matching("system", systems, SYSTEMS)
    chosen = [it for it in ENTRIES if it.case.name in case_names and it.system in system_names]
    if not chosen:
        raise ValueError("none of these systems has any of these cases")
    return chosen


def _matching(what: str, patterns: Iterable[str] | None, names: Sequence[str]) -> set[str]:
    """A pattern is a whole name or a shell pattern, or failing that the start of names."""
    found = set()
    for pattern in patterns or ["*"]:
        matches = [name for name in names if fnmatchcase(name, pattern)]
        matches = matches or [name for name in names if name.startswith(pattern)]
        if not matches:
            raise ValueError(f"no {what} matches '{pattern}': choose from {', '.join(names)}")
        found.update(matches)
    return found
