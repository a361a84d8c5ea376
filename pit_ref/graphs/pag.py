"""Graphs with a mark at each end of an edge: an arrowhead, a tail or a circle.

An arrowhead at b says that b is no ancestor of a, a tail says that it is one, and a circle leaves
that open. A maximal ancestral graph (MAG) has no circle. A partial ancestral graph (PAG) has the
marks that all the MAGs of a class share. There is no selection bias, so a tail faces an arrowhead.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from pit_ref.errors import InputError
from pit_ref.graphs.dag import Dag, Edge
from pit_ref.sets import Graph, contains, members, plus

HEAD, TAIL, CIRCLE = ">", "-", "o"


class Pag(NamedTuple):
    graph: Graph  # The skeleton
    heads: Graph  # [b]: the nodes a with a *→ b, where * is any mark
    parents: Graph  # [b]: those of them with a → b

    def marks(self) -> dict[Edge, str]:
        """For (a, b), the mark at b.

        >>> Pag([0b10, 0b01], heads=[0, 0b01], parents=[0, 0]).marks()
        {(0, 1): '>', (1, 0): 'o'}
        """
        pairs = ((a, b) for a in range(len(self.graph)) for b in members(self.graph[a]))
        return {pair: self._mark(*pair) for pair in pairs}

    def _mark(self, a: int, b: int) -> str:
        if contains(self.heads[b], a):
            return HEAD
        return TAIL if contains(self.parents[a], b) else CIRCLE


def ancestors_of(parents: Sequence[int]) -> list[int]:
    """Each node is among its own. The arrows may have cycles."""
    found, grew = [plus(nodes, v) for v, nodes in enumerate(parents)], True
    while grew:
        grew = False
        for v, nodes in enumerate(parents):
            for parent in members(nodes):
                if found[parent] & ~found[v]:
                    found[v], grew = found[v] | found[parent], True
    return found


def hidden_last(names: Sequence[Hashable], hidden: Iterable[Hashable]) -> tuple[list[int], int]:
    """The positions of the nodes, with the observed ones first, and how many those are.

    >>> hidden_last("AUB", ["U"])
    ([0, 2, 1], 2)
    """
    if isinstance(hidden, str) or not isinstance(hidden, Iterable):
        hidden = [hidden]
    unseen = list(hidden)
    for name in unseen:
        if name not in names:
            raise InputError(f"the hidden node {name!r} is not in the graph")
    order = sorted(range(len(names)), key=lambda v: names[v] in unseen)
    return order, len(names) - len(set(unseen))


def mag_of(dag: Dag, n: int) -> Pag:
    """The MAG with the DAG's independences among its first n nodes (Richardson and Spirtes 2002).

    If any of those nodes separate a pair, then so do all the pair's ancestors among them.

    >>> mag_of(Dag.from_edges(3, [(2, 0), (2, 1)]), 2).marks()
    {(0, 1): '>', (1, 0): '>'}
    """
    observed = (1 << n) - 1
    ancestors = [nodes & observed for nodes in ancestors_of(dag.parents)[:n]]
    graph = [0] * n
    for y in range(n):
        for x in range(y):
            if not dag.separated(x, y, (ancestors[x] | ancestors[y]) & ~(1 << x | 1 << y)):
                graph[x], graph[y] = plus(graph[x], y), plus(graph[y], x)
    parents = [graph[v] & ancestors[v] for v in range(n)]
    children = Dag(tuple(parents)).children
    return Pag(graph, [graph[v] & ~children[v] for v in range(n)], parents)
