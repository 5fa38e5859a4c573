"""What a soak measured, and whether that is good enough."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

WARM_UP_SHARE = 0.25
FEWEST_SAMPLES = 12
# Well above what visitors do to a median, and below 20 bytes for each control cycle of an hour.
MOST_GROWTH_MIB = 4.0
# What the visitors of one moment may hold. An hour has hundreds, so a leak for each one shows.
MOST_GROWTH_OF_COUNTS = 4


@dataclass(frozen=True)
class Sample:
    seconds: float
    # Resident, without the pages of files, which the kernel takes and gives as it likes.
    private_kib: int
    shared_kib: int
    descriptors: int
    threads: int
    # These are totals since the start.
    lost_cycles: int
    failures: int
    goals: int


@dataclass(frozen=True)
class Visit:
    kind: str
    served: bool
    parting: str


@dataclass(frozen=True)
class Exit:
    # None if the process did not end.
    status: int | None
    seconds: float


@dataclass(frozen=True)
class Ending:
    messages: int
    lost: int
    size: int


@dataclass(frozen=True)
class Run:
    samples: list[Sample]
    visits: list[Visit]
    exit: Exit
    ending: Ending | None


@dataclass(frozen=True)
class Finding:
    subject: str
    passed: bool
    figures: str

    def __str__(self) -> str:
        return f"{'ok' if self.passed else 'FAILED':8}{self.subject:16}{self.figures}"


def judge(run: Run) -> list[Finding]:
    samples, last = run.samples, run.samples[-1]
    return [
        flat("memory (MiB)", samples, resident_mib, MOST_GROWTH_MIB),
        flat("descriptors", samples, lambda sample: sample.descriptors, MOST_GROWTH_OF_COUNTS),
        flat("threads", samples, lambda sample: sample.threads, MOST_GROWTH_OF_COUNTS),
        Finding("cycles", last.lost_cycles == 0, f"{last.lost_cycles} lost in {last.seconds} s"),
        Finding("reactions", last.failures == 0, f"{last.failures} failed"),
        still_playing(samples),
        served("subscribers", [visit for visit in run.visits if visit.kind != "browser"]),
        served("browsers", [visit for visit in run.visits if visit.kind == "browser"]),
        ended(run.exit),
        closed(run.ending),
    ]


def resident_mib(sample: Sample) -> float:
    return (sample.private_kib + sample.shared_kib) / 1024


def flat(
    subject: str, samples: list[Sample], measure: Callable[[Sample], float], most: float
) -> Finding:
    """Compares the medians of the first and the last third of what follows the warm-up."""
    if len(samples) < FEWEST_SAMPLES:
        return Finding(subject, False, "the run was too short to tell")
    values = [measure(sample) for sample in samples]
    warm = values[round(len(values) * WARM_UP_SHARE) :]
    third = len(warm) // 3
    early, late = median(warm[:third]), median(warm[-third:])
    figures = f"{early:.1f} early, {late:.1f} late, {max(values):.1f} at most"
    return Finding(subject, late - early <= most, figures)


def still_playing(samples: list[Sample]) -> Finding:
    """A robot that lies still would hold up all too well."""
    goals = samples[-1].goals
    late = goals - samples[len(samples) * 3 // 4 - 1].goals
    return Finding("play", late > 0, f"{goals} goals, {late} of them in the last quarter")


def served(subject: str, visits: list[Visit]) -> Finding:
    count = sum(visit.served for visit in visits)
    partings = Counter(visit.parting for visit in visits)
    how = "".join(f", {times} {parting}" for parting, times in sorted(partings.items()))
    return Finding(subject, 0 < count == len(visits), f"{count} of {len(visits)} served{how}")


def ended(exit_: Exit) -> Finding:
    how = "still running" if exit_.status is None else f"status {exit_.status}"
    return Finding("exit", exit_.status == 0, f"{how}, {exit_.seconds:.1f} s after SIGINT")


def closed(ending: Ending | None) -> Finding:
    if ending is None:
        return Finding("recording", False, "not closed")
    figures = f"closed, {ending.messages} messages, {ending.lost} lost, {ending.size / 1e9:.1f} GB"
    return Finding("recording", ending.messages > 0 and ending.lost == 0, figures)
