"""FCI's orientation: rules 0-4 and 8-10 of Zhang (2008). Rules 5-7 are for selection bias.

All edges begin as o–o, and * is any mark. Each rule says whether a circle on the edge a *–* b must
give way: to an arrowhead at b, or to the arrow a → b. Two facts lie behind them all. An arrowhead
never points at an ancestor, and a node is no collider on a path that it must block.

>>> from pit_ref.sets.pair_table import SetTable
>>> sepsets = Recorded(SetTable({(0, 3): 0b0100, (1, 3): 0b0100}))
>>> marking = Marking.blank([0b0100, 0b0100, 0b1011, 0b0100], sepsets)  # 0, 1 and 3 around 2
>>> orient_pag(marking, ALL_RULES)
>>> marks = marking.pag.marks()
>>> marks[2, 0] + marks[0, 2], marks[3, 2] + marks[2, 3]  # 0 o→ 2 by rule 0, 2 → 3 by rule 1
('o>', '->')
"""

from typing import NamedTuple, Protocol

from pit_ref.compiling.jit import inlined, jitable, record
from pit_ref.graphs.meek import direct
from pit_ref.graphs.pag import Pag
from pit_ref.graphs.walks import Turns, walk
from pit_ref.sets import (
    Graph,
    NodeSet,
    PairTable,
    contains,
    is_empty,
    last,
    members,
    minus,
    no_nodes,
    node_set,
    overlap,
    plus,
    size,
    union_over,
)


class Separations(Protocol):
    """What is known of the sets that separate x and y. Weak evidence may say no to both."""

    def includes(self, x: int, z: int, y: int) -> bool: ...

    def excludes(self, x: int, z: int, y: int) -> bool: ...


@record
class Recorded(NamedTuple):
    """The one set that the search found stands for all."""

    sepsets: PairTable

    def includes(self, x: int, z: int, y: int) -> bool:
        return contains(self.sepsets[min(x, y), max(x, y)], z)

    def excludes(self, x: int, z: int, y: int) -> bool:
        return not self.includes(x, z, y)


class Marking(NamedTuple):
    pag: Pag
    separations: Separations
    uncovered: Turns  # From a – b to each c that makes a – b – c an unshielded non-collider
    proposed: Pag  # The marks that the round under way will draw
    barred: Graph  # The edges that rules 1-10 leave alone

    @classmethod
    def blank(cls, graph: Graph, separations: Separations) -> "Marking":
        n = len(graph)
        pag, proposed = (Pag(graph, [0] * n, [0] * n) for _ in range(2))
        return cls(pag, separations, Turns.blank(n), proposed, [0] * n)


@inlined
def rule_0(marking: Marking, a: int, b: int) -> bool:
    """a *–* b *–* c, with a, c separated without b: only a collider at b blocks that path."""
    graph = marking.pag.graph
    for c in members(minus(graph[b] & ~graph[a], a)):
        if marking.separations.excludes(a, b, c):
            return True
    return False


@inlined
def rule_1(marking: Marking, a: int, b: int) -> bool:
    """c *→ a o–* b with c, b apart: an arrowhead at a would be a new collider."""
    return overlap(marking.pag.heads[a], marking.uncovered.after[b, a])


@inlined
def rule_2(marking: Marking, a: int, b: int) -> bool:
    """a → c *→ b or a *→ c → b: if b caused a, an arrowhead would point at an ancestor."""
    _, heads, parents = marking.pag
    return contains(union_over(parents, heads[b]) | union_over(heads, parents[b]), a)


@inlined
def rule_3(marking: Marking, a: int, b: int) -> bool:
    """c *→ b ←* d and c *–o a o–* d with c, d apart: a causes c or d, so b cannot cause a."""
    flanks = marking.pag.heads[b] & circles_at(marking.pag, a)
    for c in members(flanks):  # noqa: SIM110 (numba cannot compile `any` over a generator)
        if overlap(flanks, marking.uncovered.after[c, a]):
            return True
    return False


@inlined
def rule_4(marking: Marking, a: int, b: int) -> bool:
    """On a discriminating path d *→ c ↔ … ←* a o–* b each c is a parent of b, so it is in every set
    that separates d from b, and only a can block the path. If the set has a, a is no collider."""
    for d in members(discriminators(marking.pag, a, b)):
        if marking.separations.includes(d, a, b):
            return True
    return False


@inlined
def rule_4_collider(marking: Marking, a: int, b: int) -> bool:
    """On a discriminating path d *→ c ↔ … ←* b o–* a, b is a collider if it is not in the set.
    Both its edges on the path are then ↔."""
    for d in members(discriminators(marking.pag, b, a)):
        if marking.separations.excludes(d, b, a):
            return True
    return False


@inlined
def rule_8(marking: Marking, a: int, b: int) -> bool:
    """a → c → b and a o→ b: a is an ancestor of b."""
    return contains(union_over(marking.pag.parents, marking.pag.parents[b]), a)


@inlined
def rule_9(marking: Marking, a: int, b: int) -> bool:
    """a o→ b, and an uncovered path a, c, …, b with c, b apart: an arrowhead at a would send arrows
    all along that path, by rule 1, and so point at an ancestor."""
    firsts = marking.uncovered.after[b, a] & ~marking.pag.heads[a]
    return contains(walk(marking.uncovered, a, firsts), b)


