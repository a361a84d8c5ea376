"""Every maximal ancestral graph of up to 6 nodes, in classes by the independences that it implies.

This is the definition of the PAG, by brute force. Each MAG stands as the DAG that has a hidden
parent in place of each ↔, so that d-separation gives its independences.
"""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from pit_ref.compiling.jit import inlined
from pit_ref.compiling.kernel import Kernel
from pit_ref.graphs.classes import Shape
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.dseparation import d_connected
from pit_ref.graphs.meek import direct
from pit_ref.sets import Graph, contains, narrow  # noqa: F401 (these sets are one word)

MAX_OBSERVED = 6
_AT_ONCE = 3**10


class MagClasses(NamedTuple):
    """Those of one skeleton. In each class, the MAGs with the fewest ↔ come first."""

    dags: np.ndarray  # [MAG, node]: the parents. Unused hidden nodes fill up each row.
    starts: np.ndarray  # Where each class begins, and where the last one ends
    heads: np.ndarray  # [class, node], as in a `Pag`: the marks that all its MAGs share
    parents: np.ndarray

    def members(self, index: int) -> list[Dag]:
        n, rows = self.heads.shape[1], self.dags[self.starts[index] : self.starts[index + 1]]
        return [Dag(tuple(row[: max(n, max(row).bit_length())])) for row in rows.tolist()]


@cache
def mag_classes(shape: Shape) -> MagClasses:
    """
    >>> classes = mag_classes(Shape(3, ((0, 1), (1, 2))))
    >>> sorted(len(classes.members(i)) for i in range(len(classes.heads)))  # A collider, or none
    [4, 5]
    """
    n, gaps = shape.n, set(combinations(range(shape.n), 2)) - {*map(_sorted, shape.edges)}
    pairs = [np.array(each, np.int64).reshape(-1, 2) for each in (shape.edges, sorted(gaps))]
    widths, total = (n + len(shape.edges), n, len(gaps) + 1), 3 ** len(shape.edges)
    found = []
    for start in range(0, total, _AT_ONCE):
        tables = [np.zeros((min(total, _AT_ONCE), width), np.int64) for width in widths]
        count = _list_mags(start, *pairs, *tables, np.zeros((2, widths[0]), np.int64))
        found.append([table[:count].copy() for table in tables])
    dags, heads, independences = map(np.vstack, zip(*found, strict=True))

    class_of = np.unique(independences, axis=0, return_inverse=True)[1].ravel()
    order = np.lexsort((dags.max(axis=1) >> n, class_of))
    dags, heads = dags[order], heads[order]
    starts = np.searchsorted(class_of[order], np.arange(class_of.max() + 2))
    shared = (np.bitwise_and.reduceat(sets, starts[:-1]) for sets in (heads, dags[:, :n] & heads))
    return MagClasses(dags, starts, *shared)


def _sorted(edge: tuple[int, int]) -> tuple[int, int]:
    return min(edge), max(edge)


@Kernel
def _list_mags(
    start: int,
    edges: np.ndarray,
    gaps: np.ndarray,
    dags: np.ndarray,
    heads: np.ndarray,
    independences: np.ndarray,
    room: np.ndarray,
) -> int:
    """Try each edge as →, ← and ↔, by the digits of a number in base 3. Returns the MAGs' count."""
    count, n, children = 0, heads.shape[1], room[0]
    for number in range(start, start + len(dags)):
        _draw(number, edges, dags[count], children, heads[count])
        is_mag = _is_ancestral(dags[count], heads[count], room[1])
        for i in range(len(gaps) if is_mag else 0):
            x, y, separating = gaps[i, 0], gaps[i, 1], 0
            for given in range(1 << n):
                if not (contains(given, x) or contains(given, y)):
                    connected = d_connected(dags[count], children, x, given)
                    separating |= int(not contains(connected, y)) << given
            independences[count, i] = separating
            is_mag = is_mag and separating != 0  # Maximal: some set separates each pair apart.
        count += is_mag
    return count


@inlined
def _draw(number: int, edges: np.ndarray, parents: Graph, children: Graph, heads: Graph) -> None:
    hidden = len(heads)
    for v in range(len(parents)):
        parents[v] = children[v] = heads[v % len(heads)] = 0
    for i in range(len(edges)):
        number, digit = divmod(number, 3)
        a, b = edges[i, digit % 2], edges[i, 1 - digit % 2]
        direct(heads, a, b)
        if digit == 2:
            direct(heads, b, a)
            direct(parents, hidden, a)
            direct(children, a, hidden)
            a, hidden = hidden, hidden + 1
        direct(parents, a, b)
        direct(children, b, a)


@inlined
def _is_ancestral(parents: Graph, heads: Graph, ancestors: Graph) -> bool:
    """Whether no arrowhead points at an ancestor."""
    n = len(heads)
    for v in range(n):
        ancestors[v] = parents[v]
    for between in range(n):
        for v in range(n):
            ancestors[v] |= ancestors[between] if contains(ancestors[v], between) else 0
    for a in range(n):
        for b in range(n):
            if contains(heads[a], b) and contains(ancestors[b], a):
                return False
    return True
