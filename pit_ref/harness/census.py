"""Every labelled equivalence class, in shards that can be shared out, saved and resumed."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from pit_ref.graphs.classes import shapes
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.members import class_members
from pit_ref.harness.batches import Swept
from pit_ref.harness.problem import Problem
from pit_ref.harness.runs import problems_of

SHARD_CLASSES = 50_000  # About a second for all eight algorithms


class Shard(NamedTuple):
    """Some classes of one shape, under all its labellings. Shards sort by nodes, then edges."""

    n: int
    shape: int
    start: int
    stop: int
    classes: int  # Labelled


def shards(top: int) -> list[Shard]:
    found = []
    for n in range(1, top + 1):
        for index, shape in enumerate(shapes(n)):
            classes, labellings = len(_classes(n, index)), len(shape.labellings)
            for start in range(0, classes, step := SHARD_CLASSES // labellings):
                stop = min(start + step, classes)
                found.append(Shard(n, index, start, stop, (stop - start) * labellings))
    return found


def batch_of(shard: Shard) -> Swept:
    parents = _classes(shard.n, shard.shape)[shard.start : shard.stop]

    @lru_cache(maxsize=8)
    def members(i: int) -> list[Problem]:
        return [Problem(dag) for dag in class_members(Dag(tuple(parents[i].tolist())))]

    labellings = shapes(shard.n)[shard.shape].labellings
    return Swept(problems_of(parents), labellings, members, shape=8 * shard.shape + shard.n)


@cache
def _classes(n: int, shape: int) -> np.ndarray:
    return np.array([dag.parents for dag in shapes(n)[shape].classes()], np.uint8)
