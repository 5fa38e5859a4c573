"""Builds the programs, and runs them with their repeats interleaved."""

import contextlib
import functools
import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from .cases import Plan
from .entry import Entry
from .load import full_load
from .processes import Command, ProgramError
from .programs import NotInstalledError, Program
from .repeat import Contestant
from .results import Results, Series, this_machine

_Build = Callable[[Program], Command]


@dataclass(frozen=True)
class _Turn:
    series: Series
    contestant: Contestant
    plan: Plan


def run(entries: Sequence[Entry], repeats: int, with_load: bool) -> Results:
    """Builds everything first, so that no compiler runs beside a measurement."""
    machine = this_machine()
    build = _builder()
    for entry in entries:
        with contextlib.suppress(NotInstalledError, ProgramError):
            build(entry.program)
            _subscriber(entry, build)

    started_s = time.monotonic()
    _say("fitting each program's plan to its speed")
    series: list[Series] = []
    turns: list[_Turn] = []
    for entry in entries:
        loads = (False, True) if with_load and entry.case.compared else (False,)
        for variant in entry.variants:
            own = [Series(entry.case.name, entry.system, variant, loaded) for loaded in loads]
            series += own
            with _noting_problems(own):
                turns += _turns(entry, own, build)

    # Each round runs everything once, in a new order: a slow minute then falls on all systems
    # alike, and none always follows the same neighbour.
    order = random.Random(0)
    for repeat in range(repeats):
        _say(f"round {repeat + 1} of {repeats}, after {time.monotonic() - started_s:.0f} s")
        order.shuffle(turns)
        for turn in turns:
            if turn.series.failure is None:
                load = full_load() if turn.series.loaded else contextlib.nullcontext()
                with _noting_problems([turn.series]), load:
                    turn.series.repeats.append(turn.contestant.measure(turn.plan))
    _say(f"measured in {time.monotonic() - started_s:.0f} s")
    return Results(machine, series)


def _turns(entry: Entry, series: Sequence[Series], build: _Build) -> list[_Turn]:
    """The turns of one variant's series."""
    command, subscriber = build(entry.program), _subscriber(entry, build)
    for each in series:
        each.subscriber = subscriber.name if subscriber else None
    contestant = Contestant(
        entry.case,
        series[0].variant,
        command,
        entry.program.uses_network,
        build(subscriber) if subscriber else None,
    )
    plan = contestant.plan()
    return [_Turn(each, contestant, plan) for each in series]


def _subscriber(entry: Entry, build: _Build) -> Program | None:
    reasons = []
    for program in entry.subscribers:
        try:
            build(program)
        except NotInstalledError as error:
            reasons.append(str(error))
        else:
            return program
    if reasons:
        raise NotInstalledError(f"there is no subscriber: {'; '.join(reasons)}")
    return None


def _builder() -> _Build:
    """Builds each program once, and remembers a failure too."""

    @functools.cache
    def attempt(program: Program) -> Command | NotInstalledError | ProgramError:
        _say(f"building {program.name}")
        try:
            return program.build()
        except (NotInstalledError, ProgramError) as error:
            return error

    def build(program: Program) -> Command:
        if isinstance(result := attempt(program), Exception):
            raise result
        return result

    return build


@contextlib.contextmanager
def _noting_problems(series: Sequence[Series]) -> Iterator[None]:
    try:
        yield
    except NotInstalledError as error:
        for each in series:
            each.missing = str(error)
    except ProgramError as error:
        for each in series:
            each.failure = str(error)


def _say(progress: str) -> None:
    print(progress, file=sys.stderr)
