"""fci-pit beside andrey-core's FCI, with a tenth of each network's nodes hidden.

The cases and the methods are those of `pit bench --hidden`, but timed in processor seconds.
"""

from functools import cache
from time import process_time

import pandas as pd
import pytest
from scipy.stats import gmean

from bench.categorical_peers import within
from pit_ref.experiments.hiding import PartlyHidden
from pit_ref.experiments.methods import PAG_METHODS
from pit_ref.experiments.metrics import compare_marks
from pit_ref.experiments.networks import load_network

pytest.importorskip("andrey")

NETWORKS = "child", "insurance", "water", "alarm", "hailfinder", "hepar2", "win95pts"
LIMIT = 10  # Seconds. A run that is stopped counts as this, and its case has no accuracy.


def measured(work, network):
    """A brief run takes the least of three timings, since a forked process starts cold."""
    timings = []
    while len(timings) < 3 and sum(timings) < 1:
        began = process_time()
        learned = work()
        timings.append(process_time() - began)
    return {
        "seconds": min(timings),
        **compare_marks(learned, network.dag, network.hidden)._asdict(),
    }


@cache
def runs():
    found = {}
    for name in NETWORKS:
        network = PartlyHidden(load_network(name), share=0.1)
        for rows in (1000, 10_000):
            for method in ("fci-pit", "andrey-fci"):
                work = PAG_METHODS[method].prepare(network.sample(rows), None)
                run = within(LIMIT, measured, work, network)
                found[name, rows, method] = run or {"seconds": LIMIT}
    return pd.DataFrame.from_dict(found, orient="index").unstack()


def test_speed(one_blas_thread, capsys):
    seconds = runs().seconds
    ratios = seconds["andrey-fci"] / seconds["fci-pit"]
    with capsys.disabled():
        print(f"\n{seconds.assign(ratio=ratios).round(3)}\ngeometric mean: {gmean(ratios):.1f}×")
    assert runs().pag_shd["fci-pit"].notna().all()  # None of ours was stopped.


@pytest.mark.parametrize("measure", ["pag_shd", "wrong_marks"])
def test_no_less_accurate(measure, one_blas_thread, capsys):
    errors = runs()[measure].dropna()
    means = errors.apply(lambda column: gmean(1 + column))
    with capsys.disabled():
        print(f"\n{errors}\ngeometric mean of 1 + {measure}: {means.round(1).to_dict()}")
    assert means["fci-pit"] <= means["andrey-fci"]
