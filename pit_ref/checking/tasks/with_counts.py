"""The task `pag` for a library that takes no oracle, on a table that is as good as one.

It has a row for each setting of the observed nodes, all binary, and the count that a network on the
DAG expects of it. So each d-separation has a chi-square statistic of zero. The network is chosen to
make every other statistic plainly significant.
"""

from functools import lru_cache
from itertools import combinations
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np

from pit_ref.checking.answers import Answers
from pit_ref.checking.puzzle import Puzzle, Unfit
from pit_ref.checking.tasks.with_hidden import PagTask
from pit_ref.graphs.dag import Dag
from pit_ref.sets import members, node_set

if TYPE_CHECKING:
    import pandas as pd

LEAST_CHI_SQUARE = 1000  # For every true dependence, which has at most 64 degrees of freedom
MOST_WITH_HIDDEN = 16  # Nodes. Every setting of them is listed.
NETWORKS_TRIED = 5


class PagFromCountsTask(PagTask):
    """`f(counts)` returns the PAG. `counts` is a Series, indexed by the settings of the nodes."""

    parameters = ("counts",)
    fewest_nodes = 2
    most_nodes = 8
    why_skipped = "no network was found in which every dependence is strong"

    def arguments(self, puzzle: Puzzle, answers: Answers) -> tuple[Any, ...]:
        if puzzle.n > self.most_nodes or puzzle.dag.n > MOST_WITH_HIDDEN:
            raise Unfit("it has too many nodes for a table of counts")
        dag, seed = puzzle.graph(puzzle.dag.parents), strong_seed(puzzle.dag, puzzle.n)
        return (exact_counts(dag, puzzle.observed_names, seed),)


def exact_counts(dag: nx.DiGraph, nodes: list[Any], seed: int) -> "pd.Series":
    """What 10**12 rows of a random binary network would hold. `nodes` are the DAG's first ones."""
    import pandas as pd

    random, values = np.random.default_rng(seed), np.indices([2] * len(dag))
    value, joint = dict(zip(dag, values, strict=True)), 1e12
    for v in dag:
        parents = tuple(value[u] for u in dag if dag.has_edge(u, v))
        chance = random.uniform(0.05, 0.95, [2] * len(parents))[parents]
        joint = joint * np.where(value[v], chance, 1 - chance)
    settings = pd.MultiIndex.from_product([[0, 1]] * len(nodes), names=nodes)
    return pd.Series(np.reshape(joint, (len(settings), -1)).sum(axis=1), settings)


@lru_cache(maxsize=64)
def strong_seed(dag: Dag, n: int) -> int:
    """One whose table shows every dependence among the first n nodes.

    >>> strong_seed(Dag.from_edges(3, [(2, 0), (2, 1)]), n=2)
    0
    """
    pairs = list(combinations(range(n), 2))
    for seed in range(NETWORKS_TRIED):
        counts = exact_counts(dag.to_networkx(), list(range(n)), seed).to_numpy().reshape([2] * n)
        if all(
            dag.separated(x, y, given) or _chi_square(counts, x, y, given) >= LEAST_CHI_SQUARE
            for x, y in pairs
            for given in range(2**n)
            if not given & node_set((x, y))
        ):
            return seed
    raise Unfit


def _chi_square(counts: np.ndarray, x: int, y: int, given: int) -> float:
    strata = np.einsum(counts, range(counts.ndim), [x, y, *members(given)]).reshape(4, -1)
    a, b, c, d = strata
    margins = (a + b) * (c + d) * (a + c) * (b + d)
    return float(np.sum((a + b + c + d) * (a * d - b * c) ** 2 / margins))
