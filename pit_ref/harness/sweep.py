"""Compiled runs on every labelling of some small DAGs.

The d-separations of a DAG are tabulated once and serve all its labellings, so a question costs one
look-up. The learner is the source that users run.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from pit_ref.algorithms.rules import Algorithm, Proposal
from pit_ref.compiling.jit import Kernel, record
from pit_ref.graphs.classes import orders
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.dseparation import d_connected
from pit_ref.harness.runs import Facts, Workspace, run_and_judge
from pit_ref.sets import NodeSet, contains, size

_SETS, _NODES = 128, 8  # Room for 7 nodes


def sweep(algorithm: Algorithm, dags: Sequence[Dag], labellings: np.ndarray) -> Facts:
    """The facts of each DAG under each of the listed rows of `orders(n)`, DAG by DAG."""
    n = dags[0].n
    table = np.array([(dag.parents, dag.children, dag.skeleton, dag.compelled) for dag in dags])
    facts = np.empty((len(dags), len(labellings), len(Facts._fields)), np.int32)
    memory = np.zeros(_NODES * _SETS, np.uint8), np.zeros(2 * _NODES**2 + 1, np.int64)
    _sweep(algorithm, table, labellings, _renamings(n), *memory, Workspace.blank(n), facts)
    return Facts(*np.ascontiguousarray(facts.reshape(-1, len(Facts._fields)).T))


class Renamings(NamedTuple):
    """For each order of n nodes: what its nodes and sets were called before, and the reverse."""

    old_node: np.ndarray
    old_set: np.ndarray
    new_set: np.ndarray


@cache
def _renamings(n: int) -> Renamings:
    has_node = (np.arange(1 << n)[None, :] >> np.arange(n)[:, None]) & 1
    old, new = orders(n), np.argsort(orders(n), axis=1)
    return Renamings(
        *(a.astype(np.uint8) for a in (old, (1 << old) @ has_node, (1 << new) @ has_node))
    )


@record
class TabledOracle(NamedTuple):
    connected: np.ndarray  # [x · 128 + given], in the old names
    old_node: np.ndarray
    old_set: np.ndarray
    asked: np.ndarray  # One bit for each ordered pair and set, then the number of calls

    def begin(self, x: int, y: int, m: int, proposal: Proposal) -> None:
        pass

    def independent(self, x: int, y: int, given: NodeSet) -> bool:
        given &= _SETS - 1  # No change, but the compiler drops its checks for negative indices.
        self.asked[(2 * (x * _NODES + y) + (given >> 6)) & 127] |= 1 << (given & 63)
        self.asked[2 * _NODES**2] += 1
        connected = self.connected[self.old_node[x] * _SETS + self.old_set[given]]
        return not contains(connected, self.old_node[y])

    def take_counts(self) -> tuple[int, int]:
        """Calls and distinct questions since the last time."""
        asked, distinct = self.asked, 0
        for x in range(_NODES - 1):
            for y in range(x):
                there, back = 2 * (x * _NODES + y), 2 * (y * _NODES + x)
                distinct += size(asked[there] | asked[back])
                distinct += size(asked[there + 1] | asked[back + 1])
        calls = asked[2 * _NODES**2]
        for i in range(2 * _NODES**2 + 1):
            asked[i] = 0
        return calls, distinct


@Kernel
def _sweep(
    algorithm: Algorithm,
    dags: np.ndarray,
    labellings: np.ndarray,
    renamings: Renamings,
    connected: np.ndarray,
    asked: np.ndarray,
    work: Workspace,
    facts: np.ndarray,
) -> None:
    n = len(work.graph)
    for d in range(len(dags)):
        parents, children, skeleton, compelled = dags[d, 0], dags[d, 1], dags[d, 2], dags[d, 3]
        for x in range(n):
            for given in range(1 << n):
                connected[x * _SETS + given] = d_connected(parents, children, x, given)
        for i in range(len(labellings)):
            row = labellings[i]
            old_node, new_set = renamings.old_node[row], renamings.new_set[row]
            for v in range(n):
                work.skeleton[v] = new_set[skeleton[old_node[v]]]
                work.compelled[v] = new_set[compelled[old_node[v]]]
            oracle = TabledOracle(connected, old_node, renamings.old_set[row], asked)
            run_and_judge(algorithm, oracle, work, facts[d, i])
