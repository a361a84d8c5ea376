"""Every feature as a whole process, on usual inputs and on far larger ones. Run with `-s`.

No peer does most of these jobs, so each is shown as seconds and peak memory. A cold run starts
with no compiled code.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from bench.test_processes import MEGABYTE

ROOT = Path(__file__).parents[1]

PRELUDE = """
import numpy as np, pandas as pd, pit_ref
from pit_ref.experiments.networks import load_network
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.generators import plain as families
rng = np.random.default_rng(1)

def learn(data, *algorithm, **options):
    try:
        result = pit_ref.learn(data, *algorithm, **options)
        print(f"{result.n_tests:,} tests, cut short: {result.cut_short}")
    except pit_ref.InputError as error:
        print("refused:", str(error)[:40])

def tree(n, flipped):
    edges = [(int(rng.integers(v)), v)[:: -1 if rng.random() < flipped else 1] for v in range(1, n)]
    return pit_ref.Oracle(families.shuffled(rng, Dag.from_edges(n, edges)))
"""

# A small parent, since a child's peak starts from that of the process that forked it
MEASURE = """
import resource, subprocess, sys
run = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, text=True)
print(run.returncode, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)
print(run.stdout.strip().splitlines()[-1][:60])
"""


def api(code):
    return ["-c", PRELUDE + code]


def pit(words):
    return ["-m", "pit_ref", *words.split()]


LARGE = ["pigs", "link", "pathfinder", "munin"]
CASES = {
    "cold and warm: pytest properties": ["-m", "pytest", "-q", str(ROOT / "properties")],
    "cold and warm: categorical data": api("learn(load_network('alarm').sample(10_000))"),
    "cold and warm: continuous data": api("learn(load_network('ecoli70').sample(1000))"),
    "cold and warm: mixed data": api(
        "learn(pd.DataFrame(rng.normal(size=(500, 20))).assign(c=rng.choice(list('abc'), 500)))"
    ),
    "cold and warm: score-search": api(
        "learn(load_network('alarm').sample(10_000), 'score-search')"
    ),
    "cold and warm: oracle, alarm": api("learn(pit_ref.Oracle(load_network('alarm').dag))"),
    "pit verify": pit("verify"),
    "pit verify, printed BPIT from nothing": pit("verify theorem-1/bpit-printed --fresh --seed 5"),
    "pit explain, the witness": pit("explain theorem-1/bpit-printed"),
    "pit explain, hailfinder": pit("explain hailfinder -a pit -a bpit"),
    "pit check pgmpy": pit("check pgmpy --first-fault"),
    "pit check pyagrum, pag": pit("check pyagrum --task pag --first-fault"),
    "pit compare": pit("compare pit pc"),
    "pit bench": pit("bench"),
    "pit bench, hidden": pit("bench --hidden"),
    **{
        f"data, {n}, {a}": api(f"learn(load_network('{n}').sample(10_000), '{a}', seconds=45)")
        for n in ("pigs", "link")
        for a in ("fci-pit", "score-search")
    },
    "data, andes, 100 resamples": api("learn(load_network('andes').sample(10_000), resamples=100)"),
    **{
        f"oracle, {n}": api(f"learn(pit_ref.Oracle(load_network('{n}').dag))")
        for n in ("pigs", "pathfinder")
    },
    **{
        f"oracle, {n}, max_sets=5000": api(
            f"learn(pit_ref.Oracle(load_network('{n}').dag), max_sets=5000, seconds=45)"
        )
        for n in LARGE
    },
    **{f"data, {n}": api(f"learn(load_network('{n}').sample(10_000), seconds=45)") for n in LARGE},
    "oracle, tree of 2,000 nodes, arrows either way": api("learn(tree(2000, 0.5))"),
    "oracle, tree of 2,000 nodes, all dependent": api("learn(tree(2000, 0), seconds=45)"),
    "oracle, PC on a 40-leaf star": api("learn(pit_ref.Oracle(families.star(41, 40)), 'pc')"),
    "data, 5,000 continuous columns of 50 rows": api("learn(rng.normal(size=(50, 5000)))"),
    "data, 2,000 categorical columns of 100 rows": api("learn(rng.integers(3, size=(100, 2000)))"),
    "data, 30 columns of 500 levels, 100,000 rows": api(
        "steps = rng.integers([500, *[20] * 29], size=(100_000, 30))\n"
        "learn(pd.DataFrame(steps.cumsum(axis=1) % 500).astype('category'))"
    ),
}


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's peak memory")
@pytest.mark.parametrize("case", CASES)
def test_feature(case, tmp_path):
    cold = case.startswith("cold")
    environment = os.environ | ({"NUMBA_CACHE_DIR": str(tmp_path / "numba")} if cold else {})
    for state in ("cold", "warm") if cold else ("warm",):
        start = time.perf_counter()
        command = [sys.executable, "-c", MEASURE, sys.executable, *CASES[case]]
        output = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
        seconds, (figures, last_line) = time.perf_counter() - start, output.splitlines()
        status, peak = map(int, figures.split())
        print(f"\n{case} ({state}): {seconds:.1f} s, {peak / MEGABYTE:.0f} MB; {last_line}")
        assert status == 0 or case.startswith("pit check")
