from harness import report
from harness.catalogue import ENTRIES
from harness.programs import NotInstalledError, ProgramError
from harness.runner import Outcome


def outcome(case, system, problem=None, **medians):
    entry = next(e for e in ENTRIES if (e.case.name, e.system) == (case, system))
    return Outcome(entry, {variant: [[median]] for variant, median in medians.items()}, problem)


def cells_after(text, outcomes):
    row = next(line for line in report.markdown(outcomes).splitlines() if text in line)
    return [cell.strip() for cell in row.split(text)[1].split("|")[1:-1]]


def test_a_speed_up_is_judged_against_the_peers_best_variant():
    peer = outcome("chain", "rclcpp_intra", single_threaded=3000, events=650)
    for ours, expected in ((65, ["10", "≥ 10", "met"]), (100, ["6.5", "≥ 10", "missed"])):
        outcomes = [outcome("chain", "nuclear_ros", two_workers=ours), peer]
        assert cells_after("fast as `rclcpp_intra`", outcomes) == expected


def test_a_ceiling_is_missed_from_above():
    for allocations, verdict in ((0, "met"), (1, "met"), (1.01, "missed")):
        outcomes = [outcome("allocations", "nuclear_ros", two_workers=allocations)]
        assert cells_after("Allocations per hop", outcomes)[-1] == verdict


def test_a_missing_peer_is_listed_and_its_target_is_not_met():
    outcomes = [
        outcome("chain", "nuclear_ros", two_workers=1),
        outcome("chain", "nuclear", NotInstalledError("not found")),
    ]
    assert cells_after("| `nuclear` ", outcomes)[0] == "missing: not found"
    assert cells_after("fast as `nuclear`", outcomes)[-1] == "not measured"


def test_json_has_the_best_variant_of_what_ran_to_the_end():
    (record,) = report.records(
        [
            outcome("chain", "nuclear", two_workers=9000, one_worker=7000),
            outcome("chain", "copper", ProgramError("crashed"), logging_off=30),
        ]
    )
    found = [record[key] for key in ("case", "system", "variant", "p50_ns", "p99_ns")]
    assert found == ["chain", "nuclear", "one_worker", 7000, 7000]
    assert [variant["p50_ns"] for variant in record["variants"]] == [7000, 9000]


def test_the_robot_is_judged_by_its_tail():
    reaction, missed = (
        outcome(f"robot_{it}", "nuclear_ros") for it in ("reaction", "missed_cycles")
    )
    reaction.repeats["one_core"] = [[100_000] * 98 + [400_000] * 2]
    missed.repeats["one_core"] = [[0] * 200 + [1]]
    assert cells_after("under load, ns", [reaction]) == ["400,000", "≤ 300000", "missed"]
    assert cells_after("worst second, under load", [missed])[-1] == "missed"