@inlined
def rule_10(marking: Marking, a: int, b: int) -> bool:
    """a o→ b, and uncovered paths a, c, … and a, d, … to two parents of b, with c, d apart: a
    causes c or d, and so, by rule 1, a parent of b."""
    graph, heads, parents = marking.pag
    firsts = no_nodes(graph)
    for c in members(minus(graph[a] & ~heads[a], b) if size(parents[b]) > 1 else firsts):
        if overlap(walk(marking.uncovered, a, plus(no_nodes(graph), c)), parents[b]):
            if overlap(firsts, marking.uncovered.after[c, a]):
                return True
            firsts = plus(firsts, c)
    return False


@inlined
def circles_at(pag: Pag, a: int) -> NodeSet:
    """The nodes b with a o–* b."""
    circles = pag.graph[a] & ~pag.heads[a]
    for b in members(circles):
        if contains(pag.parents[b], a):
            circles = minus(circles, b)
    return circles


@jitable
def discriminators(pag: Pag, a: int, b: int) -> NodeSet:
    """The nodes d apart from b with a path d *→ c ↔ … ←* a, on which each c is a parent of b."""
    graph, heads, parents = pag
    colliders, waiting = no_nodes(graph), _last_colliders(pag, a, b)
    while not is_empty(waiting):
        c = last(waiting)
        colliders, waiting = plus(colliders, c), minus(waiting, c)
        for other in members(heads[c] & parents[b] & ~colliders):
            if contains(heads[other], c):
                waiting = plus(waiting, other)
    return minus(union_over(heads, colliders) & ~graph[b], b)


@inlined
def _last_colliders(pag: Pag, a: int, b: int) -> NodeSet:
    """The nodes c with a *→ c → b."""
    found = pag.parents[b] & pag.graph[a]
    for c in members(found):
        if not contains(pag.heads[c], a):
            found = minus(found, c)
    return found


RULE_NUMBERS = 0, 1, 2, 3, 4, 8, 9, 10
ALL_RULES = node_set(RULE_NUMBERS)  # A choice of rules is a set of their numbers.
_FIRST_RULES = node_set([1, 2, 3, 4])


@inlined
def rule_for_arrowhead(marking: Marking, a: int, b: int, rules: int) -> int:
    """The first of these rules that turns a *–o b into a *→ b, or 0."""
    if contains(rules, 2) and rule_2(marking, a, b):
        return 2
    if contains(rules, 3) and rule_3(marking, a, b):
        return 3
    return 4 if contains(rules, 4) and rule_4_collider(marking, a, b) else 0


@inlined
def rule_for_arrow(marking: Marking, a: int, b: int, rules: int) -> int:
    """The first of these rules that turns a o–* b into a → b, or 0."""
    if contains(rules, 1) and rule_1(marking, a, b):
        return 1
    if contains(rules, 4) and rule_4(marking, a, b):
        return 4
    if not contains(marking.pag.heads[b], a):
        return 0
    if contains(rules, 8) and rule_8(marking, a, b):
        return 8
    if contains(rules, 9) and rule_9(marking, a, b):
        return 9
    return 10 if contains(rules, 10) and rule_10(marking, a, b) else 0


@jitable
def orient_pag(marking: Marking, rules: int) -> None:
    """Rule 0, then the others until none applies. The costly rules 8-10 wait for rules 1-4."""
    draw_colliders(marking, rules)
    while draw_round(marking, rules & _FIRST_RULES) or draw_round(marking, rules & ~_FIRST_RULES):
        pass


@jitable
def draw_colliders(marking: Marking, rules: int) -> None:
    """Begin anew, with circles and the arrowheads of rule 0."""
    graph, heads, parents = marking.pag
    for b in range(len(graph)):
        heads[b] = parents[b] = no_nodes(graph)
        for a in members(graph[b]):
            if contains(rules, 0) and rule_0(marking, a, b):
                direct(heads, a, b)
            onward = minus(graph[b] & ~graph[a], a)
            for c in members(onward):
                if not marking.separations.includes(a, b, c):
                    onward = minus(onward, c)
            marking.uncovered.after[a, b] = onward


@jitable
def draw_round(marking: Marking, rules: int) -> bool:
    """All that the rules give now, at once, so that the order of the nodes plays no part."""
    (graph, heads, parents), proposed = marking.pag, marking.proposed
    drew = False
    for a in range(len(graph)):
        for b in members(circles_at(marking.pag, a) & ~marking.barred[a]):
            rule = rule_for_arrowhead(marking, b, a, rules)
            if rule:
                direct(proposed.heads, b, a)
                drew = True
            if rule == 4:
                direct(proposed.heads, a, b)
                proposed.heads[a] = proposed.heads[a] | _last_colliders(marking.pag, a, b)
            if rule_for_arrow(marking, a, b, rules):
                direct(proposed.parents, a, b)
                drew = True
    for v in range(len(graph)):
        heads[v] = heads[v] | proposed.heads[v] | proposed.parents[v]
        parents[v] = parents[v] | proposed.parents[v]
        proposed.heads[v] = proposed.parents[v] = no_nodes(graph)
    return drew
