"""Partially directed graphs and Meek's rules (Meek 1995).

A partially directed graph is its skeleton, `graph`, with `arrows[b]`, the nodes a with a → b.
Rule 4 is needed only with background knowledge, which these learners do not take.
"""

from pit_ref.compiling.jit import inlined, jitable
from pit_ref.sets import Graph, contains, members, minus, overlap, plus, union_over


@inlined
def is_undirected(arrows: Graph, a: int, b: int) -> bool:
    return not (contains(arrows[b], a) or contains(arrows[a], b))


@inlined
def direct(arrows: Graph, a: int, b: int) -> None:
    arrows[b] = plus(arrows[b], a)


@inlined
def rule_1(graph: Graph, arrows: Graph, a: int, b: int) -> bool:
    """c → a with c, b apart: b → a would be a new immorality."""
    return overlap(arrows[a], ~graph[b])


@inlined
def rule_2(graph: Graph, arrows: Graph, a: int, b: int) -> bool:
    """a → c → b: b → a would close a cycle."""
    return contains(union_over(arrows, arrows[b]), a)


@inlined
def rule_3(graph: Graph, arrows: Graph, a: int, b: int) -> bool:
    """a – c → b and a – d → b with c, d apart: b → a would force the immorality c → a ← d."""
    flanks = arrows[b] & graph[a] & ~arrows[a]
    for c in members(flanks):
        if contains(arrows[c], a):
            flanks = minus(flanks, c)
    for c in members(flanks):  # noqa: SIM110 (numba cannot compile `any` over a generator)
        if overlap(minus(flanks, c), ~graph[c]):
            return True
    return False


RULES = {1: rule_1, 2: rule_2, 3: rule_3}


@inlined
def is_forced(graph: Graph, arrows: Graph, a: int, b: int) -> bool:
    """Whether a rule turns the undirected edge a – b into a → b."""
    return rule_1(graph, arrows, a, b) or rule_2(graph, arrows, a, b) or rule_3(graph, arrows, a, b)


@jitable
def close_under_meek(graph: Graph, arrows: Graph) -> None:
    changed = True
    while changed:
        changed = False
        for a in range(len(graph)):
            for b in members(graph[a] & ~arrows[a]):
                if is_undirected(arrows, a, b) and is_forced(graph, arrows, a, b):
                    direct(arrows, a, b)
                    changed = True
