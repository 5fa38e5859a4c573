"""The command line of bench/run."""

import argparse
import json
import sys

from . import report, runner
from .catalogue import ENTRIES
from .programs import ProgramError


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bench/run", description="Measures nuclear_ros beside the peers that are installed."
    )
    for option, names in (
        ("case", [entry.case.name for entry in ENTRIES]),
        ("system", [entry.system for entry in ENTRIES]),
    ):
        parser.add_argument(
            f"--{option}",
            nargs="+",
            action="extend",
            choices=dict.fromkeys(names),
            metavar=option.upper(),
            help="run only these, of: %(choices)s",
        )
    parser.add_argument("--repeats", type=int, default=9, help="rounds (default: %(default)s)")
    parser.add_argument("--json", metavar="FILE", help="also write the figures to FILE")
    return parser


def main() -> int:
    """Fails if a program did. A missing peer and a missed target are results, not failures."""
    parser = _parser()
    options = parser.parse_args()
    entries = [
        entry
        for entry in ENTRIES
        if (options.case is None or entry.case.name in options.case)
        and (options.system is None or entry.system in options.system)
    ]
    if not entries:
        parser.error("none of these systems has any of these cases")
    if options.repeats < 1:
        parser.error(f"--repeats must be at least 1, found {options.repeats}")
    if options.json:
        try:  # Found out now, and not after minutes of measuring.
            open(options.json, "a").close()
        except OSError as error:
            parser.error(f"cannot write {options.json}: {error.strerror}")

    outcomes = runner.run(entries, options.repeats)

    print(report.markdown(outcomes))
    if options.json:
        with open(options.json, "w") as file:
            print(json.dumps(report.records(outcomes), indent=2), file=file)
    failures = [outcome for outcome in outcomes if isinstance(outcome.problem, ProgramError)]
    for failure in failures:
        entry = failure.entry
        print(f"{entry.case.name} failed for {entry.system}: {failure.problem}", file=sys.stderr)
    return 1 if failures else 0
