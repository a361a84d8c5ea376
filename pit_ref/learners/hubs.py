"""The limit that lets a search on data end, however many neighbours a node has.

A true edge survives every set, so with k candidates it costs 2^k tests. Where one end of an edge
has too many, the edge is searched from its other end alone.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from math import comb

from pit_ref.graphs.bits import Graph, NodeSet, contains, members, node_set, plus, size
from pit_ref.graphs.undirected import find_branches
from pit_ref.learners.algorithms import Algorithm, Rule, propose


def crowded(algorithm: Algorithm, basis: Graph, m: int, max_sets: float) -> dict[int, NodeSet]:
    """For each hub x, the neighbours y for which a stable algorithm has too many sets to try.

    A search is skipped whole or not at all, so the order of the nodes plays no part.
    """
    skipped = {}
    branches = [0] * len(basis)
    for x, neighbours in enumerate(basis):
        if _too_many(size(neighbours) - 1, m, max_sets):
            if algorithm.rule is not Rule.PC:
                find_branches(basis, x, branches)
            ys = node_set(
                y
                for y in members(neighbours)
                for proposal in [propose(algorithm, basis, branches, None, x, y, m)]
                if _too_many(size(proposal.candidates), m, max_sets)
            )
            if ys:
                skipped[x] = ys
    return skipped


@contextmanager
def hidden(graph: Graph, skipped: dict[int, NodeSet]) -> Iterator[None]:
    """Take these neighbours from their hubs, then give back those that were not separated."""
    for x, ys in skipped.items():
        graph[x] &= ~ys
    try:
        yield
    finally:
        for x, ys in skipped.items():
            for y in members(ys):
                if contains(graph[y] | skipped.get(y, 0), x):
                    graph[x] = plus(graph[x], y)


def _too_many(candidates: int, m: int, max_sets: float) -> bool:
    """At this level or an earlier one. Single candidates are always tried."""
    return 1 < m <= candidates and comb(candidates, min(m, candidates // 2)) > max_sets
