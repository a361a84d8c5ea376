"""Every labelled equivalence class, in shards that can be shared out, saved and resumed."""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from pit_ref.graphs.ancestral import mag_classes
from pit_ref.graphs.classes import shapes
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.members import class_members
from pit_ref.graphs.pag import Pag
from pit_ref.harness.batches import Swept, SweptPags
from pit_ref.harness.problem import Problem
from pit_ref.harness.runs import problems_of, with_pags

SHARD_CLASSES = 50_000  # About a second for all eight algorithms


class Shard(NamedTuple):
    """Some classes of one shape, under all its labellings. Shards sort by nodes, then edges."""

    n: int
    shape: int
    start: int
    stop: int
    classes: int  # Labelled


def shards(top: int, hidden: bool = False) -> list[Shard]:
    """Of the classes of DAGs, or with `hidden`, of ancestral graphs."""
    found = []
    for n in range(1, top + 1):
        for index, shape in enumerate(shapes(n)):
            classes = len(mag_classes(shape).heads if hidden else _classes(n, index))
            labellings = len(shape.labellings)
            for start in range(0, classes, step := SHARD_CLASSES // labellings):
                stop = min(start + step, classes)
                found.append(Shard(n, index, start, stop, (stop - start) * labellings))
    return found


def batch_of(shard: Shard) -> Swept:
    parents = _classes(shard.n, shard.shape)[shard.start : shard.stop]

    @lru_cache(maxsize=8)
    def members(i: int) -> list[Problem]:
        return [Problem(dag) for dag in class_members(Dag(tuple(parents[i].tolist())))]

    return Swept(problems_of(parents), shapes(shard.n)[shard.shape], members)


def batch_of_pags(shard: Shard) -> Swept:
    shape, some = shapes(shard.n)[shard.shape], slice(shard.start, shard.stop)
    classes = mag_classes(shape)

    @lru_cache(maxsize=8)
    def members(i: int) -> list[Problem]:
        return [Problem(dag, None, dag.n - shard.n) for dag in classes.members(shard.start + i)]

    skeleton = np.array(Dag.from_edges(shard.n, shape.edges).skeleton)
    pags = Pag(skeleton, classes.heads[some], classes.parents[some])
    return SweptPags(with_pags(classes.dags[classes.starts[some]], pags), shape, members)


@cache
def _classes(n: int, shape: int) -> np.ndarray:
    return np.array([dag.parents for dag in shapes(n)[shape].classes()], np.uint8)
