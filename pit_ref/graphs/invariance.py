"""The marks that a MAG shares with its whole class, without listing the class.

Equivalent MAGs are those with one skeleton that agree on which "triples with order" are colliders
(Ali, Richardson and Spirtes 2009; Claassen and Bucur 2022). For each mark, a SAT solver finds such
a MAG in which it differs, or shows that there is none. This is the truth that FCI is held to, so
it uses neither separating sets nor Zhang's rules.
"""

from collections.abc import Iterator

import numpy as np
from pysat.solvers import Minisat22

from pit_ref.graphs.dag import Dag
from pit_ref.graphs.pag import Pag, ancestors_of
from pit_ref.graphs.undirected import reachable
from pit_ref.sets import Graph, above, contains, members, minus, node_set, overlap, plus


def shared_marks(mag: Pag) -> Pag:
    """
    >>> from pit_ref.graphs.pag import mag_of
    >>> marks = shared_marks(mag_of(Dag.from_edges(4, [(0, 2), (1, 2), (2, 3)]), 4)).marks()
    >>> marks[2, 0] + marks[0, 2], marks[3, 2] + marks[2, 3]  # 0 o→ 2 → 3
    ('o>', '->')
    """
    graph, n = mag.graph, len(mag.graph)
    causes = np.arange(1, n * n + 1).reshape(n, n).tolist()  # [a][b]: a is an ancestor of b
    arcs = [(a, b) for a in range(n) for b in members(graph[a])]
    clauses = [[-causes[v][v]] for v in range(n)]
    clauses += [[-causes[v][a], -causes[a][b], causes[v][b]] for a, b in arcs for v in range(n)]
    for a, b, c in _triples_with_order(mag):
        clauses.append([-causes[b][a]] if _collides(mag, a, b, c) else [causes[b][a], causes[b][c]])

    shared = {causes[a][b] * (1 if contains(mag.parents[b], a) else -1) for a, b in arcs}
    with Minisat22(bootstrap_with=clauses) as solver:
        for mark in sorted(shared):
            while mark in shared and solver.solve(assumptions=[-mark]):
                model = solver.get_model()
                tails = [(a, b) for a, b in arcs if model[causes[a][b] - 1] > 0]
                flaws = list(_inducing_paths(graph, Dag.from_edges(n, tails), causes))
                solver.append_formula(flaws)
                if not flaws:
                    shared.intersection_update(model)
    heads = [node_set(a for a in members(graph[b]) if -causes[b][a] in shared) for b in range(n)]
    parents = [node_set(a for a in members(graph[b]) if causes[a][b] in shared) for b in range(n)]
    return Pag(graph, heads, parents)


def _inducing_paths(graph: Graph, arrows: Dag, causes: list[list[int]]) -> Iterator[list[int]]:
    """A clause against each way in which this graph is not maximal: x ↔ … ↔ y through ancestors of
    x or y, which no set can block, though x and y are apart."""
    spouses = [edges & ~directed for edges, directed in zip(graph, arrows.skeleton, strict=True)]
    ends = node_set(v for v, others in enumerate(spouses) if others)
    ancestors = ancestors_of(arrows.parents)
    for x in members(ends):
        for y in members(above(ends & ~graph[x], x)):
            among = minus(minus(ancestors[x] | ancestors[y], x), y)
            between = reachable(spouses, spouses[x] & among, among, among)
            if overlap(between, spouses[y]):
                nodes = plus(plus(between, x), y)
                yield [
                    *(causes[a][b] for a in members(nodes) for b in members(spouses[a] & nodes)),
                    *(-causes[v][x if contains(ancestors[x], v) else y] for v in members(between)),
                ]


def _triples_with_order(mag: Pag) -> Iterator[tuple[int, int, int]]:
    """Both ways round. The unshielded have order, and so has a – b – c if, among those that have,
    q – a – b is a collider and q – a – c is not."""
    graph = mag.graph
    found = [
        (a, b, c)
        for b in range(len(graph))
        for a in members(graph[b])
        for c in members(minus(graph[b] & ~graph[a], a))
    ]
    seen = set(found)
    for q, a, one in found:
        yield q, a, one
        for other in members(graph[a] & graph[one]):
            if (q, a, other) in seen and _collides(mag, q, a, one) != _collides(mag, q, a, other):
                b, c = (one, other) if _collides(mag, q, a, one) else (other, one)
                if (a, b, c) not in seen:
                    seen |= {(a, b, c), (c, b, a)}
                    found += [(a, b, c), (c, b, a)]


def _collides(mag: Pag, a: int, b: int, c: int) -> bool:
    return contains(mag.heads[b], a) and contains(mag.heads[b], c)
