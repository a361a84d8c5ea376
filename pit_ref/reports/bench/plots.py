"""Plots of runs. They need no display and leave pyplot's state alone."""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from pit_ref.experiments.aggregates import cells_of
from pit_ref.experiments.cells import FINISHED, TIME_LIMIT
from pit_ref.experiments.growth import FAMILIES
from pit_ref.experiments.methods import METHODS
from pit_ref.reports.bench.measure_tables import is_measured
from pit_ref.reports.bench.verdict_tables import setting
from pit_ref.wording import shown

# A full grid shows these, and the user's own. The others would hide behind their near twins.
PROMINENT = {
    "pc": "#555555",
    "pit": "#0072b2",
    "bpit": "#009e73",
    "defaults": "#d55e00",
    "hill-climbing": "#cc79a7",
    "score-search": "#e69f00",
    "andrey-ges": "#6a3d9a",
}
OTHER_COLOURS = ("#56b4e9", "#8c564b", "#bcbd22", "#e31a1c", "#000000")
# Curves often coincide, so their markers must show through one another.
CURVE_STYLES: dict[str, dict[str, Any]] = {
    "pc": {"marker": "s", "ms": 8, "mfc": "white"},
    "pit": {"marker": "."},
}
MARKERS = {FINISHED: "o", TIME_LIMIT: ">"}


def plots(runs: pd.DataFrame) -> Iterator[tuple[str, Figure]]:
    """Each plot that these runs allow, with its name."""
    growth, runs = runs[runs.source == "growth"], runs[runs.source != "growth"]
    if len(METHODS.keys() & set(runs.method)) > len(PROMINENT):
        runs = runs[runs.method.isin(PROMINENT) | ~runs.method.isin(METHODS)]
    others = [method for method in runs.method.unique() if method not in PROMINENT]
    colours = PROMINENT | dict(zip(others, cycle(OTHER_COLOURS)))
    sample = ["network", "rows", "seed"]
    pc = runs[runs.method == "pc"][[*sample, "tests"]].rename(columns={"tests": "by_pc"})
    shares = runs[runs.method != "pc"].merge(pc, on=sample)
    shares["share"] = shares.tests / shares.by_pc
    sampled = runs[runs.source == "data"]
    for name, some, measure, title, scale in (
        ("time", runs, "seconds", "Seconds", "log"),
        ("tests", shares, "share", "Tests as a multiple of PC's, where both finished", "log"),
        ("sizes", runs, "largest_size", "Size of the largest conditioning set", "linear"),
        ("accuracy", sampled, "shd_percent", "Missing and extra edges, % of true edges", "linear"),
        ("marks", sampled, "wrong_marks", "Wrong marks of the PAG", "linear"),
    ):
        if not is_measured(some, measure):
            continue
        cells = cells_of(some, measure).dropna(subset="mean")
        if len(cells := cells[cells.status.isin(MARKERS)]):
            yield name, _dots(cells, title, scale, list(runs.network.unique()), colours)
    if len(growth):
        yield "growth", _growth(growth[growth.status == FINISHED], colours)


def _dots(
    cells: pd.DataFrame, title: str, scale: str, networks: list[str], colours: dict[str, str]
) -> Figure:
    """A panel for each sample size and a band for each network: means, with their ranges."""
    methods = [method for method in colours if method in set(cells.method)]
    panels = cells.groupby("rows", sort=False)
    size = max(8, 1.5 + 2.6 * panels.ngroups), 1.8 + 0.42 * len(networks)
    figure = Figure(size, layout="constrained")
    axes = figure.subplots(1, panels.ngroups, sharex=True, sharey=True, squeeze=False)[0]
    for ax, (rows, panel) in zip(axes, panels, strict=True):
        for (method, status), dots in panel.groupby(["method", "status"]):
            offset = 0.8 * ((methods.index(method) + 0.5) / len(methods) - 0.5)
            y = dots.network.map(networks.index) + offset
            ax.hlines(y, dots["min"], dots["max"], color=colours[method], linewidth=1)
            ax.plot(dots["mean"], y, MARKERS[status], color=colours[method], markersize=4)
        ax.set(title=setting(rows), xscale=scale)
        _dress(ax, networks)
    axes[0].set_yticks(range(len(networks)), map(shown, networks), parse_math=False)
    if scale == "log":
        _plain_ticks(axes[0])
    keys = [
        Line2D([], [], marker="o", color=colours[method], label=_label(method))
        for method in methods
    ]
    if (cells.status == TIME_LIMIT).any():
        keys.append(Line2D([], [], marker=">", color="black", linestyle="", label="time limit"))
    figure.legend(handles=keys, loc="outside lower center", ncols=min(len(keys), 7), frameon=False)
    figure.suptitle(f"{title} (mean and range; less is better)")
    return figure


def _dress(ax: Any, networks: list[str]) -> None:
    for row in range(0, len(networks), 2):
        ax.axhspan(row - 0.5, row + 0.5, color="#f2f2f2", zorder=0)
    ax.set_ylim(len(networks) - 0.5, -0.5)
    ax.grid(axis="x", color="#d8d8d8")
    ax.tick_params(axis="y", length=0)
    ax.spines[["top", "right", "left"]].set_visible(False)


def _plain_ticks(ax: Any) -> None:
    decades = np.log10(ax.get_xlim()[1] / ax.get_xlim()[0])
    steps = (1, 2, 5) if decades < 1.8 else (1,)
    ax.xaxis.set_major_locator(LogLocator(subs=steps, numticks=5))
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    ax.xaxis.set_minor_formatter(NullFormatter())


def _label(method: str) -> str:
    """As plain text: a legend reads `$` as TeX, and leaves out a name that starts with `_`."""
    return " " + shown(method).replace("$", r"\$")


def _growth(runs: pd.DataFrame, colours: dict[str, str]) -> Figure:
    figure = Figure((12, 3.6), layout="constrained")
    axes = figure.subplots(1, len(FAMILIES), sharey=True)
    for ax, (name, family) in zip(axes, FAMILIES.items(), strict=True):
        for method, curve in runs[runs.network == name].groupby("method"):
            bound = family.bounds.get(method)
            label = _label(method) + (f"; Table 1: ${bound}$" if bound else "")
            style = CURVE_STYLES.get(method, {"marker": "x", "ms": 7, "linestyle": "--"})
            ax.loglog(curve.nodes, curve.tests, color=colours[method], label=label, **style)
            ax.legend(frameon=False, loc="upper left")
        ax.set(title=name, xlabel="nodes, N")
        ax.set_xticks(family.sizes, map(str, family.sizes))
        ax.set_xticks([], minor=True)
        ax.grid(color="#e4e4e4")
    axes[0].set_ylabel("tests")
    figure.suptitle("Tests under the oracle, on logarithmic axes: a power of N is a straight line")
    return figure
