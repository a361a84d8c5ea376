"""Line 12: colliders from the separating sets, then Meek's rules to a fixed point."""

from pit_ref.compiling.jit import inlined, jitable
from pit_ref.graphs.meek import Pdag, close_under_meek, direct, is_undirected
from pit_ref.sets import Graph, PairTable, above, contains, members


@jitable
def orient(pdag: Pdag, sepsets: PairTable) -> None:
    """The paper's plain rule. Where answers disagree, the arrow drawn first stays.

    >>> from pit_ref.sets.pair_table import SetTable
    >>> pdag = Pdag.undirected([0b0100, 0b0100, 0b1011, 0b0100])  # 0, 1 and 3 around 2
    >>> orient(pdag, SetTable({(0, 3): 0b0100, (1, 3): 0b0100}))
    >>> [list(members(tails)) for tails in pdag.arrows]  # 0 → 2 ← 1, and so 2 → 3
    [[], [], [0, 1], [2]]
    """
    graph, arrows = pdag.graph, pdag.arrows
    for z in range(len(graph)):
        for x in members(graph[z]):
            for y in members(above(graph[z] & ~graph[x], x)):
                if not contains(sepsets[x, y], z):
                    for tail in (x, y):
                        if is_undirected(arrows, tail, z):
                            direct(arrows, tail, z)
    close_under_meek(pdag, with_rule_4=False)


@jitable
def orient_with_knowledge(pdag: Pdag, sepsets: PairTable, possible_parents: Graph) -> bool:
    """The known arrows come first, and rule 4 joins in last. Says whether it was needed."""
    for b in range(len(pdag.graph)):
        for a in members(pdag.graph[b]):
            if is_known(possible_parents, a, b):
                direct(pdag.arrows, a, b)
    orient(pdag, sepsets)
    return close_under_meek(pdag, with_rule_4=True)


@inlined
def is_known(possible_parents: Graph, a: int, b: int) -> bool:
    """Whether background knowledge leaves an edge a – b no direction but a → b."""
    return contains(possible_parents[b], a) and not contains(possible_parents[a], b)
