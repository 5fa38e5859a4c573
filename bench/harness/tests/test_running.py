"""Choosing and running programs, with shell scripts in their place."""

import os
import select
from dataclasses import dataclass
from pathlib import Path

import pytest

from harness import processes, runner
from harness.cases import CHAIN, Case, Pace, Plan
from harness.catalogue import select as select_entries
from harness.entry import Entry
from harness.load import full_load
from harness.processes import ProgramError
from harness.programs import NotInstalledError
from harness.repeat import Contestant, parse

PACED = Case("mirror_small", Pace.PACED, Plan(1, 2, 1000))


@dataclass(frozen=True)
class Script:
    """Its arguments are CASE VARIANT WARM_UP SAMPLES STEPS. With no text, it is not installed."""

    text: str = ""
    name: str = "script"
    uses_network = False

    def build(self):
        if not self.text:
            raise NotInstalledError(f"no {self.name}")
        return ["sh", "-c", self.text, self.name]


def has_ended(pid):
    try:
        with open(os.pidfd_open(pid), "rb") as end:
            return bool(select.select([end], [], [], 10)[0])
    except ProcessLookupError:
        return True


def test_a_case_is_chosen_by_name_before_prefix_or_by_pattern():
    def chosen(pattern):
        return {entry.case.name for entry in select_entries([pattern], ["nuclear_ros"])}

    assert chosen("chain") == {"chain"}
    assert chosen("fan_out") == {"fan_out_1", "fan_out_8", "fan_out_64"}
    assert chosen("types*_10") == {"types_10", "types_ring_10"}
    with pytest.raises(ValueError, match="no case matches 'chian'"):
        chosen("chian")


def test_only_whole_and_sane_output_counts():
    assert parse("1.5\n2e3\n", 2, may_lose=False) == ([1.5, 2000], 0)
    assert parse("1.5\nlost 1\n", 2, may_lose=True) == ([1.5], 1)
    short_or_long = ("", "1\n", "1\n2\n3\n", "1\nlost 0\n", "1\n2\nlost 1\n", "lost 2\n")
    for output in (*short_or_long, "1\nwarning\n", "1\nNaN\n", "1\ninf\n", "1\n-1\n"):
        with pytest.raises(ProgramError):
            parse(output, 2, may_lose=True)
    with pytest.raises(ProgramError):
        parse("1\nlost 1\n", 2, may_lose=False)


@pytest.mark.parametrize(("step_ns", "steps"), [(30, 65_536), (4000, 512), (5e6, 8)])
def test_a_slower_program_gets_fewer_steps_in_a_sample(step_ns, steps):
    program = Script(f"yes {step_ns} | head -n $4")
    assert Contestant(CHAIN, "any", program.build()).plan().steps == steps


def test_a_failed_variant_and_a_missing_peer_cost_nobody_else_their_results():
    flaky = Script('[ "$2" = good ] || { echo broken >&2; exit 3; }; echo 5; echo lost 1')
    entries = [
        Entry(PACED, "absent", Script(), ("any",)),
        Entry(PACED, "flaky", flaky, ("bad", "good")),
    ]
    absent, bad, good = runner.run(entries, repeats=2, with_load=False).series
    assert (absent.missing, absent.failure) == ("no script", None)
    assert "status 3\nbroken" in bad.failure
    assert [(repeat.samples, repeat.lost) for repeat in good.repeats] == [([5], 1)] * 2


def test_each_round_runs_every_variant_once_idle_and_once_loaded(tmp_path):
    # The load's processes are the program's siblings.
    siblings = '$(grep -l "^PPid:.$PPID$" /proc/[0-9]*/status 2>/dev/null | wc -l)'
    program = Script(f"echo $2 >> {tmp_path}/order; echo {siblings}; echo lost 1")
    results = runner.run([Entry(PACED, "any", program, ("a", "b"))], repeats=2, with_load=True)
    order = (tmp_path / "order").read_text().split()
    assert sorted(order[:4]) == sorted(order[4:]) == ["a", "a", "b", "b"]
    for series in results.series:
        expected = 1 + series.loaded * len(os.sched_getaffinity(0))
        assert [repeat.samples for repeat in series.repeats] == [[expected]] * 2


def test_two_processes_run_at_once_and_the_first_installed_subscriber_reports(tmp_path):
    os.mkfifo(topic := tmp_path / "topic")
    publisher = Script(f"echo $5 > {topic}")
    subscriber = Script(f'[ "$2" = subscriber ] && cat {topic} && echo lost 1', "second")
    entry = Entry(PACED, "any", publisher, ("any",), (Script(name="first"), subscriber))
    (series,) = runner.run([entry], repeats=1, with_load=False).series
    assert (series.subscriber, series.repeats[0].samples) == ("second", [1000])


def test_a_failed_publisher_takes_its_subscriber_with_it(tmp_path):
    os.mkfifo(ready := tmp_path / "ready")
    publisher = Script(f"cat {ready} > {tmp_path}/pid; exit 4")
    subscriber = Script(f"echo $$ > {ready}; exec sleep 60")
    entry = Entry(PACED, "any", publisher, ("any",), (subscriber,))
    (series,) = runner.run([entry], repeats=1, with_load=False).series
    assert "the publisher ended with status 4" in series.failure
    assert has_ended(int((tmp_path / "pid").read_text()))


def test_a_program_that_hangs_is_ended():
    with pytest.raises(ProgramError, match="did not finish"):
        processes.run(["sleep", "60"], timeout_s=0.01)


def test_the_load_has_a_process_on_each_core_and_ends():
    with full_load() as busy:
        cores = [core for process in busy for core in os.sched_getaffinity(process.pid)]
        assert sorted(cores) == sorted(os.sched_getaffinity(0))
    assert not any(Path(f"/proc/{process.pid}").exists() for process in busy)
