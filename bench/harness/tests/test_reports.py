"""The tables, the JSON and the plots, from made-up samples."""

import json
import sys

import pytest

import harness
from harness import tables
from harness.catalogue import ENTRIES
from harness.cli import main
from harness.records import records
from harness.results import Repeat, Results, Series


def series(case, system, *samples, variant="any", lost=0, **others):
    repeats = [Repeat(list(samples), lost, 12.5)] if samples else []
    return Series(case, system, variant, repeats=repeats, **others)


def cells_after(text, *all_series):
    summary = tables.summary(Results("A machine", list(all_series)))
    row = next(line for line in summary.splitlines() if text in line)
    return [cell.strip() for cell in row.split(text)[1].split("|")[1:-1]]


def test_a_speed_up_is_judged_against_the_peers_best_idle_variant():
    peer = [series("chain", "rclcpp_intra", it, variant=str(it)) for it in (3000, 600)]
    peer.append(series("chain", "rclcpp_intra", 100, loaded=True))
    for ours, expected in ((40, ["15", "≥ 15", "met"]), (50, ["12", "≥ 15", "missed"])):
        ours = series("chain", "nuclear_ros", ours)
        assert cells_after("fast as `rclcpp_intra`", ours, *peer) == expected


def test_a_spinning_worker_is_judged_against_the_floor_that_sleeps():
    ours = series("cross_thread_spin", "nuclear_ros", 500)
    floors = series("cross_thread_spin", "floor", 50), series("cross_thread", "floor", 25_000)
    assert cells_after("sleeping `floor`", ours, *floors) == ["50", "≥ 25", "met"]


def test_a_timer_and_the_robot_are_judged_by_their_tails():
    ours = series("period_error", "nuclear_ros", *[1] * 98, 300, 300)
    floor = series("period_error", "floor", *[9] * 98, 200, 200)
    assert cells_after("p99 over that of `floor`", ours, floor) == ["1.5", "≤ 1.2", "missed"]
    missed = series("robot_missed_cycles", "nuclear_ros", *[0] * 200, 1)
    assert cells_after("worst second, under load", missed)[-1] == "missed"


def test_a_ceiling_is_missed_from_above():
    for allocations, verdict in ((0, "met"), (1, "met"), (1.01, "missed")):
        ours = series("allocations", "nuclear_ros", allocations)
        assert cells_after("Allocations per hop", ours)[-1] == verdict


def test_the_winner_is_marked_even_if_it_is_a_peer_and_never_if_it_is_the_floor():
    medians = {"nuclear_ros": 30, "floor": 10, "nuclear": 20}
    found = (series("cross_thread", system, median) for system, median in medians.items())
    assert cells_after("| `cross_thread` ", *found) == ["30", "10", "**20**"]


def test_losses_and_cpu_stand_beside_a_tail_that_has_too_few_samples():
    found = cells_after("| `rclpy` | any", series("mirror_image", "rclpy", 5, 7, lost=3))
    assert found == ["5", "7", "few", "3", "12.5"]


def test_a_missing_peer_is_listed_and_its_target_is_not_met():
    run = series("chain", "nuclear_ros", 1), series("chain", "nuclear", missing="not found")
    assert cells_after("| `nuclear` ", *run) == ["`chain`", "not found"]
    assert cells_after("fast as `nuclear`", *run)[-1] == "not measured"


def test_json_has_one_record_for_the_best_idle_variant_with_the_loaded_run_inside():
    run = [
        series("chain", "nuclear", 9000, variant="two_workers"),
        series("chain", "nuclear", 7000, variant="one_worker"),
        series("chain", "nuclear", 500, variant="two_workers", loaded=True),
        series("chain", "copper", 30, failure="crashed"),
    ]
    (record,) = records(Results("", run))
    found = [record[key] for key in ("case", "system", "variant", "p50_ns", "p99_ns")]
    assert found == ["chain", "nuclear", "one_worker", 7000, 7000]
    assert [variant["p50_ns"] for variant in record["variants"]] == [7000, 9000]
    assert (record["loaded"]["variant"], record["loaded"]["p50_ns"]) == ("two_workers", 500)


@pytest.fixture
def saved(tmp_path):
    """The samples of a whole run."""
    run = [
        series(entry.case.name, entry.system, 0, 100, 2000, variant=variant, loaded=loaded)
        for entry in ENTRIES
        for variant in entry.variants
        for loaded in (False, True)
    ]
    Results("A machine", run).save(tmp_path / "samples.json")
    return tmp_path


def test_without_matplotlib_a_saved_run_still_gives_tables_and_json(saved, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "matplotlib.axes", None)
    monkeypatch.delitem(sys.modules, "harness.plots", raising=False)
    monkeypatch.delattr(harness, "plots", raising=False)
    assert main(["--from", str(saved)]) == 0
    said = capsys.readouterr()
    assert "install matplotlib" in said.err
    assert said.out == (saved / "summary.md").read_text()
    assert "not measured" not in said.out
    assert "multi_threaded" in (saved / "details.md").read_text()
    keys = [(it["case"], it["system"]) for it in json.loads((saved / "figures.json").read_text())]
    assert sorted(keys) == sorted({(entry.case.name, entry.system) for entry in ENTRIES})


def test_plots_are_drawn_and_an_earlier_runs_do_not_stay(saved):
    pytest.importorskip("matplotlib")
    main(["--from", str(saved)])
    drawn = {plot.stem for plot in saved.glob("*.png")}
    assert drawn == {"distributions", "payload", "fan_out", "types"}

    Results("A machine", [series("fan_out_8", "nuclear_ros", 1)]).save(saved / "samples.json")
    main(["--from", str(saved)])
    assert [plot.stem for plot in saved.glob("*.png")] == ["fan_out"]


@pytest.mark.parametrize("text", ["", "[]", '{"series": [{"case": "chain"}]}'])
def test_a_file_that_is_no_saved_run_is_refused_and_kept(tmp_path, capsys, text):
    (tmp_path / "samples.json").write_text(text)
    with pytest.raises(SystemExit):
        main(["--from", str(tmp_path)])
    assert "samples.json is not the samples of a run" in capsys.readouterr().err
    assert (tmp_path / "samples.json").read_text() == text
