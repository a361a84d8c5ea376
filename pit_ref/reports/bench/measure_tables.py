"""Tables of runs: one measure on every network, and every measure in summary."""

from collections import defaultdict
from typing import Any

import pandas as pd
from scipy.stats import gmean

from pit_ref.experiments.aggregates import cells_of, paper_runs
from pit_ref.experiments.cells import FINISHED, TIME_LIMIT
from pit_ref.markdown import figure, literal, table

LEGEND = (
    "A cell gives the mean over its samples, ± their standard deviation, then the paper's figure "
    "in brackets. † marks a cell with fewer samples than others, because more would not have "
    "fitted its time limit. “> 20 s” and the like mark a run stopped at that limit."
)

# Each measure's heading in the summary, and how it is averaged over the networks
SUMMARY = {
    "seconds": ("Seconds", gmean),
    "tests": ("Tests", gmean),
    "mean_size": ("Mean set", pd.Series.mean),
    "largest_size": ("Largest set", pd.Series.max),
    "shd_percent": ("SHD %", pd.Series.mean),
    "cpdag_shd": ("CPDAG SHD", pd.Series.mean),
    "pag_shd": ("PAG SHD", pd.Series.mean),
    "wrong_marks": ("Wrong marks", pd.Series.mean),
    "precision": ("Precision", pd.Series.mean),
    "recall": ("Recall", pd.Series.mean),
}


def is_measured(runs: pd.DataFrame, measure: str) -> bool:
    return measure in runs and runs[measure].notna().any()


def hidden_table(runs: pd.DataFrame) -> str:
    places = runs[["network", "hidden"]].drop_duplicates().fillna("none has two children")
    return table(["Network", "Hidden"], places.map(literal).to_numpy().tolist(), labels=2)


def by_network(runs: pd.DataFrame, measure: str) -> str:
    """For runs of one source and sample size. Methods without this measure are left out."""
    cells = cells_of(runs, measure)
    most, printed = cells.samples.max(), _printed(runs.source.iloc[0], runs.rows.iloc[0], measure)
    entries = {(c.network, c.method): _measured(c, most) for c in cells.itertuples()}
    for place in entries.keys() & printed:
        entries[place] += f" ({' / '.join(printed[place])})"
    lacking = set(cells.method[(cells.status == FINISHED) & cells["mean"].isna()])
    methods = [method for method in cells.method.unique() if method not in lacking]
    rows = [
        [literal(n), *(entries[n, method] for method in methods)] for n in runs.network.unique()
    ]
    return table(["Network", *map(literal, methods)], rows)


def _measured(cell: Any, most: int) -> str:
    if cell.status != FINISHED:
        return f"> {figure(cell.seconds)} s" if cell.status == TIME_LIMIT else cell.status
    spread = f" ±{figure(cell.std, 2)}" if cell.min < cell.max else ""
    return figure(cell.mean) + spread + ("†" if cell.samples < most else "")


def _printed(source: str, rows: int, measure: str) -> dict[tuple[str, str], list[str]]:
    """The paper's figure for each network and method. Under the oracle it has one for each size."""
    figures, paper = defaultdict(list), paper_runs()
    if measure in paper:
        paper = paper[(paper.source == source) & ((paper.rows == rows) | (rows == 0))]
        for run in paper.dropna(subset=measure).sort_values("rows").itertuples():
            bound = "" if run.status == FINISHED else "> "
            figures[run.network, run.method].append(bound + figure(getattr(run, measure), 6))
    return figures


def summary(runs: pd.DataFrame) -> str:
    """For runs of one source and sample size, on the samples that the methods all finished."""
    finished = runs[runs.status == FINISHED]
    peers = finished.groupby(["network", "seed"]).method.transform("size")
    shared = finished[peers == finished.method.nunique()]
    columns = {measure: each for measure, each in SUMMARY.items() if is_measured(runs, measure)}
    rows = []
    for method, its_runs in runs.groupby("method", sort=False):
        networks = shared[shared.method == method].groupby("network")
        figures = [
            figure(average(networks[measure].agg("max" if "largest" in measure else "mean")))
            if networks.ngroups
            else "–"
            for measure, (_, average) in columns.items()
        ]
        rows.append([literal(method), *figures, str((its_runs.status != FINISHED).sum())])
    header = ["Method", *(heading for heading, _ in columns.values()), "Unfinished"]
    return (
        f"Averages over the networks that all methods finished ({shared.network.nunique()} of "
        f"{runs.network.nunique()}), geometric for seconds and tests.\n\n{table(header, rows)}"
    )
