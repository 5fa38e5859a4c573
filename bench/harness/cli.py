"""The command line of bench/run."""

import argparse
import signal
import sys
from pathlib import Path
from types import FrameType

from . import catalogue, output, runner, tables
from .cases import CASES
from .programs import BUILDS
from .results import Results

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bench/run", description="Measures nuclear_ros beside the peers that are installed."
    )
    for option, names in (("case", list(CASES)), ("system", catalogue.SYSTEMS)):
        parser.add_argument(
            f"--{option}",
            nargs="+",
            action="extend",
            help=f"run only these, by name, prefix or shell pattern: {', '.join(names)}",
        )
    parser.add_argument(
        "--load",
        choices=("idle", "both"),
        default="both",
        help="whether to compare with every core busy too (default: %(default)s)",
    )
    parser.add_argument("--repeats", type=int, default=3, help="rounds (default: %(default)s)")
    parser.add_argument(
        "--output",
        metavar="FOLDER",
        type=Path,
        help=f"for the tables, JSON and plots (default: that of --from, or {BUILDS / 'results'})",
    )
    parser.add_argument("--json", metavar="FILE", type=Path, help="also write the figures to FILE")
    parser.add_argument(
        "--from",
        dest="saved",
        metavar="FOLDER",
        type=Path,
        help="measure nothing, and report again on the run whose output is in FOLDER",
    )
    return parser


def main(arguments: list[str] | None = None) -> int:
    """Fails if a program did. A missing peer and a missed target are results, not failures."""
    parser = _parser()
    options = parser.parse_args(arguments)
    if options.repeats < 1:
        parser.error(f"--repeats must be at least 1, found {options.repeats}")
    if options.saved and (options.case or options.system):
        parser.error("--from reports on a whole run, and takes no --case or --system")
    folder = options.output or options.saved or BUILDS / "results"
    try:
        entries = catalogue.select(options.case, options.system)
        results = Results.read(options.saved / output.SAMPLES) if options.saved else None
        # Found out now, and not after minutes of measuring.
        folder.mkdir(parents=True, exist_ok=True)
        for path in filter(None, (folder / output.SAMPLES, options.json)):
            path.open("a").close()
    except (OSError, ValueError) as error:
        parser.error(str(error))

    results = results or runner.run(entries, options.repeats, options.load == "both")

    if options.json:
        output.write_figures(results, options.json)
    output.write(results, folder)
    print(tables.summary(results))
    failures = {it.failure: it for it in results.series if it.failure}
    for cause, series in failures.items():
        print(f"{series.case} failed for {series.system}: {cause}", file=sys.stderr)
    print(f"the output is in {folder}", file=sys.stderr)
    return 1 if failures else 0


def exit_on_signals() -> None:
    """Makes a signal unwind the stack, which ends every program that is running."""

    def stop(number: int, _frame: FrameType | None) -> None:
        # A terminal and `ros2 launch` may each send one, and the second must not cut that short.
        for each in _STOP_SIGNALS:
            signal.signal(each, signal.SIG_IGN)
        sys.exit(128 + number)

    for number in _STOP_SIGNALS:
        signal.signal(number, stop)
