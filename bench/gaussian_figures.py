"""The simulated figures in docs/copula.md and docs/independence-tests.md. None is a timing.

Run as: python -m bench.gaussian_figures [calibration] [scores]
"""

import sys

import numpy as np
import pandas as pd
from scipy.stats import gmean

import pit_ref
from bench.markdown import show
from bench.simulated import gaussian_sample, with_gaps
from pit_ref.experiments.gaussian_network import skewed
from pit_ref.experiments.metrics import compare
from pit_ref.experiments.networks import load_network
from pit_ref.independence.data import DataTest

NETWORKS = ("ecoli70", "magic-niab", "magic-irri", "arth150")
TRIALS, ALPHA, EFFECT = 2000, 0.05, 0.25


def variable(kind, signal, random):
    """The signal plus noise, or the winner of three categories with logits −s, 0 and s."""
    if kind == "n":
        return signal + random.standard_normal(len(signal))
    logits = np.outer(signal, [-1, 0, 1]) + random.gumbel(size=(len(signal), 3))
    return pd.Categorical(logits.argmax(axis=1))


def signal_of(column):
    return column.codes - 1.0 if isinstance(column, pd.Categorical) else column


def question(kinds, rows, effect, random):
    """X and Y are both driven by the conditions, and Y also by `effect` times X."""
    given = [variable(kind, np.zeros(rows), random) for kind in kinds[2:]]
    shared = sum(map(signal_of, given), np.zeros(rows))
    x = variable(kinds[0], shared, random)
    y = variable(kinds[1], shared + effect * signal_of(x), random)
    return pd.DataFrame(dict(enumerate([x, y, *given])))


CHANGES = {
    "": lambda frame, seed: frame,
    "skewed": lambda frame, seed: skewed(frame),
    "10% missing": lambda frame, seed: with_gaps(frame, 0.1, seed),
}
CASES = [
    *(("fisher-z", "nnnn", change) for change in CHANGES),
    *(("copula", "nnnn", change) for change in ("skewed", "10% missing")),
    *(("mixed", kinds, "") for kinds in ("cn", "nnc", "cnn", "cnnc", "ccn", "ccnc")),
    ("mixed", "cnnc", "10% missing"),
]


def draw_case(kinds, change):
    def sample(seed, rows):
        random = np.random.default_rng([seed, rows, *kinds.encode()])
        return CHANGES[change](question(kinds, rows, 0, random), seed)

    return sample


def rejections(test, kinds, change, rows, effect):
    random, rejected = np.random.default_rng([rows, *kinds.encode()]), 0
    trials = TRIALS // 4 if effect else TRIALS
    for trial in range(trials):
        frame = CHANGES[change](question(kinds, rows, effect, random), trial)
        rejected += DataTest(frame, test).outcome(0, 1, frame.columns[2:]).p <= ALPHA
    return f"{100 * rejected / trials:.1f}"


def calibration():
    for test, kinds, change in CASES:
        settings = [(100, 0), (1000, 0), (100, EFFECT), (1000, EFFECT)]
        rates = [rejections(test, kinds, change, *setting) for setting in settings]
        show(test, f"{kinds[0]}, {kinds[1]}", ", ".join(kinds[2:]), change, *rates)


def scores():
    def linear(draw):
        return lambda net, rows, seed: net.respond(
            draw(np.random.default_rng(seed), (len(net.dag), rows))
        )

    samplers = {
        "Gaussian": gaussian_sample,
        "Skewed marginals": lambda net, rows, seed: net.sample(rows, seed),
        "Linear, exponential noise": linear(lambda r, shape: r.exponential(size=shape)),
        "Linear, uniform noise": linear(lambda r, shape: r.uniform(0, 12**0.5, shape)),
        "Linear, Student t₃ noise": linear(lambda r, shape: r.standard_t(3, shape) / 3**0.5),
    }
    networks = [load_network(name) for name in NETWORKS]
    for label, sampler in samplers.items():
        figures = []
        for rows in (500, 5000):
            samples = [(net, sampler(net, rows, s)) for net in networks for s in range(10, 15)]
            for test in ("fisher-z", "copula"):
                results = ((pit_ref.learn(d, test=test, threads=1), net) for net, d in samples)
                figures.append(gmean([compare(r, net.dag).cpdag_shd for r, net in results]))
        show(label, *(f"{figure:.1f}" for figure in figures))


if __name__ == "__main__":
    for table in (calibration, scores):
        if table.__name__ in sys.argv or len(sys.argv) == 1:
            table()
