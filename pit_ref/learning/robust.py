"""Orientation from answers that may disagree: free of node order and of directed cycles.

Colliders are drawn from the weightiest down, then Meek's rules run in rounds. Equal weights and all
the arrows of a round are drawn at once, so no choice rests on the order of the nodes.
"""

from typing import Any, NamedTuple

from pit_ref.algorithms.orientation import is_known
from pit_ref.compiling.jit import inlined, jitable
from pit_ref.graphs.meek import Pdag, direct, is_forced, is_undirected
from pit_ref.learning.colliders import NON_COLLIDER, OPEN
from pit_ref.sets import (
    Graph,
    NodeSet,
    all_nodes,
    contains,
    is_empty,
    members,
    minus,
    no_nodes,
    overlap,
    plus,
    size,
    union_over,
)


class Drawing(NamedTuple):
    pdag: Pdag
    heads: Graph  # The arrows again, by their tails
    proposed: Graph  # [b]: the tails of the arrows into b that await `_draw_proposed`
    conflicts: Graph  # The edges on which the evidence disagrees
    barred: Graph  # The edges that stay undirected, such as conflicts with no stronger side

    @classmethod
    def blank(cls, graph: Graph, barred: Graph) -> "Drawing":
        heads, proposed, conflicts = ([0] * len(graph) for _ in range(3))
        return cls(Pdag.undirected(graph), heads, proposed, conflicts, list(barred))


@jitable
def orient_robustly(
    drawing: Drawing, triples: Any, weights: Any, possible_parents: Graph, informed: bool
) -> None:
    """The triples come by falling weight. `informed`: there is background knowledge.

    >>> drawing = Drawing.blank([0b0010, 0b0101, 0b1010, 0b0100], [0] * 4)  # 0 – 1 – 2 – 3
    >>> orient_robustly(drawing, [(0, 1, 2), (1, 2, 3)], [9.0, 3.0], [], informed=False)
    >>> list(members(drawing.pdag.arrows[1])), list(members(drawing.conflicts[1]))
    ([0, 2], [2])
    """
    graph = drawing.pdag.graph
    for b in range(len(graph) if informed else 0):
        for a in members(graph[b]):
            if is_known(possible_parents, a, b):
                direct(drawing.pdag.arrows, a, b)
                direct(drawing.heads, b, a)

    targets = no_nodes(graph)
    for i in range(len(triples)):
        x, z, y = triples[i][0], triples[i][1], triples[i][2]
        if weights[i] != NON_COLLIDER:
            doubts = drawing.pdag.doubts
            doubts[z, x], doubts[z, y] = plus(doubts[z, x], y), plus(doubts[z, y], x)
        if weights[i] > OPEN:
            _propose_collider(drawing, x, z, y)
            targets = plus(targets, z)
            if i + 1 == len(triples) or weights[i + 1] != weights[i]:
                _draw_proposed(drawing, targets)
                targets = no_nodes(graph)

    touched = all_nodes(graph)
    while not is_empty(touched):
        if informed:  # Rule 4 looks one arrow further back than the others.
            touched = touched | union_over(drawing.heads, touched)
        targets = touched | union_over(graph, touched)
        for b in members(targets):
            for a in members(graph[b] if contains(touched, b) else graph[b] & touched):
                if _is_free(drawing, a, b) and is_forced(drawing.pdag, a, b, informed):
                    direct(drawing.proposed, a, b)
        touched = _draw_proposed(drawing, targets)


@inlined
def _is_free(drawing: Drawing, a: int, b: int) -> bool:
    return is_undirected(drawing.pdag.arrows, a, b) and not contains(drawing.barred[a], b)


@inlined
def _propose_collider(drawing: Drawing, x: int, z: int, y: int) -> None:
    """Its two arrows, or neither if something weightier has pointed one of them away."""
    opposed = drawing.heads[z] & plus(plus(no_nodes(drawing.heads), x), y)
    for tail in (x, y):
        if contains(opposed, tail):
            _join(drawing.conflicts, tail, z)
        elif is_empty(opposed) and _is_free(drawing, tail, z):
            direct(drawing.proposed, tail, z)


@jitable
def _draw_proposed(drawing: Drawing, targets: NodeSet) -> NodeSet:
    """Draw the arrows together, then take back each that opposes another or lies on a cycle.

    Returns the ends of those that stay.
    """
    pdag, heads, proposed, conflicts, barred = drawing
    for b in members(targets):
        for a in members(proposed[b]):
            if not contains(proposed[a], b):
                direct(pdag.arrows, a, b)
                direct(heads, b, a)
    for b in members(targets):
        for a in members(proposed[b]):
            if contains(proposed[a], b) or _leads_to(drawing, b, a):
                _join(conflicts, a, b)
                _join(barred, a, b)
    touched = no_nodes(heads)
    for b in members(targets):
        for a in members(proposed[b]):
            if contains(barred[a], b):
                pdag.arrows[b], heads[a] = minus(pdag.arrows[b], a), minus(heads[a], b)
            else:
                touched = plus(plus(touched, a), b)
        proposed[b] = no_nodes(heads)
    return touched


@inlined
def _leads_to(drawing: Drawing, a: int, b: int) -> bool:
    """Searches from both ends, since in a large graph one of them usually runs out soon."""
    after_a = down = plus(no_nodes(drawing.heads), a)
    before_b = up = plus(no_nodes(drawing.heads), b)
    while not (is_empty(down) or is_empty(up) or overlap(after_a, before_b)):
        if size(after_a) <= size(before_b):
            down = union_over(drawing.heads, down) & ~after_a
        else:
            up = union_over(drawing.pdag.arrows, up) & ~before_b
        after_a, before_b = after_a | down, before_b | up
    return overlap(after_a, before_b)


@inlined
def _join(graph: Graph, a: int, b: int) -> None:
    graph[a], graph[b] = plus(graph[a], b), plus(graph[b], a)
