"""Whether each unshielded triple x – z – y is a collider, a non-collider or open.

The verdict is one number, the triple's weight. A collider's is positive, and grows with the
evidence for it.
"""

import math
from typing import Any

from pit_ref.algorithms.skeleton import Search
from pit_ref.compiling.jit import inlined, jitable
from pit_ref.sets import (
    Graph,
    NodeSet,
    PairTable,
    above,
    contains,
    lowest,
    members,
    minus,
    next_subset,
    plus,
    size,
)

Triple = tuple[int, int, int]  # (x, z, y)

OPEN, NON_COLLIDER = 0.0, -1.0
RECORDED = 3.0  # The weight of a collider that rests on its one separating set

# A survey tries sets up to this much larger than the one that first separated the pair.
MARGIN = 1

# A collider's best p-value without z must be the first of these times its best with z, and a
# non-collider's best with z the second times its best without. Near ties are mostly weak edges or
# chance, and either mistake sends wrong arrows far through Meek's rules.
COLLIDER_RATIO, NON_COLLIDER_RATIO = 10, 100


@jitable
def list_triples(graph: Graph, triples: Any) -> int:
    """Write the unshielded triples, and return their number."""
    count = 0
    for z in range(len(graph)):
        for x in members(graph[z]):
            for y in members(above(graph[z] & ~graph[x], x)):
                triples[count] = x, z, y
                count += 1
    return count


@inlined
def recorded_weight(sepsets: PairTable, x: int, z: int, y: int) -> float:
    """By the separating set that the search found."""
    return NON_COLLIDER if contains(sepsets[x, y], z) else RECORDED


@inlined
def surveyed_weight(without_z: float, with_z: float, alpha: float) -> float:
    """By the best p-values of a `survey`.

    >>> surveyed_weight(0.5, 0.001, 0.01), surveyed_weight(0.5, 0.2, 0.01)
    (6.21461, 0.0)
    >>> surveyed_weight(1e-9, 0.2, 0.01)
    -1.0
    """
    # Rounding makes a tie of p-values that differ only by the order of a sum.
    lead = round(math.log(max(without_z, 1e-300) / max(with_z, 1e-300)), 5)
    if without_z > alpha:
        return lead if lead > math.log(COLLIDER_RATIO) else OPEN
    return NON_COLLIDER if with_z > alpha and -lead > math.log(NON_COLLIDER_RATIO) else OPEN


@jitable
def survey(search: Search, triples: Any, margin: int, max_sets: float, best: Any) -> None:
    """Ask again: best[i] is the largest p-value of x and y given sets without z, and with z.

    Which set a search meets first depends on the node order, but under a stable algorithm its size
    does not, and nothing else is used. The sets come from the neighbours that x and y ended with.
    If none of those separates, a stable algorithm turns to the neighbours that they had when the
    level that removed their edge began.

    The sets without z come first. Those with z stop once they make it a non-collider, which no
    further one could undo.
    """
    for i in range(len(triples)):
        x, z, y = triples[i][0], triples[i][1], triples[i][2]
        m = size(search.sepsets[x, y])
        for again in range(2 if search.stable else 1):
            if max(best[i, 0], best[i, 1]) <= search.examiner.alpha:  # type: ignore[attr-defined]
                for side, a, b in ((0, x, y), (0, y, x), (1, x, y), (1, y, x)):
                    pool = _neighbours_at(search, a, m) if again else search.graph[a]
                    pool = minus(pool & search.possible_parents[a], b)
                    sizes = (m, m) if again else (0, m + margin)
                    _ask_all(search.examiner, (a, z, b), side, pool, sizes, max_sets, best[i])


@inlined
def _neighbours_at(search: Search, a: int, m: int) -> NodeSet:
    neighbours = search.graph[a]
    for v in range(len(search.graph)):
        if v != a and size(search.sepsets[min(a, v), max(a, v)]) >= m:
            neighbours = plus(neighbours, v)
    return neighbours


@inlined
def _ask_all(
    examiner: Any, triple: Triple, side: int, pool: NodeSet, sizes: Any, max_sets: float, best: Any
) -> None:
    """The sets without z for side 0, and with z for 1. A size that has too many is skipped."""
    a, z, b = triple
    sets = 1.0  # Of each size in turn
    for count in range(min(sizes[1], size(pool)) + 1):
        more = count >= sizes[0] and (count < 2 or sets <= max_sets)
        given = lowest(pool, count)
        while more:
            if contains(given, z) == side:
                if side and surveyed_weight(best[0], best[1], examiner.alpha) == NON_COLLIDER:
                    return
                p = examiner.p_value(a, b, given)
                if p > best[side]:
                    best[side] = p
            more, given = next_subset(pool, given)
        sets = sets * (size(pool) - count) / (count + 1)
