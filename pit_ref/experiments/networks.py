"""Discrete Bayesian networks, and samples from them."""

import hashlib
from importlib.util import find_spec
from os import PathLike
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

from pit_ref.decoding import text_of
from pit_ref.errors import InputError
from pit_ref.experiments.gaussian_network import GaussianNetwork
from pit_ref.graphs.reading.bif import Variable, dag_of, parse_bif

INSTALL = "pip install 'pit-ref[bench]'"


class Network:
    """`dag` has its nodes in the order of the file, and `digest` identifies the file's content."""

    def __init__(self, name: str, bif: str) -> None:
        variables = parse_bif(bif)
        self.name, self.digest = name, hashlib.sha256(bif.encode()).hexdigest()[:32]
        self.dag = dag_of(variables)
        self._types = {v.name: pd.CategoricalDtype(v.states) for v in variables}
        self._parents = {v.name: v.parents for v in variables}
        self._thresholds = {v.name: _thresholds(v) for v in variables}

    def sample(self, rows: int, seed: int = 0) -> pd.DataFrame:
        """Independent draws, as categorical columns in the order of `dag`."""
        if rows < 0 or seed < 0:
            raise InputError(f"rows and seed cannot be negative, as in {rows} and {seed}")
        random = np.random.default_rng(seed)
        codes: dict[str, np.ndarray] = {}
        for name in nx.lexicographical_topological_sort(self.dag):
            setting = np.zeros(rows, np.intp)
            for parent in self._parents[name]:
                setting = setting * len(self._types[parent].categories) + codes[parent]
            draw, thresholds = random.random(rows), self._thresholds[name]
            codes[name] = np.zeros(rows, np.min_scalar_type(-len(thresholds) - 1))
            for threshold in thresholds:
                codes[name] += draw >= threshold[setting]
        return pd.DataFrame(
            {v: pd.Categorical.from_codes(codes[v], dtype=self._types[v]) for v in self.dag}
        )


def _thresholds(variable: Variable) -> np.ndarray:
    """[k, setting of the parents]: a uniform draw at or above it falls beyond state k."""
    totals = variable.probabilities.cumsum(axis=1)
    return np.ascontiguousarray((totals / totals[:, -1:]).T[:-1])


def bundled_networks() -> dict[str, Path]:
    """The bnlearn networks inside pgmpy, found without the seconds that importing it takes."""
    package = find_spec("pgmpy")
    if package is None or package.origin is None:
        return {}
    folder = Path(package.origin).parent / "utils/example_models"
    files = [*sorted(folder.glob("*.bif.gz")), *sorted(folder.glob("*.json"))]  # JSON: Gaussian
    return {path.name.partition(".")[0]: path for path in files}


def load_network(name_or_path: str | PathLike[str]) -> Network | GaussianNetwork:
    """A bundled network by name, in any letter case, or a BIF file, plain or gzipped."""
    bundled = bundled_networks()
    path = bundled.get(str(name_or_path).lower(), Path(name_or_path))
    if not path.is_file():
        others = f"the bundled networks are {', '.join(bundled)}"
        advice = others if bundled else f"the bundled networks come with pgmpy: {INSTALL}"
        raise InputError(f"no network or file is called {str(name_or_path)!r}; {advice}")
    if path.suffix == ".json" and path in bundled.values():
        return GaussianNetwork.read(path)
    name = path.name.removesuffix(".bif.gz") if path in bundled.values() else path.name
    with text_of(path) as text:
        return Network(name, text)
