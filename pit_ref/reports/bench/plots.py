"""Plots of runs. They need no display and leave pyplot's state alone."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from pit_ref.experiments.cells import FINISHED, TIME_LIMIT
from pit_ref.experiments.growth import FAMILIES
from pit_ref.experiments.methods import METHODS
from pit_ref.experiments.summary import whole_cells
from pit_ref.reports.bench.claims import setting
from pit_ref.reports.names import shown

# A full grid shows these. The others would hide behind their near twins.
PROMINENT = {
    "pc": "#555555",
    "pit": "#0072b2",
    "bpit": "#009e73",
    "defaults": "#d55e00",
    "hill-climbing": "#cc79a7",
}
COLOURS = {method: f"C{i}" for i, method in enumerate(METHODS, 1)} | PROMINENT


def plots(runs: pd.DataFrame) -> Iterator[tuple[str, Figure]]:
    """Each plot that these runs allow, with its name."""
    growth, runs = runs[runs.source == "growth"], whole_cells(runs[runs.source != "growth"])
    if runs.method.nunique() > len(PROMINENT):
        runs = runs[runs.method.isin(PROMINENT)]
    finished = runs[runs.status == FINISHED]
    sampled = finished[finished.source == "data"]
    pc = finished[finished.method == "pc"][["network", "rows", "seed", "tests"]]
    others = finished[finished.method != "pc"].merge(pc, on=["network", "rows", "seed"])
    shares = others.assign(share=others.tests_x / others.tests_y)
    for name, some, measure, title, scale in (
        ("time", runs[runs.status.isin([FINISHED, TIME_LIMIT])], "seconds", "Seconds", "log"),
        ("tests", shares, "share", "Tests, as a multiple of PC's on the same sample", "log"),
        ("sizes", finished, "largest_size", "Size of the largest conditioning set", "linear"),
        ("accuracy", sampled, "shd_percent", "Missing and extra edges, % of true edges", "linear"),
    ):
        if some[measure].notna().any():
            some = some.dropna(subset=measure)
            yield name, _dots(some, measure, title, scale, list(runs.network.unique()))
    if len(growth):
        yield "growth", _growth(growth[growth.status == FINISHED])


def _dots(runs: pd.DataFrame, measure: str, title: str, scale: str, networks: list[str]) -> Figure:
    """A panel for each sample size and a band for each network: means, with their ranges."""
    methods, panels = list(runs.method.unique()), runs.groupby("rows", sort=False)
    size = max(8, 1.5 + 2.6 * panels.ngroups), 1.8 + 0.42 * len(networks)
    figure = Figure(size, layout="constrained")
    axes = figure.subplots(1, panels.ngroups, sharex=True, sharey=True, squeeze=False)[0]
    for ax, (rows, panel) in zip(axes, panels, strict=True):
        for (network, method), cell in panel.groupby(["network", "method"]):
            y = networks.index(network) + 0.8 * ((methods.index(method) + 0.5) / len(methods) - 0.5)
            marker = "o" if cell.status.iloc[0] == FINISHED else ">"
            ax.plot(cell[measure].agg(["min", "max"]), [y, y], color=COLOURS[method], linewidth=1)
            ax.plot(cell[measure].mean(), y, marker, color=COLOURS[method], markersize=4)
        ax.set(title=setting(rows), xscale=scale)
        _dress(ax, networks)
    axes[0].set_yticks(range(len(networks)), map(shown, networks), parse_math=False)
    if scale == "log":
        _plain_ticks(axes[0])
    keys = [Line2D([], [], marker="o", color=COLOURS[method], label=method) for method in methods]
    if (runs.status != FINISHED).any():
        keys.append(Line2D([], [], marker=">", color="black", linestyle="", label="time limit"))
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys), frameon=False)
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


def _growth(runs: pd.DataFrame) -> Figure:
    figure = Figure((12, 3.6), layout="constrained")
    axes = figure.subplots(1, len(FAMILIES), sharey=True)
    for ax, (name, family) in zip(axes, FAMILIES.items(), strict=True):
        for method, curve in runs[runs.network == name].groupby("method"):
            label = f"{method}; Table 1: ${family.bounds[method]}$"
            ax.loglog(curve.nodes, curve.tests, "o-", color=COLOURS[method], label=label, ms=4)
            ax.legend(frameon=False, loc="upper left")
        ax.set(title=name, xlabel="nodes, N")
        ax.set_xticks(family.sizes, map(str, family.sizes))
        ax.set_xticks([], minor=True)
        ax.grid(color="#e4e4e4")
    axes[0].set_ylabel("tests")
    figure.suptitle("Tests under the oracle, on logarithmic axes: a power of N is a straight line")
    return figure
