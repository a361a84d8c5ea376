"""Whole `pit` processes: time from start to exit, and peak memory on a large file."""

import subprocess
import sys

import numpy as np
import pytest

PIT = [sys.executable, "-m", "pit_ref"]
MEGABYTE = 10**6

CAUSAL_LEARN = """
import sys
import pandas as pd
from causallearn.search.ConstraintBased.PC import pc
frame = pd.read_csv(sys.argv[1])
data = frame.to_numpy()
print(pc(data, 0.01, sys.argv[2], show_progress=False, node_names=list(frame)).G)
"""

# A small parent, since a child's peak starts from that of the process that forked it
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
unit = 1 if sys.platform == "darwin" else 1024
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit)
"""


def process(*words):
    return lambda: subprocess.run(words, check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize("words", [["--help"], ["learn", "--help"]], ids=" ".join)
def test_help(ratio, words):
    peers = {"an empty Python": process(sys.executable, "-c", "pass")}
    ratio(f"pit {' '.join(words)}", process(*PIT, *words), peers)


def sachs_sample(kind):
    """The Sachs network, sampled to the size of its study's data."""
    from pit_ref.experiments.networks import load_network

    network = load_network("sachs")
    if kind == "categorical":
        return network.sample(5400).apply(lambda column: column.cat.codes)
    import networkx as nx
    import pandas as pd

    random, columns = np.random.default_rng(0), {}
    for name in nx.topological_sort(network.dag):
        columns[name] = random.normal(size=7466) + sum(
            0.5 * columns[parent] for parent in network.dag.predecessors(name)
        )
    return pd.DataFrame(columns).round(4)


@pytest.mark.parametrize(("kind", "test"), [("continuous", "fisherz"), ("categorical", "gsq")])
def test_learn_on_sachs(ratio, tmp_path, kind, test):
    pytest.importorskip("causallearn")
    pytest.importorskip("pgmpy")
    path = tmp_path / "sachs.csv"
    sachs_sample(kind).to_csv(path, index=False)
    ours = process(*PIT, "learn", path)
    ours()  # Any compiling happens here.
    peers = {"causal-learn": process(sys.executable, "-c", CAUSAL_LEARN, path, test)}
    ratio(f"pit learn, Sachs, {kind}, whole process", ours, peers)


CELLS = {
    "single-digit codes": lambda random, n: random.integers(0, 3, n).astype(str),
    "words": lambda random, n: random.choice(["low", "normal", "high"], n),
    "full-precision floats": lambda random, n: random.normal(size=n).astype(str),
    "six-decimal floats": lambda random, n: np.char.mod("%.6f", random.normal(size=n)),
    "two-decimal floats": lambda random, n: np.char.mod("%.2f", random.normal(size=n)),
}


def write_csv(path, cells, size, width=50):
    """Independent columns. Cells are drawn from a pool, since formatting each would be slow."""
    random = np.random.default_rng(0)
    pool = CELLS[cells](random, 100_000).astype(object)
    with path.open("w") as file:
        file.write(",".join(f"v{i}" for i in range(width)) + "\n")
        while file.tell() < size:
            rows = random.choice(pool, (2000, width)).tolist()
            file.write("".join(",".join(row) + "\n" for row in rows))


@pytest.mark.parametrize("cells", CELLS)
def test_memory_on_a_200_megabyte_file(benchmark, capsys, tmp_path, cells):
    path = tmp_path / "large.csv"
    write_csv(path, cells, MEGABYTE)
    process(*PIT, "learn", path)()  # Any compiling happens here.
    write_csv(path, cells, 200 * MEGABYTE)
    measured = process(sys.executable, "-c", PEAK, *PIT, "learn", path)
    peak, size = int(benchmark.pedantic(measured, rounds=1)), path.stat().st_size
    path.unlink()
    benchmark.extra_info.update(peak_bytes=peak, times_file_size=peak / size)
    with capsys.disabled():
        print(f"\n200 MB of {cells}: {peak / MEGABYTE:.0f} MB, {peak / size:.2f} times the file")
