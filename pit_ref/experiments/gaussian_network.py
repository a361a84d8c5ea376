"""Linear Gaussian networks, sampled with skewed marginals."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import networkx as nx
import numpy as np
import pandas as pd

from pit_ref.errors import InputError

# Column i is seen through exp(s z) / s, for the standardised z and the i-th s, in rotation.
SKEWS = (1.0, 0.5, -1.0, 1.5)


class Equation(NamedTuple):
    weights: dict[str, float]  # By parent
    variance: float  # Of the noise


class GaussianNetwork:
    """It stands in for a `Network`."""

    def __init__(self, name: str, equations: Mapping[str, Equation]) -> None:
        self.name, self.equations = name, equations
        self.digest = hashlib.sha256(repr(equations).encode()).hexdigest()
        self.dag = nx.DiGraph()
        self.dag.add_nodes_from(equations)
        self.dag.add_edges_from((p, v) for v in equations for p in equations[v].weights)

    @classmethod
    def read(cls, path: Path) -> "GaussianNetwork":
        """One of the files that pgmpy bundles."""
        document, equations = json.loads(path.read_bytes()), {}
        for v in document["nodes"]:
            law = document["cpds"][v]
            weights = {parent: law["coefficients"][parent][0] for parent in law["parents"]}
            equations[v] = Equation(weights, law["variance"][0])
        return cls(path.stem, equations)

    def sample(self, rows: int, seed: int = 0) -> pd.DataFrame:
        """Independent draws, with log-normal marginals and the network's Gaussian copula."""
        if rows < 2 or seed < 0:
            raise InputError(f"a sample needs 2 rows and a seed from 0, not {rows} and {seed}")
        noise = np.random.default_rng(seed).standard_normal((len(self.dag), rows))
        return skewed(self.respond(noise))

    def respond(self, noise: np.ndarray) -> pd.DataFrame:
        """The variables, less their means, for [variable, row] noise of variance 1."""
        values = dict(zip(self.dag, noise, strict=True))
        for v in nx.topological_sort(self.dag):
            weights, variance = self.equations[v]
            values[v] = variance**0.5 * values[v] + sum(w * values[p] for p, w in weights.items())
        return pd.DataFrame(values)


def skewed(frame: pd.DataFrame) -> pd.DataFrame:
    skews = np.resize(SKEWS, frame.shape[1])
    return np.exp((frame - frame.mean()) / frame.std() * skews) / skews
