"""The files of a run's output folder."""

import json
import sys
from pathlib import Path

from . import tables
from .records import records
from .results import Results

SAMPLES = "samples.json"


def write(results: Results, folder: Path) -> None:
    """The samples come first, so that all else can be made again from them."""
    results.save(folder / SAMPLES)
    (folder / "summary.md").write_text(tables.summary(results) + "\n", encoding="utf-8")
    (folder / "details.md").write_text(tables.details(results) + "\n", encoding="utf-8")
    write_figures(results, folder / "figures.json")
    # An earlier run's would pass for this one's.
    for plot in ("distributions", "payload", "fan_out", "types"):
        (folder / f"{plot}.png").unlink(missing_ok=True)
    try:
        from . import plots
    except ImportError as error:
        advice = f"install matplotlib, then run bench/run --from {folder}"
        print(f"no plots were drawn ({error}): {advice}", file=sys.stderr)
    else:
        plots.draw(results, folder)


def write_figures(results: Results, path: Path) -> None:
    """The records, as JSON."""
    path.write_text(json.dumps(records(results), indent=2) + "\n")
