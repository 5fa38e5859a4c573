"""A run's figures as pictures. Importing this needs matplotlib."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, FuncFormatter

from . import cases
from .cases import Case
from .catalogue import SYSTEMS
from .figures import Figures, Key, best, in_case
from .ours import FLOOR, NUCLEAR_ROS
from .results import Results

_Loads = Mapping[str, Mapping[Key, Figures]]
"""The best figures, idle and loaded, by the style of their lines."""

_STYLES = {"solid": "idle", "dashed": "100% load"}
_COLOURS = {system: f"C{place}" for place, system in enumerate(it for it in SYSTEMS if it != FLOOR)}
_BINS_IN_A_DECADE = 12
_SWEEPS = {
    "payload": ("Bytes in the message", {"From a timer to its reader": cases.PAYLOADS}),
    "fan_out": ("Readers", {"From a timer to the last reader": cases.FAN_OUTS}),
    "types": (
        "Message types",
        {"A hop of a ring of eight": cases.TYPES, "A hop of a ring through all": cases.TYPE_RINGS},
    ),
}


def draw(results: Results, folder: Path) -> None:
    """Writes each plot for which the run has figures."""
    loads = {"solid": best(results), "dashed": best(results, loaded=True)}
    figures = {"distributions": _distributions(loads)}
    figures |= {name: _sweep(loads, *sweep) for name, sweep in _SWEEPS.items()}
    for name, figure in figures.items():
        if figure is not None:
            figure.savefig(folder / f"{name}.png", dpi=110)


def _distributions(loads: _Loads) -> Figure | None:
    """After Figure 7 of the NUClear paper, with a panel for each main case."""
    shown = [case for case in cases.MAIN if in_case(case.name, loads["solid"])]
    if not shown:
        return None
    figure, panels = _panels(len(shown), height=2.8)
    for case, panel in zip(shown, panels, strict=True):
        for style, figures in loads.items():
            for system, it in in_case(case.name, figures).items():
                panel.plot(*_histogram(it.samples), linestyle=style, **_pen(system))
        means = ", means of a step" if case.pace is cases.Pace.FREE_RUNNING else ""
        panel.set(title=case.name + means, xscale="log", ylabel="% of samples", ylim=(0, None))
        panel.xaxis.set_major_formatter(FuncFormatter(_time))
        panel.tick_params(which="minor", labelbottom=False)
    _legend(figure, loads, shown)
    return figure


def _histogram(samples: Sequence[float]) -> tuple[list[float], list[float]]:
    """The middle of each logarithmic bin and its share, with an empty bin at either end."""
    bins = [math.floor(math.log10(max(sample, 1)) * _BINS_IN_A_DECADE) for sample in samples]
    span = range(min(bins) - 1, max(bins) + 2)
    middles = [10 ** ((it + 0.5) / _BINS_IN_A_DECADE) for it in span]
    return middles, [100 * bins.count(it) / len(bins) for it in span]


def _sweep(loads: _Loads, label: str, sweeps: Mapping[str, Mapping[int, Case]]) -> Figure | None:
    """The median over a case's parameter, whose values are evenly spaced."""
    shown = {
        title: sweep
        for title, sweep in sweeps.items()
        if any(in_case(case.name, loads["solid"]) for case in sweep.values())
    }
    if not shown:
        return None
    figure, panels = _panels(len(shown), height=4.5)
    for (title, sweep), panel in zip(shown.items(), panels, strict=True):
        for style, figures in loads.items():
            for system in SYSTEMS:
                found = (figures.get((case.name, system)) for case in sweep.values())
                medians = [it.p50 if it else math.nan for it in found]
                panel.plot(medians, linestyle=style, marker=".", **_pen(system))
        panel.set(title=title, xlabel=label, ylabel="Median", yscale="log")
        panel.set_xticks(range(len(sweep)), [f"{parameter:,}" for parameter in sweep])
        panel.yaxis.set_major_formatter(FuncFormatter(_time))
        panel.yaxis.set_minor_formatter(FuncFormatter(lambda *_: ""))
        low, high = (math.log10(limit) for limit in panel.get_ylim())
        panel.set_ylim(10 ** math.floor(low), 10 ** math.ceil(high))
    _legend(figure, loads, [case for sweep in shown.values() for case in sweep.values()])
    return figure


def _panels(count: int, height: float) -> tuple[Figure, list[Axes]]:
    columns = min(count, 2)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(3 + 5 * columns, height * rows + 0.8), layout="constrained")
    panels = [figure.add_subplot(rows, columns, place + 1) for place in range(count)]
    for panel in panels:
        panel.grid(alpha=0.3)
    return figure, panels


def _legend(figure: Figure, loads: _Loads, shown: Sequence[Case]) -> None:
    present = {
        it for case in shown for figures in loads.values() for it in in_case(case.name, figures)
    }
    keys = [Line2D([], [], label=it, **_pen(it)) for it in SYSTEMS if it in present]
    if loads["dashed"]:
        keys += [Line2D([], [], label=it, color="grey", linestyle=s) for s, it in _STYLES.items()]
    figure.legend(handles=keys, loc="outside lower center", ncols=5, frameon=False)


def _pen(system: str) -> dict[str, object]:
    width = 2.4 if system == NUCLEAR_ROS else 1.2
    return {"color": _COLOURS.get(system, "black"), "linewidth": width}


def _time(nanoseconds: float, _position: int) -> str:
    return str(EngFormatter(unit="s").format_data(nanoseconds / 1e9))
