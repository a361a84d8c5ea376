"""Fisher z beside its peers, and what missing values and categories add. From frame to graph."""

import subprocess
import sys
from functools import partial

import pytest

import pit_ref
from bench.simulated import SHAPES, gaussian_sample, random_network, with_categories, with_gaps

pytestmark = pytest.mark.usefixtures("one_blas_thread")
threadpoolctl = pytest.importorskip("threadpoolctl")
fisher_z = partial(pit_ref.learn, test="fisher-z", alpha=0.01, threads=1)


@pytest.mark.parametrize("algorithm", ["pc-stable", "pit-stable"])
def test_1000_variables(ratio, algorithm):
    andrey = pytest.importorskip("andrey")
    frame = gaussian_sample(random_network(1000), 2000)
    ratio(
        f"{algorithm}, Fisher z, 1,000 variables",
        ours=partial(fisher_z, frame, algorithm),
        peers={"andrey-core": partial(andrey.pc, frame, alpha=0.01)},
    )


def test_two_threads(ratio):
    frame = gaussian_sample(random_network(5000), 2000)

    def on(threads):
        with threadpoolctl.threadpool_limits(threads):
            return fisher_z(frame, threads=threads)

    one, two = on(1), on(2)
    assert (one.directed_edges, one.undirected_edges) == (two.directed_edges, two.undirected_edges)
    ratio("Fisher z, 5,000 variables, two threads", partial(on, 2), {"one thread": partial(on, 1)})


def test_5000_variables_fit_in_2_gb(benchmark):
    """`ru_maxrss` would start from the peak of the parent, so the child reads its own."""
    code = (
        "import pit_ref; from bench.simulated import *;"
        "pit_ref.learn(gaussian_sample(random_network(5000), 2000), test='fisher-z');"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    output = benchmark.pedantic(subprocess.check_output, ([sys.executable, "-c", code],))
    benchmark.extra_info["peak_gb"] = peak = int(output) * 1024 / 1e9  # Linux counts in KiB.
    print(f"Fisher z, 5,000 variables: {peak:.2f} GB at the peak")
    assert peak < 2


@pytest.mark.parametrize(("columns", "rows"), [*SHAPES, (100, 100_000)])
@pytest.mark.parametrize(
    ("label", "change", "test"),
    [
        ("5% missing", partial(with_gaps, share=0.05), "fisher-z"),
        ("half the columns categorical", with_categories, "mixed"),
    ],
)
def test_cost_over_the_plain_test(ratio, columns, rows, label, change, test):
    frame = gaussian_sample(random_network(columns), rows)
    ratio(
        f"{test}, {label}, {columns:,} columns of {rows:,} rows",
        ours=partial(fisher_z, change(frame), test=test),
        peers={"plain Fisher z": partial(fisher_z, frame)},
    )
