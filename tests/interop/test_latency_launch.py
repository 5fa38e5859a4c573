"""The benchmark under launch/latency.launch.py."""

import json
import os
import select
import signal
from pathlib import Path

import pytest
from launcher import launched, needs_ros2
from program import PATIENCE_S
from workspace import ROOT, TARGET

LAUNCH = ["ros2", "launch", "nuclear_ros", "latency.launch.py"]
BUILD_PATIENCE_S = 1200


def test_the_install_space_has_the_launch_file_and_knows_its_sources(installed):
    share = installed.folder / "install/nuclear_ros/share/nuclear_ros"
    assert (share / "launch/latency.launch.py").is_file()
    assert Path((share / "sources.txt").read_text().strip()).samefile(installed.checkout)


@pytest.fixture
def launch(tmp_path):
    """Launches from an install space that holds only what the launch file needs."""
    prefix = tmp_path / "install"
    packages = prefix / "share/ament_index/resource_index/packages"
    packages.mkdir(parents=True)
    (packages / "nuclear_ros").touch()
    (share := prefix / "share/nuclear_ros").mkdir()
    (share / "latency.launch.py").symlink_to(ROOT / "launch/latency.launch.py")

    def launch(*arguments, built_from=ROOT, cargo=None):
        (share / "sources.txt").write_text(f"{built_from}\n")
        environment = {**os.environ, "CARGO_TARGET_DIR": str(TARGET)}
        environment["AMENT_PREFIX_PATH"] = f"{prefix}:{os.environ['AMENT_PREFIX_PATH']}"
        if cargo:
            (prefix / "cargo").write_text(f"#!/bin/sh\n{cargo}\n")
            (prefix / "cargo").chmod(0o755)
            environment["PATH"] = f"{prefix}:{os.environ['PATH']}"
        return launched([*LAUNCH, *arguments], environment, tmp_path)

    return launch


@needs_ros2
def test_it_runs_the_chosen_cases_and_then_ends(launch, tmp_path):
    chosen = "cases:=fan_out_1 fan_out_8", "systems:=nuclear_ros", "load:=idle", "repeats:=2"
    with launch(*chosen, "output:=the figures") as run:
        assert run.process.wait(BUILD_PATIENCE_S) == 0, run.log
        assert "\n| `fan_out_8` |" in run.log
    records = json.loads((tmp_path / "the figures/figures.json").read_text())
    found = [(it["case"], it["samples"] + it["lost"]) for it in records]
    assert found == [("fan_out_1", 200), ("fan_out_8", 200)]


@needs_ros2
def test_a_failed_program_fails_the_launch(launch):
    with launch("cases:=idle", cargo="echo no compiler >&2; exit 1") as run:
        assert run.process.wait(PATIENCE_S) == 1, run.log
        assert "no compiler" in run.log


@needs_ros2
def test_sources_that_are_gone_are_named(launch, tmp_path):
    with launch(built_from=tmp_path / "gone") as run:
        assert run.process.wait(PATIENCE_S) == 1, run.log
        assert f"not in {tmp_path / 'gone'}: name a checkout with sources:=" in run.log


@needs_ros2
def test_an_interrupt_leaves_no_process(launch, tmp_path):
    os.mkfifo(alive := tmp_path / "alive")
    cargo = f"(echo building; sleep 600) > {alive}"
    with launch("cases:=idle", cargo=cargo) as run, alive.open() as held:
        assert held.readline() == "building\n"
        run.process.send_signal(signal.SIGINT)
        run.process.wait(PATIENCE_S)
        assert "escalating" not in run.log
        # The pipe ends when the last process that holds it has.
        assert select.select([held], [], [], PATIENCE_S)[0]
        assert held.read() == ""
