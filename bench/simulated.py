"""Random linear networks for the benchmarks of continuous data."""

import numpy as np
import pandas as pd

from pit_ref.experiments.gaussian_network import Equation, GaussianNetwork

SHAPES = [(1000, 2000), (100, 1000), (100, 10_000)]  # Columns and rows


def random_network(n, degree=2, seed=0):
    """Each pair is joined with the same chance, by a weight of ±0.4 to ±0.9."""
    random, equations = np.random.default_rng(seed), {}
    for v in range(n):
        parents = np.flatnonzero(random.random(v) < degree / (n - 1))
        weights = {f"x{p}": random.uniform(0.4, 0.9) * random.choice([-1, 1]) for p in parents}
        equations[f"x{v}"] = Equation(weights, 1.0)
    return GaussianNetwork(
        f"random {n}", {v: equations[v] for v in random.permutation([*equations]).tolist()}
    )


def gaussian_sample(network, rows, seed=0):
    return network.respond(np.random.default_rng(seed).standard_normal((len(network.dag), rows)))


def with_gaps(frame, share, seed=0):
    return frame.mask(np.random.default_rng(seed).random(frame.shape) < share)


def with_categories(frame):
    """Every second column cut into thirds."""
    return frame.assign(**{v: pd.qcut(frame[v], 3, labels=[*"abc"]) for v in frame.columns[::2]})
