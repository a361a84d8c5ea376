"""The marks that a MAG shares with its whole class, without listing the class.

Equivalent MAGs are those with one skeleton that agree on which "triples with order" are colliders
(Ali, Richardson and Spirtes 2009; Claassen and Bucur 2022). For each mark, a SAT solver finds such
a graph in which it differs, or shows that there is none. This is the truth that FCI is held to, so
it uses neither separating sets nor Zhang's rules.
"""

from collections.abc import Iterator

from pysat.solvers import Minisat22

from pit_ref.graphs.pag import Pag
from pit_ref.sets import contains, members, minus, node_set


def shared_marks(mag: Pag) -> Pag:
    """
    >>> from pit_ref.graphs.dag import Dag
    >>> from pit_ref.graphs.pag import mag_of
    >>> marks = shared_marks(mag_of(Dag.from_edges(4, [(0, 2), (1, 2), (2, 3)]), 4)).marks()
    >>> marks[2, 0] + marks[0, 2], marks[3, 2] + marks[2, 3]  # 0 o→ 2 → 3
    ('o>', '->')
    """
    graph, n = mag.graph, len(mag.graph)
    arcs = [(a, b) for a in range(n) for b in members(graph[a])]

    def causes(a: int, b: int) -> int:
        """The variable for "a is an ancestor of b". On an edge, that is a tail at a."""
        return a * n + b + 1

    clauses = [[-causes(v, v)] for v in range(n)]
    clauses += [[-causes(v, a), -causes(a, b), causes(v, b)] for a, b in arcs for v in range(n)]
    for a, b, c in _triples_with_order(mag):
        if _collides(mag, a, b, c):
            clauses.append([-causes(b, a)])
        else:
            clauses.append([causes(b, a), causes(b, c)])

    shared = {causes(a, b) * (1 if contains(mag.parents[b], a) else -1) for a, b in arcs}
    with Minisat22(bootstrap_with=clauses) as solver:
        for mark in list(shared):
            if mark in shared and solver.solve(assumptions=[-mark]):
                shared.intersection_update(solver.get_model())
    heads = [node_set(a for a in members(graph[b]) if -causes(b, a) in shared) for b in range(n)]
    parents = [node_set(a for a in members(graph[b]) if causes(a, b) in shared) for b in range(n)]
    return Pag(graph, heads, parents)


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
