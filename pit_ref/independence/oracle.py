"""Exact answers, read off a DAG by d-separation."""

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pit_ref.compiling.jit import record
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.dseparation import d_connected
from pit_ref.graphs.pag import hidden_last
from pit_ref.independence.source import Source
from pit_ref.sets import Graph, NodeSet, contains, is_empty, last
from pit_ref.sets.wide import empty_sets, to_sets

if TYPE_CHECKING:
    import networkx as nx

# Up to this size, plain Python usually finishes before compiled code could be loaded.
INTERPRETED_NODES = 12


class Oracle(Source):
    """The d-separations of a DAG. Learners visit its nodes in the graph's own order, and never
    see the `hidden` ones.

    >>> import networkx as nx
    >>> oracle = Oracle(nx.DiGraph([("A", "B"), ("B", "C")]))
    >>> oracle.independent("A", "C"), oracle.independent("A", "C", {"B"})
    (False, True)
    """

    exact = True

    def __init__(self, dag: "nx.DiGraph | Dag", hidden: Iterable[Hashable] = ()) -> None:
        whole = dag if isinstance(dag, Dag) else Dag.from_networkx(dag)
        names = list(range(dag.n) if isinstance(dag, Dag) else dag)
        order, n = hidden_last(names, hidden)
        self.dag = whole if n == whole.n else whole.reordered(order)
        self.nodes = tuple(names[v] for v in order[:n])

    def independent(self, x: Hashable, y: Hashable, given: Iterable[Hashable] = ()) -> bool:
        """Whether `given` d-separates x and y."""
        return self.dag.separated(*self.question(x, y, given))

    def p_value(self, x: int, y: int, given: NodeSet) -> float:
        return float(self.dag.separated(x, y, given))

    def compiled_test(self) -> "CompiledOracle | None":
        n, observed = self.dag.n, len(self.nodes)
        if observed <= INTERPRETED_NODES or empty_sets(0, n).dtype != empty_sets(0, observed).dtype:
            return None  # Compiled sets are of one width, which the hidden nodes must fit.
        return CompiledOracle.blank(to_sets(self.dag.parents, n), to_sets(self.dag.children, n))


@record
class CompiledOracle(NamedTuple):
    """One walk from x answers for every y, so the latest walk is kept for each highest member."""

    parents: Graph
    children: Graph
    starts: np.ndarray
    givens: Graph
    connected: Graph

    @classmethod
    def blank(cls, parents: np.ndarray, children: np.ndarray) -> "CompiledOracle":
        slots = len(parents) + 1
        givens, connected = (np.zeros_like(parents, shape=slots) for _ in range(2))
        return cls(parents, children, np.full(slots, -1), givens, connected)

    def p_value(self, x: int, y: int, given: NodeSet) -> float:
        if contains(self.parents[x] | self.children[x], y):
            return 0.0  # An edge is an open walk, and most questions are about true edges.
        slot = last(given) + 1
        if self.starts[slot] != x or not is_empty(given ^ self.givens[slot]):
            self.starts[slot] = x
            self.givens[slot] = given
            self.connected[slot] = d_connected(self.parents, self.children, x, given)
        return 0.0 if contains(self.connected[slot], y) else 1.0
