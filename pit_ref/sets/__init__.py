"""Sets of nodes as bit masks: node v is bit v. `&`, `|` and `~` are ∩, ∪ and complement.

Python runs these on unbounded integers. Compiled code runs the same callers on one machine word
(up to 62 nodes) or on a vector of words (any number of nodes): see `narrow` and `wide`.

>>> nodes = plus(node_set([0, 5]), 2)
>>> list(members(nodes & ~node_set([0]))), size(nodes), contains(nodes, 5)
([2, 5], 3, True)
"""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from pit_ref.compiling.jit import inlined

NodeSet: TypeAlias = int

# One set for each node, such as its neighbours or its parents: a list, or an array when compiled.
Graph: TypeAlias = Any

# One set for each ordered pair, indexed by [x, y] and empty until assigned.
PairTable: TypeAlias = Any


def node_set(nodes: Iterable[int]) -> NodeSet:
    return sum(1 << v for v in set(nodes))


def written(nodes: NodeSet) -> str:
    return "{" + ", ".join(map(str, members(nodes))) + "}"


def no_nodes(graph: Graph) -> NodeSet:
    return 0


def plus(nodes: NodeSet, v: int) -> NodeSet:
    return nodes | (1 << v)


def minus(nodes: NodeSet, v: int) -> NodeSet:
    return nodes & ~(1 << v)


def contains(nodes: NodeSet, v: int) -> bool:
    return (nodes >> v) & 1 == 1


def is_empty(nodes: NodeSet) -> bool:
    return nodes == 0


def size(nodes: NodeSet) -> int:
    return nodes.bit_count()


def first(nodes: NodeSet) -> int:
    """The lowest member of a set that is not empty."""
    return (nodes & -nodes).bit_length() - 1


def last(nodes: NodeSet) -> int:
    """The highest member, or -1."""
    return nodes.bit_length() - 1


def all_but_first(nodes: NodeSet) -> NodeSet:
    return nodes & (nodes - 1)


def below(nodes: NodeSet, v: int) -> NodeSet:
    return nodes & ((1 << v) - 1)


def digest(nodes: NodeSet) -> int:
    """A number that identifies the set."""
    return nodes


def members(nodes: NodeSet) -> Iterator[int]:
    """In ascending order."""
    while nodes:
        yield (nodes & -nodes).bit_length() - 1
        nodes &= nodes - 1


# The rest are built from those above, in one form for all three kinds of set.


@inlined
def all_nodes(graph: Graph) -> NodeSet:
    return below(~no_nodes(graph), len(graph))


@inlined
def above(nodes: NodeSet, v: int) -> NodeSet:
    return nodes ^ below(nodes, v + 1)


@inlined
def overlap(some: NodeSet, others: NodeSet) -> bool:
    return not is_empty(some & others)


@inlined
def lowest(nodes: NodeSet, count: int) -> NodeSet:
    """The `count` lowest members."""
    rest = nodes
    for _ in range(count):
        rest = all_but_first(rest)
    return nodes ^ rest


@inlined
def union_over(graph: Graph, nodes: NodeSet) -> NodeSet:
    """The union of graph[v] over the nodes v: their neighbours, say, or their parents."""
    union = no_nodes(graph)
    for v in members(nodes):
        union = union | graph[v]
    return union


@inlined
def next_subset(pool: NodeSet, subset: NodeSet) -> tuple[bool, NodeSet]:
    """Whether another subset of this size follows in lexicographic order, and which.

    The first is `lowest(pool, size)`. The last member with a gap above it moves up one, and those
    after it close up behind it.
    """
    movable = below(subset, max(last(pool & ~subset), 0))
    if is_empty(movable):
        return False, subset
    mover = last(movable)
    kept = below(subset, mover)
    return True, kept | lowest(above(pool, mover), size(subset ^ kept))
