"""The defaults on data: right graphs, the level of `auto`, and accuracy and time beside 0.1.0.

Run with `-s` for the tables. PIT_BASELINE is the path of a checkout of that release, 8124fe0.
"""

import os
from statistics import geometric_mean, mean

import numpy as np
import pytest
from scipy.stats import binom

from bench.gaussian_figures import CASES, NETWORKS, draw_case
from bench.markdown import show
from bench.models import MODELS
from bench.releases import HERE, learn_with
from bench.simulated import gaussian_sample, random_network, with_categories, with_gaps
from bench.test_accuracy import GROUPS
from pit_ref.experiments.gaussian_network import skewed
from pit_ref.experiments.metrics import compare
from pit_ref.experiments.networks import load_network
from pit_ref.independence.data import DataTest

SEEDS, MOST_WRONG = 20, 3
ALPHA = 0.05
SHAPES = [(100, 1000), (100, 10_000)]  # Columns and rows
TRIALS = {100: 400, 1000: 300, 10_000: 100, 100_000: 100}  # By rows


@pytest.fixture
def both():
    """Our results for some frames, and the release's."""
    if "PIT_BASELINE" not in os.environ:
        pytest.skip("PIT_BASELINE is not set")
    return lambda *job: [learn_with(path, *job) for path in (HERE, os.environ["PIT_BASELINE"])]


def test_models_give_their_graphs(both):
    cases = [(name, model, seed) for name, model in MODELS.items() for seed in range(SEEDS)]
    wrong = {name: [0, 0] for name in MODELS}
    for side, results in enumerate(both([model.sample(seed) for _, model, seed in cases])):
        for (name, model, _), learned in zip(cases, results, strict=True):
            wrong[name][side] += bool(model.faults(learned.graph))
    for name, counts in wrong.items():
        show(name, f"{MODELS[name].rows:,}", *map(str, counts))
    ours, theirs = wrong.pop("five effects")
    assert ours <= max(theirs, MOST_WRONG)
    assert max(ours for ours, _ in wrong.values()) <= MOST_WRONG


@pytest.mark.parametrize("rows", TRIALS)
def test_auto_holds_its_level(rows):
    """A null fails if it is rejected more often than 2α explains, one time in twenty."""
    nulls = {name: (m.sample, m.null) for name, m in MODELS.items() if m.null}
    for kinds, change in dict.fromkeys(case[1:] for case in CASES):
        nulls[f"{kinds} {change}"] = draw_case(kinds, change), range(len(kinds))
    counts = {}
    for name, (sample, (x, y, *given)) in nulls.items():
        tests = (DataTest(sample(seed, rows)) for seed in range(TRIALS[rows]))
        counts[name] = sum(test.outcome(x, y, given).p <= ALPHA for test in tests)
        show(name, f"{rows:,}", f"{counts[name] / TRIALS[rows]:.1%}")
    show("mean", f"{rows:,}", f"{mean(counts.values()) / TRIALS[rows]:.1%}")
    assert max(counts.values()) <= binom.ppf(0.95, TRIALS[rows], 2 * ALPHA)


def network_samples(kind, rows):
    if kind == "Gaussian":
        networks = [*map(load_network, NETWORKS), random_network(100), random_network(40, 4)]
        return [(net, gaussian_sample(net, rows, seed)) for net in networks for seed in range(4)]
    networks = map(load_network, GROUPS["tuned"].split())
    samples = [(net, net.sample(rows, seed)) for net in networks for seed in range(2)]
    if kind == "coded":
        return [(net, frame.apply(lambda c: c.cat.codes.astype(int))) for net, frame in samples]
    return samples


@pytest.mark.parametrize("rows", [1000, 10_000])
@pytest.mark.parametrize("kind", ["categorical", "coded", "Gaussian"])
def test_accuracy_is_kept(both, kind, rows):
    """The geometric mean of 1 + the SHD between CPDAGs."""
    networks, frames = zip(*network_samples(kind, rows), strict=True)
    ours, theirs = (
        geometric_mean(
            1 + compare(learned.graph, network.dag).cpdag_shd
            for learned, network in zip(results, networks, strict=True)
        )
        for results in both(frames)
    )
    show(kind, f"{rows:,}", f"{ours:.1f}", f"{theirs:.1f}")
    assert ours <= 1.05 * theirs


def linear(change):
    return lambda: [change(gaussian_sample(random_network(n), rows)) for n, rows in SHAPES]


def with_exponential_noise():
    random = np.random.default_rng(0)
    return [random_network(n).respond(random.exponential(size=(n, rows))) for n, rows in SHAPES]


def categorical():
    sizes = [("alarm", 1000), ("alarm", 10_000), ("hepar2", 10_000), ("andes", 10_000)]
    return [load_network(name).sample(rows) for name, rows in sizes]


TABLES = {
    "categorical": categorical,
    "Gaussian": linear(lambda frame: frame),
    "skewed": linear(skewed),
    "exponential noise": with_exponential_noise,
    "5% missing": linear(lambda frame: with_gaps(frame, 0.05)),
    "half the columns categorical": linear(with_categories),
}


@pytest.mark.parametrize("kind", TABLES)
def test_time_beside_the_release(both, kind):
    frames = TABLES[kind]()
    for frame, ours, theirs in zip(frames, *both(frames, 3), strict=True):
        assert set(ours.graph) == set(theirs.graph)
        show(kind, f"{frame.shape[1]:,} × {len(frame):,}", f"{ours.seconds / theirs.seconds:.2f}×")


@pytest.mark.parametrize("name", ["parabola", "two diseases", "missing at random"])
def test_time_by_rows(name):
    few, many = learn_with(HERE, [MODELS[name].sample(0, rows) for rows in (10**5, 10**6)], 3)
    assert not MODELS[name].faults(many.graph)
    show(name, f"{few.seconds:.3f} s", f"{many.seconds:.3f} s")
