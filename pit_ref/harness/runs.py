"""What the claims about the learners look at: the faults and the cost of a run under the oracle."""

from typing import Any, NamedTuple

import numpy as np

from pit_ref.algorithms.orientation import orient
from pit_ref.algorithms.rules import Algorithm, Rule
from pit_ref.algorithms.skeleton import Search, find_skeleton, search_level
from pit_ref.compiling.jit import inlined
from pit_ref.sets import (
    Graph,
    narrow,  # noqa: F401 (these runs use one-word sets)
    size,
)


class Facts(NamedTuple):
    """Of one run, as numbers, or of a batch of runs, as arrays."""

    lost_edges: Any
    false_edges: Any
    wrong_arrows: Any  # In the result or in the CPDAG, but not in both
    calls: Any
    distinct: Any


@inlined
def count_faults(
    graph: Graph, arrows: Graph, skeleton: Graph, compelled: Graph
) -> tuple[int, int, int]:
    """The first three `Facts`."""
    lost = false = wrong = 0
    for v in range(len(graph)):
        lost += size(skeleton[v] & ~graph[v])
        false += size(graph[v] & ~skeleton[v])
        wrong += size(arrows[v] ^ compelled[v])
    return lost // 2, false // 2, wrong


class Workspace(NamedTuple):
    """The arrays that one compiled run after another writes over."""

    graph: np.ndarray
    frozen: np.ndarray
    branches: np.ndarray
    arrows: np.ndarray
    skeleton: np.ndarray  # The truth, which the caller fills in
    compelled: np.ndarray
    sepsets: np.ndarray
    old_triggers: np.ndarray

    @classmethod
    def blank(cls, n: int) -> "Workspace":
        return cls(*np.zeros((6, n), np.int64), *np.zeros((2, n, n), np.int64))


@inlined
def run_and_judge(algorithm: Algorithm, oracle: Any, work: Workspace, facts: np.ndarray) -> None:
    """One whole run. The oracle is the loop's examiner, and `take_counts` gives its two counts."""
    if algorithm.rule is Rule.OPT_BPIT:
        for x in range(len(work.graph)):
            for y in range(len(work.graph)):
                work.old_triggers[x, y] = 0
    basis = work.frozen if algorithm.stable else work.graph
    search = Search(
        algorithm, oracle, work.graph, basis, work.sepsets, work.old_triggers, work.branches
    )
    find_skeleton(search, search_level)
    orient(work.graph, work.sepsets, work.arrows)
    facts[0], facts[1], facts[2] = count_faults(
        work.graph, work.arrows, work.skeleton, work.compelled
    )
    facts[3], facts[4] = oracle.take_counts()
