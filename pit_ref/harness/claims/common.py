"""The small vocabulary that the claims share."""

from collections.abc import Iterator
from itertools import combinations, permutations

from pit_ref.graphs.dag import Dag
from pit_ref.sets import NodeSet, contains, members


def braces(nodes: NodeSet) -> str:
    return "{" + ", ".join(map(str, members(nodes))) + "}"


def pairs(dag: Dag) -> Iterator[tuple[int, int]]:
    return combinations(range(dag.n), 2)


def ordered_pairs(dag: Dag) -> Iterator[tuple[int, int]]:
    return permutations(range(dag.n), 2)


def adjacent(dag: Dag, x: int, y: int) -> bool:
    return contains(dag.skeleton[x], y)
