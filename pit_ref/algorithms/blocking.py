"""Algorithm 4: the potentially trigger nodes W and the blockable neighbourhood B of a pair."""

from pit_ref.compiling.jit import inlined
from pit_ref.graphs.undirected import reachable
from pit_ref.sets import (
    Graph,
    NodeSet,
    all_nodes,
    is_empty,
    members,
    minus,
    no_nodes,
    overlap,
    plus,
)


@inlined
def triggers_and_blockers(graph: Graph, x: int, y: int) -> tuple[NodeSet, NodeSet]:
    """W and B of X relative to Y. Lines 4-8 run once, after the loop of lines 2-3."""
    others = minus(minus(all_nodes(graph), x), y)
    triggers = reachable(graph, graph[x] & graph[y], others, others)  # lines 2-3
    blockable = others & ~triggers  # line 4: C
    blockers, entries = no_nodes(graph), graph[x] & blockable
    if is_empty(entries):
        return triggers, blockers

    beyond = blockable & ~entries
    near_y = reachable(graph, graph[y] & beyond, beyond, beyond)  # line 5: R′, within C
    for z in members(entries):  # line 6
        if overlap(graph[z], near_y):  # line 7
            blockers = plus(blockers | (graph[z] & blockable), z)  # line 8
    return triggers, blockers
