"""The limit that lets a search on data end, however many neighbours a node has.

A true edge survives every set, so with k candidates it costs 2^k tests. Where one end of an edge
has too many, the edge is searched from its other end alone.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import comb, inf

from pit_ref.algorithms.rules import Turn
from pit_ref.algorithms.skeleton import Search, proposal_at
from pit_ref.graphs.undirected import find_branches
from pit_ref.independence.source import Source
from pit_ref.sets import Graph, NodeSet, contains, members, minus, plus, size

# Asking the source whether it would decline a whole search pays only if that has more sets.
FEW_SETS = 200


@dataclass
class Hubs:
    """Chooses the searches that a stable algorithm skips.

    A search is skipped whole or not at all, so the order of the nodes plays no part.
    """

    source: Source
    max_sets: float
    crowded: set[int] = field(default_factory=set)  # The nodes at which the limit applied
    declined: int = 0  # Searches in which the test would have answered nothing, so at no loss

    def to_skip(self, search: Search, m: int) -> dict[int, NodeSet]:
        """For each hub x, the neighbours y that it does not search at this level."""
        skipped: dict[int, NodeSet] = defaultdict(int)
        for x, y, candidates in self._large_searches(search, m):
            if m > self.source.always_answers and self.source.declines(x, y, candidates, m):
                self.declined += 1
            elif _too_many(size(candidates), m, self.max_sets):
                self.crowded.add(x)
            else:
                continue
            skipped[x] = plus(skipped[x], y)
        return dict(skipped)

    def _large_searches(self, search: Search, m: int) -> Iterator[tuple[int, int, NodeSet]]:
        large = min(self.max_sets, FEW_SETS if m > self.source.always_answers else inf)
        if not search.stable or large == inf:
            return
        rule, basis, branches = search.rule, search.basis, [0] * len(search.basis)
        for x, neighbours in enumerate(basis):
            if rule.seeks_parents and not _too_many(size(neighbours) - 1, m, large):
                continue
            if rule.reads_paths:
                find_branches(basis, x, branches)
            for y in members(search.graph[x] & ~search.known_neighbours[x] if m > 1 else 0):
                turn = Turn(basis, x, y, m, minus(neighbours & branches[y], y), 0)
                candidates = proposal_at(search, turn).candidates
                if _too_many(size(candidates), m, large):
                    yield x, y, candidates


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
