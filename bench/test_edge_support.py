"""Support for edges: how well it is calibrated, and its speed beside bnlearn. Run with `-s`."""

import shutil
import subprocess
import time
from functools import partial
from itertools import count, islice
from statistics import geometric_mean

import numpy as np
import pandas as pd
import pytest

import pit_ref
from pit_ref.experiments.networks import load_network
from pit_ref.graphs.support import LIKELY
from pit_ref.independence.data import DataTest
from pit_ref.learning.resampling import count_edges, halves

# The scheme was chosen on the first networks, with seed 0.
TUNING = [
    "asia",
    "sachs",
    "child",
    "alarm",
    "insurance",
    "hailfinder",
    "hepar2",
    "win95pts",
    "water",
]
OTHERS = ["cancer", "earthquake", "survey", "mildew", "barley", "andes", "ecoli70", "magic-niab"]
BANDS = [0.1, 0.3, 0.5, 0.7, 0.9, np.inf]


def drawn(share, replace):
    def draws(n_rows, seed):
        random = np.random.default_rng(seed)
        return (random.choice(n_rows, int(share * n_rows), replace) for _ in count())

    return draws


SCHEMES = {
    "halves": halves,
    "63% of the rows": drawn(0.632, replace=False),
    "80% of the rows": drawn(0.8, replace=False),
    "with replacement": drawn(1, replace=True),
}


def edges_of(network, result, support):
    """A row for each pair that is a true edge, or that some resample joined."""
    true = network.dag.to_undirected()
    pairs = [*support, *(pair for pair in true.edges if pair not in support)]
    rows = [(support[pair], true.has_edge(*pair), pair in result.marks) for pair in pairs]
    return pd.DataFrame(rows, columns=["support", "true", "learned"])


def calibration(edges):
    bands = edges.true.groupby(pd.cut(edges.support, BANDS, right=False), observed=False)
    cells = (f"from {band.left}: {true.mean():.1%} of {len(true):,}" for band, true in bands)
    brier = ((edges.support - edges.true) ** 2).sum() / edges.true.sum()
    return (
        f"true edges by support, {'; '.join(cells)}. Squared error for each true edge {brier:.3f}"
    )


def test_schemes():
    learn, found = partial(pit_ref.learn, threads=1), {scheme: [] for scheme in SCHEMES}
    for network in map(load_network, TUNING):
        result = learn(test := DataTest(network.sample(1000, seed=0)))
        for scheme, draws in SCHEMES.items():
            support, _ = count_edges(learn, test, islice(draws(1000, 0), 40))
            found[scheme].append(edges_of(network, result, support))
    precisions, noise = {}, DataTest(np.random.default_rng(0).normal(size=(1000, 100)))
    for scheme, parts in found.items():
        print(f"\n{scheme}: {calibration(edges := pd.concat(parts))}")
        support, _ = count_edges(learn, noise, islice(SCHEMES[scheme](1000, 0), 20))
        high, likely = (
            sum(share >= least for share in support.values()) for least in (0.9, LIKELY)
        )
        print(f"Among 100 unrelated columns, {likely} pairs reach {LIKELY}, and {high} reach 0.9")
        precisions[scheme] = edges.true[edges.support >= 0.9].mean()
    assert precisions["halves"] >= 0.95 > precisions["with replacement"]


@pytest.mark.parametrize(
    ("algorithm", "rows"), [("pit-stable", 1000), ("pit-stable", 10_000), ("score-search", 1000)]
)
def test_edges_with_high_support_are_true(algorithm, rows):
    parts = []
    for network in map(load_network, TUNING + OTHERS):
        frame = network.sample(rows, seed=1)
        result = pit_ref.learn(frame, algorithm, resamples=40, threads=1)
        parts.append(edges := edges_of(network, result, result.support))
        high = edges.true[edges.support >= 0.9]
        print(f"\n{network.name}: {high.sum()} of {len(high)} are true", end="")
    edges = pd.concat(parts)
    high, missed = edges[edges.support >= 0.9], edges[(edges.support >= LIKELY) & ~edges.learned]
    print(f"\n{algorithm}, {rows:,} rows: {calibration(edges)}")
    print(
        f"Support of 0.9 is reached by {high.true.sum() / edges.true.sum():.1%} of the true edges"
    )
    print(f"True: {edges.true[edges.learned].mean():.1%} of the whole table's edges,", end=" ")
    print(f"and {missed.true.sum()} of the {len(missed)} likely ones that it missed")
    assert high.true.mean() >= 0.95


_BOOT_STRENGTH = """\
given <- commandArgs(TRUE)
data <- read.csv(given[1], colClasses = given[2], na.strings = "")
set.seed(0)
resample <- function() bnlearn::boot.strength(data, R = strtoi(given[3]), algorithm = "pc.stable")
invisible(loadNamespace("bnlearn"))
time <- system.time(found <- suppressWarnings(resample()))
write.csv(subset(found, strength >= 0.9 & from < to), given[1])
cat(time[["user.self"]] + time[["sys.self"]])
"""


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R with bnlearn")
@pytest.mark.usefixtures("one_blas_thread")
def test_speed_beside_boot_strength(tmp_path):
    """Processor time of one thread. Both run a stable search with its default test."""
    file, resamples, ratios = tmp_path / "data.csv", 10, []
    cases = ["sachs", "child", "alarm", "insurance", "hepar2", "magic-niab"]
    for name, rows in [*((name, 1000) for name in cases), ("alarm", 10_000)]:
        frame = (network := load_network(name)).sample(rows, seed=1)
        frame = frame.loc[:, frame.nunique() > 1]  # bnlearn refuses a constant column.
        frame.to_csv(file, index=False)
        kind = "numeric" if frame.dtypes.iloc[0] == "float64" else "factor"
        command = ["Rscript", "-e", _BOOT_STRENGTH, file, kind, str(resamples)]
        theirs = float(subprocess.check_output(command))
        strong = pd.read_csv(file)
        true = sum(map(network.dag.to_undirected().has_edge, strong["from"], strong["to"]))
        assert 2 * true > len(strong)  # The peer was given the table as it should be.

        pit_ref.learn(frame, threads=1)  # Loads the compiled code
        start = time.process_time()
        pit_ref.learn(frame, resamples=resamples, threads=1)
        ratios.append(theirs / (ours := time.process_time() - start))
        print(f"\n{name}, {rows:,} rows: {ours:.2f} s; bnlearn {theirs:.2f} s ({ratios[-1]:.1f}×),")
        print(f"of whose {len(strong)} edges with a strength of 0.9, {true} are true", end="")
    print(f"\nGeometric mean: {geometric_mean(ratios):.1f}×")
