"""Partially directed graphs and Meek's rules (Meek 1995).

Each rule says whether the undirected edge a – b must be a → b.

>>> pdag = Pdag.undirected([0b010, 0b101, 0b010])  # 0 – 1 – 2
>>> direct(pdag.arrows, 0, 1)
>>> rule_1(pdag, 1, 2), rule_2(pdag, 1, 2)
(True, False)
"""

from typing import NamedTuple

from pit_ref.compiling.jit import inlined, jitable
from pit_ref.sets import (
    Graph,
    NodeSet,
    PairTable,
    contains,
    members,
    minus,
    overlap,
    plus,
    union_over,
)
from pit_ref.sets.pair_table import SetTable


class Pdag(NamedTuple):
    graph: Graph  # The skeleton
    arrows: Graph  # [b]: the nodes a with a → b
    doubts: PairTable  # [a, b]: the nodes c for which c – a – b may be a collider, though not drawn

    @classmethod
    def undirected(cls, graph: Graph) -> "Pdag":
        return cls(graph, [0] * len(graph), SetTable())


@inlined
def is_undirected(arrows: Graph, a: int, b: int) -> bool:
    return not (contains(arrows[b], a) or contains(arrows[a], b))


@inlined
def direct(arrows: Graph, a: int, b: int) -> None:
    arrows[b] = plus(arrows[b], a)


@inlined
def not_colliding(pdag: Pdag, a: int, b: int) -> NodeSet:
    """The neighbours c of a, apart from b, for which c → a ← b is ruled out."""
    return minus(pdag.graph[a] & ~pdag.graph[b] & ~pdag.doubts[a, b], b)


@inlined
def rule_1(pdag: Pdag, a: int, b: int) -> bool:
    """c → a with c, b apart: b → a would be a new immorality."""
    return overlap(pdag.arrows[a], not_colliding(pdag, a, b))


@inlined
def rule_2(pdag: Pdag, a: int, b: int) -> bool:
    """a → c → b: b → a would close a cycle."""
    return contains(union_over(pdag.arrows, pdag.arrows[b]), a)


@inlined
def rule_3(pdag: Pdag, a: int, b: int) -> bool:
    """a – c → b and a – d → b with c, d apart: b → a would force the immorality c → a ← d."""
    graph, arrows, _ = pdag
    flanks = arrows[b] & graph[a] & ~arrows[a]
    for c in members(flanks):
        if contains(arrows[c], a):
            flanks = minus(flanks, c)
    for c in members(flanks):  # noqa: SIM110 (numba cannot compile `any` over a generator)
        if overlap(flanks, not_colliding(pdag, a, c)):
            return True
    return False


@inlined
def rule_4(pdag: Pdag, a: int, b: int) -> bool:
    """d → c → b, both beside a, with d, b apart: b → a would force the immorality d → a ← b.

    It adds nothing to the other rules, unless some arrows come from background knowledge.
    """
    graph, arrows, _ = pdag
    return overlap(union_over(arrows, arrows[b] & graph[a]), not_colliding(pdag, a, b))


RULES = {1: rule_1, 2: rule_2, 3: rule_3, 4: rule_4}


@inlined
def is_forced(pdag: Pdag, a: int, b: int, with_rule_4: bool) -> bool:
    forced = rule_1(pdag, a, b) or rule_2(pdag, a, b) or rule_3(pdag, a, b)
    return forced or (with_rule_4 and rule_4(pdag, a, b))


@jitable
def close_under_meek(pdag: Pdag, with_rule_4: bool) -> bool:
    """Draw arrows until no rule applies. Says whether there were any to draw."""
    graph, arrows, _ = pdag
    drew, changed = False, True
    while changed:
        changed = False
        for a in range(len(graph)):
            for b in members(graph[a] & ~arrows[a]):
                if is_undirected(arrows, a, b) and is_forced(pdag, a, b, with_rule_4):
                    direct(arrows, a, b)
                    drew = changed = True
    return drew
