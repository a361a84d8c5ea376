"""The methods that the experiments compare."""

import math
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import networkx as nx
import numpy as np
import pandas as pd

from pit_ref.algorithms.rules import Algorithm
from pit_ref.errors import InputError
from pit_ref.graphs.comparison import cpdag_of, graph_of
from pit_ref.independence.data import DataTest
from pit_ref.independence.oracle import Oracle
from pit_ref.independence.redundancy import CONSTANT
from pit_ref.independence.screened import Screened
from pit_ref.learning.catalogue import algorithm_named
from pit_ref.learning.learn import learn
from pit_ref.learning.result import Result
from pit_ref.learning.score.copula_search import copula_search

TABU_LENGTH, TABU_PATIENCE = 100, 10  # Moves barred from being undone; losing moves in a row


class PaperTest(DataTest):
    """The test that comes closest to the paper's counts, for it names neither a test nor α.

    It has none of our safeguards: it answers however little the data, treats a copy of a column
    like any other column, and leaves the search around a hub unbounded.
    """

    def __init__(self, data: pd.DataFrame) -> None:
        super().__init__(data, "chi-square", alpha=0.01)
        self.originals = np.where(self.originals == CONSTANT, CONSTANT, range(len(self.nodes)))
        self.max_sets = self.always_answers = math.inf

    def compiled_test(self) -> Screened:
        return self.screened(self.family.insistent_tester())


class PaperMethod(NamedTuple):
    """An algorithm as the paper runs it, or with none, `learn` as it comes."""

    algorithm: str | Algorithm | None

    def prepare(self, data: pd.DataFrame | Oracle, limit: float) -> Callable[[], Result]:
        """The work to be timed, with all its code compiled."""
        self._learn(data, seconds=1e-9)
        return partial(self._learn, data, limit)

    def _learn(self, data: pd.DataFrame | Oracle, seconds: float) -> Result:
        if self.algorithm is None:
            return learn(data, threads=1, seconds=seconds)
        source = data if isinstance(data, Oracle) else PaperTest(data)
        return learn(source, self.algorithm, orientation="paper", threads=1, seconds=seconds)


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


class WithDefaults(NamedTuple):
    """One of our learners as a user calls it, with all its safeguards."""

    learner: Callable[..., Result]

    def prepare(self, data: pd.DataFrame | Oracle, limit: float) -> Callable[[], Result]:
        self.learner(data, seconds=1e-9)
        return partial(self.learner, data, seconds=limit)


class Andrey(NamedTuple):
    """andrey-core's "fci" or "ges", as it comes. It cannot be stopped from inside."""

    function: str
    for_categories: dict[str, str]  # The option that selects its test or score for them

    def prepare(self, data: pd.DataFrame, limit: float) -> Callable[[], nx.DiGraph]:
        """The work to be timed, with its modules loaded and the categories numbered."""
        import andrey

        options = self.for_categories if data.dtypes.iloc[0] == "category" else {}
        data = data.loc[:, data.nunique() > 1]
        if data.shape[1] < 2:
            return nx.DiGraph
        if options:
            data = data.apply(lambda column: column.factorize(sort=True)[0])
        search, names = partial(getattr(andrey, self.function), **options), list(data)
        search(data[names[:2]])

        def work() -> nx.DiGraph:
            codes = search(data).structure.to_numpy()  # [a, b] is the mark at a.
            if self.function == "ges":
                return nx.DiGraph((names[a], names[b]) for a, b in np.argwhere(codes == 1))
            marks = {(names[b], names[a]): " ->o"[codes[a, b]] for a, b in np.argwhere(codes)}
            return graph_of(names, marks)

        return work


Method = PaperMethod | LocalSearch | WithDefaults | Andrey

# Those that return a PAG, and so allow for hidden nodes
PAG_METHODS: dict[str, Method] = {
    "fci": WithDefaults(partial(learn, algorithm="fci", threads=1)),
    "fci-pit": WithDefaults(partial(learn, algorithm="fci-pit", threads=1)),
    "andrey-fci": Andrey("fci", {"indep_test": "chisq"}),
}

_BY_SCORE: dict[str, Method] = {
    "score-search": WithDefaults(partial(learn, algorithm="score-search", threads=1)),
    "andrey-ges": Andrey("ges", {"score_func": "local_score_BDeu"}),
}

# What runs by default: the paper's five algorithms, the two repairs, and five rivals
_ALGORITHMS = ("pc", "pc-stable", "pit", "bpit-printed", "opt-bpit-printed", "bpit", "opt-bpit")
DISCRETE_METHODS: dict[str, Method] = {
    **{name: PaperMethod(name) for name in _ALGORITHMS},
    "defaults": PaperMethod(None),
    "hill-climbing": LocalSearch(tabu=False),
    "tabu": LocalSearch(tabu=True),
    **_BY_SCORE,
}
GAUSSIAN_METHODS: dict[str, Method] = {
    "fisher-z": WithDefaults(partial(learn, test="fisher-z", threads=1)),
    "copula": WithDefaults(partial(learn, test="copula", threads=1)),
    "copula-search": WithDefaults(copula_search),
    "unscreened-search": WithDefaults(partial(copula_search, shortlist=None)),
    **_BY_SCORE,
}
METHODS = DISCRETE_METHODS | GAUSSIAN_METHODS | PAG_METHODS


def method_named(text: str) -> tuple[str, Method]:
    """A method and its name in the tables: one of the above, or any algorithm or FILE.py:NAME.

    >>> method_named("pit-stable")[0]
    'pit-stable'
    """
    if text in METHODS:
        return text, METHODS[text]
    try:
        algorithm = algorithm_named(text)
    except InputError as error:
        if ":" in text:
            raise
        others = ", ".join(name for name in METHODS if name not in _ALGORITHMS)
        raise InputError(f"{error}; the other methods are {others}") from None
    return algorithm.name, PaperMethod(algorithm)


def takes_oracle(method: Method) -> bool:
    if method in PAG_METHODS.values():
        return isinstance(method, WithDefaults)
    return isinstance(method, PaperMethod) and method.algorithm is not None
