"""Which unshielded triples x – z – y are colliders, and on how much evidence."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from pit_ref.compiling.jit import jitable
from pit_ref.sets import Graph, NodeSet, above, contains, lowest, members, minus, size
from pit_ref.sets.subsets import next_subset

# A survey tries sets up to this much larger than the one that first separated the pair.
MARGIN = 1

# A collider's best p-value without z must be this many times its best with z. Near ties are mostly
# weak edges, and a false collider sends wrong arrows far through Meek's rules.
MIN_RATIO = 10


class Triple(NamedTuple):
    x: int
    z: int
    y: int


Sepsets = Mapping[tuple[int, int], NodeSet]

# (graph, rows of (x, z, y, smallest, largest)) → the result of `best_p_values`
Survey = Callable[[Graph, list[tuple[int, ...]]], np.ndarray]


def unshielded_triples(graph: Graph) -> list[Triple]:
    return [
        Triple(x, z, y)
        for z in range(len(graph))
        for x in members(graph[z])
        for y in members(above(graph[z] & ~graph[x], x))
    ]


def recorded_colliders(triples: list[Triple], sepsets: Sepsets) -> dict[Triple, float]:
    """By the separating sets that the search found, which all weigh the same."""
    return {t: 1.0 for t in triples if not contains(sepsets[t.x, t.y], t.z)}


def surveyed_colliders(
    graph: Graph, sepsets: Sepsets, frozen: Sequence[Graph], alpha: float, survey: Survey
) -> dict[Triple, float]:
    """By asking again: a collider's best p-value without z far exceeds its best with z.

    The logarithm of that ratio is its weight.

    Which set a search meets first depends on the node order, but under a stable algorithm its size
    does not, and nothing else is used. The sets come from the neighbours that x and y ended with.
    If none of those separates, they come from the graph `frozen` for the level that removed the
    edge. An unstable algorithm has no such graphs, and falls back on the set it found.
    """
    triples = unshielded_triples(graph)
    levels = [size(sepsets[t.x, t.y]) for t in triples]
    best = survey(graph, [(*t, 0, m + MARGIN) for t, m in zip(triples, levels, strict=True)])

    unsettled = defaultdict(list)
    for i in np.flatnonzero(best.max(axis=1) <= alpha).tolist():
        unsettled[levels[i]].append(i)
    for m, rows in unsettled.items():
        if frozen:
            best[rows] = survey(frozen[m], [(*triples[i], m, m) for i in rows])
        else:
            for i in rows:
                x, z, y = triples[i]
                best[i] = (0, 1) if contains(sepsets[x, y], z) else (1, 0.5 / MIN_RATIO)

    # Rounding makes a tie of p-values that differ only by the order of a sum.
    logs = np.log(best.clip(1e-300))
    weights = zip(triples, (logs[:, 0] - logs[:, 1]).round(5).tolist(), strict=True)
    return {triple: weight for triple, weight in weights if weight > math.log(MIN_RATIO)}


@jitable
def best_p_values(
    examiner: Any, graph: Graph, rows: Any, max_sets: float, best: np.ndarray
) -> None:
    """For each row, the largest p-value of x and y given neighbours without z, and with z."""
    for i in range(len(rows)):
        row = rows[i]
        x, z, y, smallest, largest = row[0], row[1], row[2], row[3], row[4]
        for a, b in ((x, y), (y, x)):
            pool = minus(graph[a], b)
            sets = 1.0  # Of each size in turn
            for count in range(min(largest, size(pool)) + 1):
                more = count >= smallest and (count < 2 or sets <= max_sets)
                given = lowest(pool, count)
                while more:
                    side = 1 if contains(given, z) else 0
                    best[i, side] = max(best[i, side], examiner.p_value(a, b, given))
                    more, given = next_subset(pool, given)
                sets = sets * (size(pool) - count) / (count + 1)
