"""The paper's definitions, word for word and by brute force.

These are slow on purpose: they share nothing with the oracle, Algorithm 4 or the CPDAG, which are
checked against them. A graph here is a tuple of neighbour sets, such as `Dag.skeleton`.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations, pairwise, product

from pit_ref.graphs.dag import Dag
from pit_ref.sets import NodeSet, contains, members, node_set, overlap, plus, size

Skeleton = tuple[NodeSet, ...]
Trail = tuple[int, ...]

_remembered = lru_cache(maxsize=4096)  # The orientations of a skeleton ask the same of it.


def subsets(nodes: NodeSet) -> Iterator[NodeSet]:
    """By size."""
    for count in range(size(nodes) + 1):
        yield from map(node_set, combinations(members(nodes), count))


def others(n: int, x: int, y: int) -> NodeSet:
    return node_set(v for v in range(n) if v not in (x, y))


def interior(trails: Iterable[Trail]) -> NodeSet:
    return node_set(v for trail in trails for v in trail[1:-1])


def connected_to(graph: Skeleton, v: int, among: NodeSet) -> NodeSet:
    """The nodes that a path within `among` joins to v, itself included."""
    found = [v]
    for node in found:
        found += [w for w in members(graph[node] & among) if w not in found]
    return node_set(found)


def descendants(dag: Dag, v: int) -> NodeSet:
    return connected_to(dag.children, v, -1)


@_remembered
def trails(graph: Skeleton, x: int, y: int) -> list[Trail]:
    found: list[Trail] = []
    growing: list[Trail] = [(x,)]
    while growing:
        trail = growing.pop()
        if trail[-1] == y:
            found.append(trail)
        else:
            growing += [(*trail, v) for v in members(graph[trail[-1]]) if v not in trail]
    return found


def is_active(dag: Dag, trail: Trail, given: NodeSet) -> bool:
    """Definition 5: each collider has a descendant in `given`, and no other node is in it."""
    return all(
        overlap(descendants(dag, v), given)
        if contains(dag.parents[v], a) and contains(dag.parents[v], b)
        else not contains(given, v)
        for a, v, b in zip(trail, trail[1:], trail[2:], strict=False)
    )


def d_separated(dag: Dag, x: int, y: int, given: NodeSet) -> bool:
    """Definition 5."""
    return not any(is_active(dag, trail, given) for trail in trails(dag.skeleton, x, y))


def short_paths(graph: Skeleton, x: int, y: int) -> list[Trail]:
    """Definition 1: the covering paths of length two."""
    return [trail for trail in trails(graph, x, y) if len(trail) == 3]


def long_paths(graph: Skeleton, x: int, y: int) -> list[Trail]:
    """Definition 1: the longer covering paths."""
    return [trail for trail in trails(graph, x, y) if len(trail) > 3]


def essential_parents(dag: Dag, x: int, y: int) -> NodeSet:
    return dag.parents[x] & interior(trails(dag.skeleton, x, y))


@_remembered
def triggers(graph: Skeleton, x: int, y: int) -> NodeSet:
    """Definition 2, W: joined, without X and Y, to the middle of a short covering path."""
    middles = members(interior(short_paths(graph, x, y)))
    rest = others(len(graph), x, y)
    return node_set(v for z in middles for v in members(connected_to(graph, z, rest)))


@_remembered
def blockable_paths(graph: Skeleton, x: int, y: int) -> list[Trail]:
    """Definition 3: the long covering paths that avoid W."""
    return [t for t in long_paths(graph, x, y) if not overlap(node_set(t), triggers(graph, x, y))]


def off_path_nodes(graph: Skeleton, x: int, y: int) -> NodeSet:
    """Definition 3: the nodes of C that lie on no blockable path."""
    blockable = others(len(graph), x, y) & ~triggers(graph, x, y)
    return blockable & ~interior(blockable_paths(graph, x, y))


def holds_link(nodes: NodeSet, trail: Trail) -> bool:
    """Whether two consecutive nodes of the trail are in the set."""
    return any(contains(nodes, a) and contains(nodes, b) for a, b in pairwise(trail))


@_remembered
def blockable_neighbourhoods(graph: Skeleton, x: int, y: int) -> list[NodeSet]:
    """Definition 3, B: the smallest subsets of B̄ that hold a link of every blockable path.

    The paper speaks of "the" smallest. All that tie are listed.
    """
    paths, maximal = blockable_paths(graph, x, y), 0
    for path in paths:
        inside = interior([path])
        for z in members(inside & graph[x]):
            if overlap(inside, graph[z]):
                maximal |= plus(inside & graph[z], z)
    enough = [nodes for nodes in subsets(maximal) if all(holds_link(nodes, t) for t in paths)]
    return [nodes for nodes in enough if size(nodes) == size(enough[0])]


def separators(dag: Dag, x: int, y: int, neighbourhood: NodeSet) -> Iterator[NodeSet]:
    """Definition 4: the essential parents, any components of B, and any off-path set."""
    graph, parents = dag.skeleton, essential_parents(dag, x, y)
    components = sorted({connected_to(graph, v, neighbourhood) for v in members(neighbourhood)})
    for off_path in subsets(off_path_nodes(graph, x, y)):
        for chosen in product(*((0, component) for component in components)):
            yield parents | sum(chosen) | off_path


@_remembered
def blocking_sets(graph: Skeleton, x: int, y: int) -> list[NodeSet]:
    """For the corrected Lemma 4: sets that hold a link of every trail through a component of
    G∖{X, Y} that they meet."""
    rest = others(len(graph), x, y)
    covering = [(t, connected_to(graph, t[1], rest)) for t in trails(graph, x, y) if len(t) > 2]
    return [
        nodes
        for nodes in subsets(rest)
        if all(holds_link(nodes, t) for t, component in covering if overlap(nodes, component))
    ]
