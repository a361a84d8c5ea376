"""Speed and memory on categorical data, from a frame in memory to a graph. Run with `-s`."""

import os
import subprocess
import sys
from functools import cache, partial
from statistics import geometric_mean

import pytest

import pit_ref
from bench.categorical_peers import ALPHA, PEERS, varying, within
from pit_ref.experiments.methods import PaperTest
from pit_ref.experiments.networks import load_network

SEVEN = ["alarm", "insurance", "hailfinder", "hepar2", "win95pts", "andes", "munin1"]
SMALL = ["earthquake", "cancer", "survey", "asia", "sachs", "child", "water", "mildew"]

# This peer takes minutes here, so it is stopped, and its ratio is a lower bound.
SLOW, SLOW_SECONDS = {("munin1", "andrey-core")}, 60

_ratios = []


@cache
def sample(name, rows=10_000):
    return load_network(name).sample(rows, 0)


def learning(frame, *algorithm, threads=1, **options):
    return partial(pit_ref.learn, frame, *algorithm, threads=threads, **options)


@pytest.mark.parametrize("name", SEVEN)
def test_pc_stable_beside_peers(ratio, name):
    pytest.importorskip("andrey")
    pytest.importorskip("pybnesian")
    frame = varying(sample(name))
    peers = {
        label: partial(within, SLOW_SECONDS, peer, frame)
        if (name, label) in SLOW
        else partial(peer, frame)
        for label, peer in PEERS.items()
    }
    ours = learning(frame, "pc-stable", test="chi-square", alpha=ALPHA)
    _ratios.append(ratio(f"PC-stable, chi-square, {name}", ours, peers))
    if len(_ratios) == len(SEVEN):
        for peer in PEERS:
            print(f"\nGeometric mean: {geometric_mean(r[peer] for r in _ratios):.1f}× {peer}")


@pytest.mark.parametrize("name", SEVEN)
def test_equal_work_beside_pybnesian(ratio, name):
    """With no rule for hubs, copies or too little data, and no further tests for the arrows."""
    pytest.importorskip("pybnesian")
    frame = varying(sample(name))

    def ours():
        test = PaperTest(frame)
        test.alpha = ALPHA
        return pit_ref.learn(test, "pc-stable", orientation="paper", threads=1)

    ratio(f"Equal work, {name}", ours, {"pybnesian": partial(PEERS["pybnesian"], frame)})


@pytest.mark.parametrize("rows", [100, 1000, 10_000])
@pytest.mark.parametrize("name", SMALL + SEVEN)
@pytest.mark.parametrize(("pit", "pc"), [("pit-stable", "pc-stable"), ("pit", "pc")])
def test_pit_beside_our_pc(ratio, pit, pc, name, rows):
    frame = sample(name, rows)
    ratio(f"{pit}, {name}, {rows:,} rows", learning(frame, pit), {pc: learning(frame, pc)})


def test_time_is_linear_in_rows(ratio):
    """Scaled by the rows and by the tests, of which more rows need more, so 1× is linear."""
    few, many = (learning(sample("alarm", rows)) for rows in (100_000, 1_000_000))
    a, b = (r.n_distinct_tests + r.n_orientation_tests for r in (few(), many()))
    ratio(f"alarm, 1,000,000 rows, {b:,} tests to {a:,}", many, {"100,000": few}, 10 * b / a)


@pytest.mark.parametrize(("name", "rows"), [("munin1", 10_000), ("alarm", 1_000_000)])
def test_two_threads(ratio, name, rows):
    one, two = (learning(sample(name, rows), threads=threads) for threads in (1, 2))
    assert one() == two()
    ratio(f"Two threads, {name}, {rows:,} rows", two, {"one thread": one})


_PROCESS = """
import sys, time, pit_ref
from pit_ref.experiments.networks import load_network
frame = load_network(sys.argv[1]).sample(int(sys.argv[2]), 0)
pit_ref.learn(frame[:100], max_size=0)  # Loads the compiled code
start = time.perf_counter()
pit_ref.learn(frame, threads=1)
peak = open("/proc/self/status").read().split("VmHWM:")[1].split()[0]
print(time.perf_counter() - start, peak)
"""


@pytest.mark.skipif(not os.path.exists("/proc/self/status"), reason="reads Linux's peak memory")
@pytest.mark.parametrize(
    ("name", "rows"),
    [
        *((name, 10_000) for name in ["alarm", "diabetes", "pathfinder", "pigs", "link"]),
        *(("alarm", rows) for rows in [100_000, 1_000_000]),
    ],
)
def test_defaults_time_and_peak_memory(name, rows):
    output = subprocess.check_output([sys.executable, "-c", _PROCESS, name, str(rows)])
    seconds, kilobytes = map(float, output.split())
    print(f"\n{name}, {rows:,} rows: {seconds:.3g} s, {kilobytes / 1024:,.0f} MB for the process")
    assert kilobytes < 2 << 20
