"""Sets of nodes as bit masks: node v is bit v. `&`, `|` and `~` are ∩, ∪ and complement.

Python runs these on unbounded integers. Compiled code runs the same callers on one machine word
(`narrow.py`, up to 62 nodes) or on an array of words (`wide.py`, any number of nodes).
"""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

NodeSet: TypeAlias = int

# One set for each node, such as its neighbours or its parents: a list, or an array when compiled.
Graph: TypeAlias = Any

# One set for each ordered pair, indexed by [x, y] and empty until assigned.
PairTable: TypeAlias = Any


def node_set(nodes: Iterable[int]) -> NodeSet:
    return sum(1 << v for v in set(nodes))


def no_nodes(graph: Graph) -> NodeSet:
    return 0


def all_nodes(graph: Graph) -> NodeSet:
    return (1 << len(graph)) - 1


def contains(nodes: NodeSet, v: int) -> bool:
    return (nodes >> v) & 1 == 1


def plus(nodes: NodeSet, v: int) -> NodeSet:
    return nodes | (1 << v)


def minus(nodes: NodeSet, v: int) -> NodeSet:
    return nodes & ~(1 << v)


def is_empty(nodes: NodeSet) -> bool:
    return nodes == 0


def same(some: NodeSet, others: NodeSet) -> bool:
    return some == others


def overlap(some: NodeSet, others: NodeSet) -> bool:
    return some & others != 0


def size(nodes: NodeSet) -> int:
    return nodes.bit_count()


def members(nodes: NodeSet) -> Iterator[int]:
    """The members in ascending order, as they were when the loop began."""
    while nodes:
        yield (nodes & -nodes).bit_length() - 1
        nodes &= nodes - 1


def last(nodes: NodeSet) -> int:
    """The highest member, or -1."""
    return nodes.bit_length() - 1


def before(nodes: NodeSet, v: int) -> int:
    """The highest member below v, or -1."""
    return last(nodes & ((1 << v) - 1))


def lowest_above(nodes: NodeSet, v: int, count: int) -> NodeSet:
    """The `count` lowest members above v, which may be -1."""
    rest = candidates = above(nodes, v)
    for _ in range(count):
        rest &= rest - 1
    return candidates ^ rest


def below(nodes: NodeSet, v: int) -> NodeSet:
    return nodes & ((1 << v) - 1)


def above(nodes: NodeSet, v: int) -> NodeSet:
    return nodes & (-1 << (v + 1))


def digest(nodes: NodeSet) -> int:
    """A number that identifies the set."""
    return nodes


def assign(graph: Graph, v: int, nodes: NodeSet) -> None:
    graph[v] = nodes


def discard(graph: Graph, v: int, member: int) -> None:
    graph[v] = minus(graph[v], member)


def union_over(graph: Graph, nodes: NodeSet) -> NodeSet:
    """The union of graph[v] over the nodes v: their neighbours, say, or their parents."""
    union = 0
    for v in members(nodes):
        union |= graph[v]
    return union
