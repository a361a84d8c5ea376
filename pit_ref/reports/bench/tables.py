"""Tables of runs: one measure on every network, and every measure in summary."""

import pandas as pd
from scipy.stats import gmean

from pit_ref.experiments.cells import FINISHED, TIME_LIMIT
from pit_ref.experiments.summary import PLACE, paper_runs, whole_cells
from pit_ref.reports.bench.markdown import figure, literal, table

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
    "precision": ("Precision", pd.Series.mean),
    "recall": ("Recall", pd.Series.mean),
}


def by_network(runs: pd.DataFrame, measure: str) -> str:
    """For runs of one source and sample size. Methods without this measure are left out."""
    most = runs.groupby(PLACE).size().max()
    ours = dict(iter(whole_cells(runs).groupby(["network", "method"])))
    paper = paper_runs().sort_values("rows")
    paper = paper[paper.source == runs.source.iloc[0]]
    if size := runs.rows.iloc[0]:
        paper = paper[paper.rows == size]
    theirs = dict(iter(paper.groupby(["network", "method"])))

    def entry(*place: str) -> str:
        printed = _printed(theirs[place], measure) if place in theirs else ""
        return _measured(ours[place], measure, most) + (f" ({printed})" if printed else "")

    lacking = runs[(runs.status == FINISHED) & runs[measure].isna()].method
    methods = [method for method in runs.method.unique() if method not in set(lacking)]
    rows = [[literal(n), *(entry(n, method) for method in methods)] for n in runs.network.unique()]
    return table(["Network", *methods], rows)


def _measured(cell: pd.DataFrame, measure: str, most: int) -> str:
    first, values = cell.iloc[0], cell[measure]
    if first.status != FINISHED:
        return f"> {figure(first.seconds)} s" if first.status == TIME_LIMIT else first.status
    spread = f" ±{figure(values.std(), 2)}" if values.nunique() > 1 else ""
    return figure(values.mean()) + spread + ("†" if len(cell) < most else "")


def _printed(cell: pd.DataFrame, measure: str) -> str:
    """The paper's figure. Under the oracle it has one for each sample size."""
    if measure not in cell or cell[measure].isna().all():
        return ""
    return " / ".join(
        ("" if status == FINISHED else "> ") + figure(value, 6)
        for status, value in zip(cell.status, cell[measure], strict=True)
    )


def summary(runs: pd.DataFrame) -> str:
    """For runs of one source and sample size, on the samples that the methods all finished."""
    finished = runs[runs.status == FINISHED]
    peers = finished.groupby(["network", "seed"]).method.transform("size")
    shared = finished[peers == finished.method.nunique()]
    rows = []
    for method, its_runs in runs.groupby("method", sort=False):
        networks = shared[shared.method == method].groupby("network")
        figures = [
            figure(average(networks[measure].agg("max" if "largest" in measure else "mean")))
            if networks.ngroups
            else "–"
            for measure, (_, average) in SUMMARY.items()
        ]
        rows.append([str(method), *figures, str((its_runs.status != FINISHED).sum())])
    header = ["Method", *(heading for heading, _ in SUMMARY.values()), "Unfinished"]
    return (
        f"Averages over the networks that all methods finished ({shared.network.nunique()} of "
        f"{runs.network.nunique()}), geometric for seconds and tests.\n\n{table(header, rows)}"
    )
