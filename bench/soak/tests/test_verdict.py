from dataclasses import replace

import pytest

from soak.darwin import DarwinError, lost_cycles
from soak.verdict import Ending, Exit, Run, Sample, Visit, judge

STEADY = Sample(0, 40_000, 900, descriptors=28, threads=33, lost_cycles=0, failures=0, goals=0)
SUBSCRIBER, BROWSER = Visit("over_ros", True, "killed"), Visit("browser", True, "left")


def hour(**fields):
    """An hour's samples. Each keyword gives a field as a function of the time."""
    fields = {"goals": lambda at: at // 5} | fields
    return [
        replace(STEADY, seconds=at, **{name: value(at) for name, value in fields.items()})
        for at in range(5, 3601, 5)
    ]


def failures(**changes):
    good = Run(hour(), [SUBSCRIBER, BROWSER], Exit(0, 2.3), Ending(1000, 0, 10**9))
    return [finding.subject for finding in judge(replace(good, **changes)) if not finding.passed]


@pytest.mark.parametrize(
    "samples",
    [
        hour(),
        hour(private_kib=lambda at: min(at, 600) * 100),
        hour(private_kib=lambda at: 100_000 if at > 3500 else 40_000),
        hour(descriptors=lambda at: 28 + at // 20 % 4),
    ],
    ids=["steady", "warming up", "a burst at the end", "visitors"],
)
def test_a_good_run_passes(samples):
    assert failures(samples=samples) == []


@pytest.mark.parametrize(
    ("changes", "subject"),
    [
        ({"samples": hour(private_kib=lambda at: 40_000 + at * 125 * 20 // 1024)}, "memory (MiB)"),
        ({"samples": hour(shared_kib=lambda at: at // 20 * 512)}, "memory (MiB)"),
        ({"samples": hour(descriptors=lambda at: 28 + at // 60)}, "descriptors"),
        ({"samples": hour(threads=lambda at: 33 + at // 60)}, "threads"),
        ({"samples": hour(lost_cycles=lambda at: int(at > 1000))}, "cycles"),
        ({"samples": hour(failures=lambda at: int(at > 1000))}, "reactions"),
        ({"samples": hour(goals=lambda at: min(at, 2000) // 50)}, "play"),
        ({"visits": [BROWSER]}, "subscribers"),
        ({"visits": [SUBSCRIBER, BROWSER, replace(BROWSER, served=False)]}, "browsers"),
        ({"exit": Exit(-11, 0.1)}, "exit"),
        ({"exit": Exit(None, 60)}, "exit"),
        ({"ending": None}, "recording"),
        ({"ending": Ending(1000, 1, 10**9)}, "recording"),
        ({"ending": Ending(0, 0, 300)}, "recording"),
    ],
)
def test_each_fault_fails_its_own_finding(changes, subject):
    assert failures(**changes) == [subject]


def test_a_short_run_proves_nothing_flat():
    assert failures(samples=hour()[:5]) == ["memory (MiB)", "descriptors", "threads"]


def test_only_the_drops_of_the_bus_cycle_are_lost_cycles():
    camera = {"name": "SimulatedCamera::expose", "drops": [{"count": 39}]}
    bus = {"name": "ServoBus::cycle", "drops": [{"count": 3}, {"count": 1}]}
    assert lost_cycles({"reactions": [camera, bus]}) == 4
    with pytest.raises(DarwinError, match="ServoBus::cycle"):
        lost_cycles({"reactions": [camera]})
