"""The methods that the experiments compare."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import networkx as nx
import pandas as pd

from pit_ref.copula.search import copula_search
from pit_ref.experiments.metrics import cpdag_of
from pit_ref.independence.oracle import Oracle
from pit_ref.learners.api import learn
from pit_ref.learners.result import Result

# The paper names neither its test nor α. These come closest to its counts for PC.
PAPER_SETTINGS = {"test": "chi-square", "alpha": 0.01}

TABU_LENGTH, TABU_PATIENCE = 100, 10  # Moves barred from being undone; losing moves in a row


class Learner(NamedTuple):
    """One of our algorithms as the paper runs it, or with no name, `learn` as it comes."""

    algorithm: str | None

    def prepare(self, data: pd.DataFrame | Oracle, limit: float) -> Callable[[], Result]:
        """The work to be timed, with all its code compiled."""
        options: dict[str, Any] = {"threads": 1}
        if self.algorithm:
            options |= {"algorithm": self.algorithm, "orientation": "paper"}
            options |= {} if isinstance(data, Oracle) else PAPER_SETTINGS
        learn(data, seconds=1e-9, **options)
        return partial(learn, data, seconds=limit, **options)


class LocalSearch(NamedTuple):
    """pyAgrum's search for the best BIC, from the empty graph. It cannot be stopped from inside."""

    tabu: bool

    def prepare(self, data: pd.DataFrame, limit: float) -> Callable[[], nx.DiGraph]:
        """The work to be timed, with the data already parsed."""
        import pyagrum

        names = list(data.columns[data.nunique() > 1])
        if not names:
            return nx.DiGraph
        # Plain labels, which it takes neither for numbers nor for missing values
        labels = {i: "s" + data[name].cat.codes.astype(str) for i, name in enumerate(names)}
        with tempfile.TemporaryDirectory() as folder:
            pd.DataFrame(labels).to_csv(path := Path(folder, "sample.csv"), index=False)
            searcher = pyagrum.BNLearner(str(path))
        searcher.setNumberOfThreads(1)
        searcher.useScoreBIC()
        searcher.useNoPrior()
        if self.tabu:
            searcher.useLocalSearchWithTabuList(TABU_LENGTH, TABU_PATIENCE)
        else:
            searcher.useGreedyHillClimbing()
        return lambda: cpdag_of(
            nx.DiGraph([(names[a], names[b]) for a, b in searcher.learnDAG().arcs()])
        )


class Continuous(NamedTuple):
    """A way to learn from the skewed samples of a Gaussian network."""

    learner: Callable[..., Result]

    def prepare(self, data: pd.DataFrame, limit: float) -> Callable[[], Result]:
        self.learner(data, seconds=1e-9)
        return partial(self.learner, data, seconds=limit)


ORACLE_METHODS = ("pc", "pc-stable", "pit", "bpit-printed", "opt-bpit-printed", "bpit", "opt-bpit")

DISCRETE_METHODS: dict[str, Learner | LocalSearch] = {
    **{name: Learner(name) for name in ORACLE_METHODS},
    "defaults": Learner(None),
    "hill-climbing": LocalSearch(tabu=False),
    "tabu": LocalSearch(tabu=True),
}
GAUSSIAN_METHODS = {
    "fisher-z": Continuous(partial(learn, test="fisher-z", threads=1)),
    "copula": Continuous(partial(learn, test="copula", threads=1)),
    "copula-search": Continuous(copula_search),
    "unscreened-search": Continuous(partial(copula_search, shortlist=None)),
}
METHODS = DISCRETE_METHODS | GAUSSIAN_METHODS
