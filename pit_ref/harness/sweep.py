"""Compiled runs on every labelling of some small problems.

The d-separations of a DAG are tabulated once and serve all its labellings, so a question costs one
look-up. The learner is the source that users run.
"""

from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from pit_ref.algorithms.rules import Proposal, Turn
from pit_ref.algorithms.skeleton import Search
from pit_ref.compiling.jit import inlined, record
from pit_ref.compiling.kernel import Kernel
from pit_ref.graphs.classes import orders
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.dseparation import d_connected
from pit_ref.harness import runs
from pit_ref.harness.runs import MAX_TESTS, Room, Setup, run_all, run_and_judge
from pit_ref.memory import TableFull
from pit_ref.sets import Graph, NodeSet, contains, size

_SETS, _NODES = 128, 8  # Room for 7 nodes
_CALLS = 2 * _NODES**2

# [size, word]: the sets of that size, as the bits of two words
_OF_SIZE = np.array(
    [
        np.packbits(np.bitwise_count(np.arange(_SETS)) == k, bitorder="little").view(np.int64)
        for k in range(_NODES - 2)
    ]
)


def sweep(setup: Setup, n: int, problems: np.ndarray, labellings: np.ndarray) -> np.ndarray:
    """The facts of each problem in turn, under each of the listed rows of `orders(n)`."""
    names = np.zeros(_NODES * _SETS, np.uint8), np.zeros(n, np.uint8), np.zeros(1 << n, np.uint8)
    oracle = TabledOracle(*names, np.zeros(_CALLS + 1, np.int64))
    count = len(problems) * len(labellings)
    return run_all(_sweep, setup, oracle, n, count, problems, labellings, _renamings(n))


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
    tally: np.ndarray  # One bit for each ordered pair and set, then the number of calls
    alpha: float = 0.5

    def begin(self, turn: Turn, proposal: Proposal) -> None:
        pass

    def independent(self, x: int, y: int, given: NodeSet) -> bool:
        # No change, but the compiler drops its checks for negative indices.
        x, y, given = x & _NODES - 1, y & _NODES - 1, given & _SETS - 1
        tally = self.tally
        tally[2 * (x * _NODES + y) + (given >> 6)] |= 1 << (given & 63)
        tally[_CALLS] += 1
        if tally[_CALLS] > MAX_TESTS:
            raise TableFull
        return not contains(
            self.connected[self.old_node[x] * _SETS + self.old_set[given]], self.old_node[y]
        )

    def p_value(self, x: int, y: int, given: NodeSet) -> float:
        return 1.0 if self.independent(x, y, given) else 0.0

    def asked(self, x: int, y: int, given: NodeSet) -> bool:
        there, back = 2 * (x * _NODES + y) + (given >> 6), 2 * (y * _NODES + x) + (given >> 6)
        return contains(self.tally[there] | self.tally[back], given & 63)

    def take_counts(self) -> tuple[int, int, int]:
        """Calls, distinct questions and the largest set since the last time."""
        tally, distinct, low, high, largest = self.tally, 0, 0, 0, 0
        for x in range(_NODES - 1):
            for y in range(x):
                there, back = 2 * (x * _NODES + y), 2 * (y * _NODES + x)
                first, second = tally[there] | tally[back], tally[there + 1] | tally[back + 1]
                distinct += size(first) + size(second)
                low, high = low | first, high | second
        for k in range(_NODES - 2):
            largest = k if low & _OF_SIZE[k, 0] | high & _OF_SIZE[k, 1] else largest
        calls = tally[_CALLS]
        for i in range(_CALLS + 1):
            tally[i] = 0
        return calls, distinct, largest


@inlined
def _tabulate(parents: Graph, children: Graph, n: int, connected: np.ndarray) -> None:
    """For the first n nodes."""
    for x in range(n):
        for given in range(1 << n):
            connected[x * _SETS + given] = d_connected(parents, children, x, given)


_tabulated = Kernel(_tabulate)


class TabledDag(Dag):
    """A DAG of up to 7 nodes, for predicates that ask it about nearly every set."""

    def separated(self, x: int, y: int, given: NodeSet) -> bool:
        return not self._connected[x * _SETS + given] >> y & 1

    @cached_property
    def _connected(self) -> bytes:
        connected = np.zeros(_NODES * _SETS, np.uint8)
        _tabulated(np.array(self.parents), np.array(self.children), self.n, connected)
        return connected.tobytes()


@Kernel
def _sweep(
    find_edges: Any,
    finish: Any,
    search: Search,
    room: Room,
    problems: np.ndarray,
    labellings: np.ndarray,
    renamings: Renamings,
    facts: np.ndarray,
    done: np.ndarray,
) -> None:
    n = len(search.graph)
    oracle: Any = search.examiner
    truth = runs.SHARED if room.informed else runs.COMPELLED
    for d in range(done[0] // len(labellings), len(problems)):
        problem = problems[d]
        _tabulate(problem[runs.PARENTS], problem[runs.CHILDREN], n, oracle.connected)
        for row in labellings[done[0] % len(labellings) :]:
            old_set, renamed = renamings.old_set[row], renamings.new_set[row]
            for given in range(len(old_set)):
                oracle.old_set[given] = old_set[given]
            for v in range(n):
                old = oracle.old_node[v] = renamings.old_node[row, v]
                room.skeleton[v] = renamed[problem[runs.SKELETON, old]]
                room.true_arrows[v] = renamed[problem[truth, old]]
                room.true_parents[v] = renamed[problem[runs.DEFINITE, old]]
                if room.informed:
                    search.possible_parents[v] = renamed[problem[runs.POSSIBLE, old]]
                    search.known_neighbours[v] = renamed[problem[runs.KNOWN, old]]
            run_and_judge(find_edges, finish, search, room, facts, done[0])
            done[0] += 1
