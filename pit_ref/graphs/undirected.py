"""Undirected graphs, as each node's set of neighbours."""

from pit_ref.compiling.jit import inlined, jitable
from pit_ref.sets import (
    Graph,
    NodeSet,
    all_nodes,
    is_empty,
    last,
    members,
    minus,
    no_nodes,
    overlap,
    plus,
    size,
    union_over,
)


@inlined
def make_complete(graph: Graph) -> None:
    everyone = all_nodes(graph)
    for v in range(len(graph)):
        graph[v] = minus(everyone, v)


@inlined
def remove_edge(graph: Graph, x: int, y: int) -> None:
    graph[x] = minus(graph[x], y)
    graph[y] = minus(graph[y], x)


@inlined
def max_degree(graph: Graph) -> int:
    degree = 0
    for v in range(len(graph)):
        degree = max(degree, size(graph[v]))
    return degree


@inlined
def count_edges(graph: Graph) -> int:
    ends = 0
    for v in range(len(graph)):
        ends += size(graph[v])
    return ends // 2


@inlined
def reachable(graph: Graph, start: NodeSet, among: NodeSet, wanted: NodeSet) -> NodeSet:
    """The `wanted` nodes that a path within `among` joins to `start`, itself included."""
    frontier, unseen = start, among & ~start
    while overlap(unseen, wanted) and not is_empty(frontier):
        frontier = union_over(graph, frontier) & unseen
        unseen = unseen & ~frontier
    return wanted & among & ~unseen


@inlined
def on_paths(graph: Graph, x: int, y: int) -> NodeSet:
    """PIT's candidates for one pair: the neighbours of x that reach y in G∖{x}."""
    start, others = plus(no_nodes(graph), y), minus(all_nodes(graph), x)
    return reachable(graph, start, others, minus(graph[x], y))


@jitable
def find_branches(graph: Graph, x: int, branches: Graph) -> None:
    """Set branches[y], for each neighbour y of x, to x's neighbours that reach y in G∖{x}."""
    others = minus(all_nodes(graph), x)
    unplaced = graph[x]
    while not is_empty(unplaced):
        start = plus(no_nodes(graph), last(unplaced))
        branch = reachable(graph, start, others, unplaced)
        for y in members(branch):
            branches[y] = branch
        unplaced = unplaced & ~branch


def edges_of(graph: Graph) -> list[tuple[int, int]]:
    return [(x, y) for x in range(len(graph)) for y in members(graph[x]) if x < y]
