"""Runs gathered into cells, ours and the paper's."""

from functools import cache
from pathlib import Path

import pandas as pd

from pit_ref.experiments.cells import FINISHED, TIME_LIMIT

PLACE = ["source", "network", "rows", "method"]


@cache
def paper_runs() -> pd.DataFrame:
    """The paper's Tables 2-4 and 6-15, in the form of our runs."""
    return pd.read_csv(Path(__file__).with_name("paper.csv"), comment="#").assign(seed=0)


def cells_of(runs: pd.DataFrame, measure: str) -> pd.DataFrame:
    """A row for each cell: its status, and the mean, spread and number of its runs.

    A cell with an unfinished run is described by that one alone: the others were lucky samples.
    """
    unfinished = runs.status != FINISHED
    spoilt = unfinished.groupby([runs[key] for key in PLACE]).transform("any")
    cells = runs[unfinished | ~spoilt].groupby(PLACE, sort=False, as_index=False)
    spread = {name: (measure, name) for name in ("mean", "std", "min", "max")}
    return cells.agg(
        status=("status", "first"), seconds=("seconds", "max"), samples=("seed", "size"), **spread
    )


def paired(runs: pd.DataFrame, measure: str, method: str, rival: str) -> pd.DataFrame:
    """For each network, both methods' means over the samples they share, at one sample size.

    A run stopped at the time limit counts as that time, a lower bound, if the other finished
    sooner. It has no other measure.
    """
    runs = runs[runs.status.isin([FINISHED, TIME_LIMIT])]
    ours, theirs = (runs[runs.method == name] for name in (method, rival))
    both = ours.merge(theirs, on=["network", "seed"], suffixes=("_method", "_rival"))
    sooner = both.status_method.where(both.seconds_method <= both.seconds_rival, both.status_rival)
    if measure == "seconds":
        both = both[sooner == FINISHED]
    values = {side: both[f"{measure}_{side}"] for side in ("method", "rival")}
    return pd.DataFrame(values).dropna().groupby(both.network, sort=False).mean()
