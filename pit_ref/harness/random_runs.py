"""Compiled runs on DAGs of up to 62 nodes, too large to tabulate."""

from typing import NamedTuple

import numpy as np

from pit_ref.algorithms.rules import ALGORITHMS, Algorithm, Proposal
from pit_ref.compiling.jit import Kernel, record
from pit_ref.graphs.cpdag import find_compelled
from pit_ref.harness.run_claim import Runs
from pit_ref.harness.runs import Facts, Workspace, run_and_judge
from pit_ref.independence.oracle import CompiledOracle
from pit_ref.learning.memo import TreeMemo, tree_memos
from pit_ref.sets import NodeSet, members, plus


def runs_on_batch(parents: np.ndarray) -> Runs:
    """Each row is a DAG's parent sets."""
    count, n = parents.shape

    def measure(name: str) -> Facts:
        oracle = CompiledOracle.blank(*np.zeros((2, n), np.int64))
        counting = CountingOracle(oracle, tree_memos(n, 1, False)[0], np.zeros(2, np.int64))
        facts = np.empty((count, len(Facts._fields)), np.int64)
        _random_search(ALGORITHMS[name], parents, counting, Workspace.blank(n), facts)
        return Facts(*facts.T)

    return Runs(measure)


@record
class CountingOracle(NamedTuple):
    oracle: CompiledOracle
    memo: TreeMemo
    counts: np.ndarray

    def begin(self, x: int, y: int, m: int, proposal: Proposal) -> None:
        pass

    def independent(self, x: int, y: int, given: NodeSet) -> bool:
        self.counts[0] += 1
        self.counts[1] += self.memo.locate(min(x, y), max(x, y), given)[1]
        return self.oracle.p_value(x, y, given) == 1

    def take_counts(self) -> tuple[int, int]:
        """Calls and distinct questions since the last time."""
        counts = self.counts[0], self.counts[1]
        self.counts[0] = self.counts[1] = 0
        self.memo.clear()
        return counts


@Kernel
def _random_search(
    algorithm: Algorithm,
    dags: np.ndarray,
    counting: CountingOracle,
    work: Workspace,
    facts: np.ndarray,
) -> None:
    n, oracle = len(work.graph), counting.oracle
    for d in range(len(dags)):
        for v in range(n):
            oracle.parents[v], oracle.children[v] = dags[d, v], 0
        for v in range(n):
            for parent in members(dags[d, v]):
                oracle.children[parent] = plus(oracle.children[parent], v)
        for v in range(n):
            work.skeleton[v] = oracle.parents[v] | oracle.children[v]
        for slot in range(n + 1):
            oracle.starts[slot] = -1
        find_compelled(oracle.parents, work.compelled)
        run_and_judge(algorithm, counting, work, facts[d])
