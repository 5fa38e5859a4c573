"""The command line, and the course of a soak."""

import argparse
import csv
import dataclasses
import signal
import sys
import tempfile
import time
from pathlib import Path

from soak import recording, verdict
from soak.crowd import Crowd
from soak.darwin import Darwin, DarwinError
from soak.verdict import Run, Sample

SAMPLE_PERIOD_S = 5.0


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/soak/run", description="See docs/robustness.md.")
    parser.add_argument("darwin", type=Path, help="the program")
    parser.add_argument("seconds", type=float, nargs="?", default=3600, help="default: an hour")
    parser.add_argument("--transport", choices=["zenoh", "ros"], default="zenoh")
    parser.add_argument("--output", type=Path, default=Path("target/soak"), help="a folder")
    parser.add_argument("--seed", type=int, default=0, help="of the game and of the visitors")
    return parser.parse_args()


def watch(darwin: Darwin, seconds: float, table: Path) -> list[Sample]:
    samples: list[Sample] = []
    with table.open("w", newline="", buffering=1) as file:
        rows = csv.writer(file)
        rows.writerow(field.name for field in dataclasses.fields(Sample))
        while not samples or samples[-1].seconds < seconds:
            time.sleep(SAMPLE_PERIOD_S)
            samples.append(darwin.sample())
            rows.writerow(dataclasses.astuple(samples[-1]))
            recording.discard_so_far(darwin.recording)
    return samples


def soak(arguments: argparse.Namespace, file: Path) -> Run:
    output, transport, seed = arguments.output, arguments.transport, arguments.seed
    with (
        Darwin(arguments.darwin, transport, seed, file, output / "darwin.log") as darwin,
        Crowd(transport, seed, output / "visitors.log") as crowd,
    ):
        samples = watch(darwin, arguments.seconds, output / "samples.csv")
        exit_ = darwin.interrupt()
    return Run(samples, crowd.visits, exit_, recording.read_ending(file))


def main() -> int:
    arguments = parse_arguments()
    arguments.output.mkdir(parents=True, exist_ok=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory(dir=arguments.output) as folder:
        try:
            run = soak(arguments, Path(folder) / "game.mcap")
        except DarwinError as error:
            print(f"FAILED: {error}: see {arguments.output / 'darwin.log'}")
            return 1
    findings = verdict.judge(run)
    print(*findings, sep="\n")
    return 0 if all(finding.passed for finding in findings) else 1


if __name__ == "__main__":
    sys.exit(main())
