"""Compiled runs on problems of up to 62 nodes, too large to tabulate."""

from typing import Any, NamedTuple

import numpy as np

from pit_ref.algorithms.rules import Proposal, Turn
from pit_ref.algorithms.skeleton import Search
from pit_ref.compiling.jit import record
from pit_ref.compiling.kernel import Kernel
from pit_ref.harness import runs
from pit_ref.harness.runs import MAX_TESTS, Room, Setup, run_all, run_and_judge
from pit_ref.independence.oracle import CompiledOracle
from pit_ref.learning.memo import TreeMemo, tree_memos
from pit_ref.memory import TableFull
from pit_ref.sets import NodeSet, size

MAX_NODES = 62


def run_each(setup: Setup, n: int, problems: np.ndarray) -> np.ndarray:
    """The facts of each problem, of which the first n nodes are observed."""
    walks, memo = (
        CompiledOracle.blank(*np.zeros((2, problems.shape[-1]), np.int64)),
        tree_memos(n, 1, False, MAX_TESTS),
    )
    oracle = CountingOracle(walks, memo[0], np.zeros(3, np.int64))
    return run_all(_run_each, setup, oracle, n, len(problems), problems)


@record
class CountingOracle(NamedTuple):
    oracle: CompiledOracle
    memo: TreeMemo
    counts: np.ndarray
    alpha: float = 0.5

    def begin(self, turn: Turn, proposal: Proposal) -> None:
        pass

    def independent(self, x: int, y: int, given: NodeSet) -> bool:
        self.counts[0] += 1
        self.counts[1] += self.memo.locate(min(x, y), max(x, y), given)[1]
        self.counts[2] = max(self.counts[2], size(given))
        if self.counts[0] > MAX_TESTS:
            raise TableFull
        return self.oracle.p_value(x, y, given) == 1

    def p_value(self, x: int, y: int, given: NodeSet) -> float:
        return 1.0 if self.independent(x, y, given) else 0.0

    def asked(self, x: int, y: int, given: NodeSet) -> bool:
        return self.memo.holds(min(x, y), max(x, y), given)

    def take_counts(self) -> tuple[int, int, int]:
        """Calls, distinct questions and the largest set since the last time."""
        counts = self.counts[0], self.counts[1], self.counts[2]
        self.counts[0] = self.counts[1] = self.counts[2] = 0
        self.memo.clear()
        return counts


@Kernel
def _run_each(
    find_edges: Any,
    finish: Any,
    search: Search,
    room: Room,
    problems: np.ndarray,
    facts: np.ndarray,
    done: np.ndarray,
) -> None:
    n, oracle = len(search.graph), search.examiner.oracle  # type: ignore[attr-defined]
    truth = runs.SHARED if room.informed else runs.COMPELLED
    for d in range(done[0], len(problems)):
        problem = problems[d]
        for v in range(len(oracle.parents)):
            oracle.parents[v] = problem[runs.PARENTS, v]
            oracle.children[v] = problem[runs.CHILDREN, v]
        for v in range(n):
            room.true_parents[v] = problem[runs.DEFINITE, v]
            room.skeleton[v], room.true_arrows[v] = problem[runs.SKELETON, v], problem[truth, v]
            if room.informed:
                search.possible_parents[v] = problem[runs.POSSIBLE, v]
                search.known_neighbours[v] = problem[runs.KNOWN, v]
        for slot in range(n + 1):
            oracle.starts[slot] = -1
        run_and_judge(find_edges, finish, search, room, facts, d)
        done[0] += 1
