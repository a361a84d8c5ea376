"""Sweeping every labelled class, in shards that can be shared out, saved and resumed."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from pit_ref.algorithms.rules import ALGORITHMS
from pit_ref.cluster import completed, on_threads
from pit_ref.compiling.fingerprint import fingerprint
from pit_ref.compiling.jit import CORES
from pit_ref.errors import InputError
from pit_ref.graphs.classes import orders, shapes
from pit_ref.graphs.dag import Dag
from pit_ref.harness.ledger import CLAIMS
from pit_ref.harness.run_claim import Runs
from pit_ref.harness.sweep import sweep

SHARD_CLASSES = 50_000  # About a second for all eight algorithms

# The code that decides what a sweep finds.
CODE = fingerprint(__name__)


class Shard(NamedTuple):
    """Some classes of one shape, under all its labellings. Shards sort by nodes, then edges."""

    n: int
    shape: int
    start: int
    stop: int
    classes: int  # Labelled


class Tally(NamedTuple):
    met: int
    failed: int
    first: Sequence[int] | None  # The parent sets of the first class that fails


def shards(top: int) -> list[Shard]:
    found = []
    for n in range(1, top + 1):
        for index, shape in enumerate(shapes(n)):
            classes, labellings = len(shape.classes()), len(shape.labellings)
            for start in range(0, classes, step := SHARD_CLASSES // labellings):
                stop = min(start + step, classes)
                found.append(Shard(n, index, start, stop, (stop - start) * labellings))
    return found


def sweep_shards(
    ids: Sequence[str], todo: Sequence[Shard], scheduler: str | None
) -> Iterator[tuple[Shard, list[Tally]]]:
    """Each shard with a tally for each claim, as it finishes."""
    job = partial(tally_shard, ids, CODE)
    if scheduler:
        yield from completed(job, todo, scheduler)
    elif todo:
        yield todo[0], job(todo[0])  # Any compiling is done here, where Ctrl-C can stop it.
        yield from on_threads(job, todo[1:], CORES)


def tally_shard(ids: Sequence[str], code: str, shard: Shard) -> list[Tally]:
    if code != CODE:
        raise InputError("a Dask worker runs other pit-ref code; install the same on every machine")
    labellings = shapes(shard.n)[shard.shape].labellings
    dags = _classes(shard.n, shard.shape)[shard.start : shard.stop]
    runs = Runs(lambda name: sweep(ALGORITHMS[name], dags, labellings), dags[0])
    tallies = []
    for id in ids:
        met, failing = CLAIMS[id].judge(runs, shard.classes)  # type: ignore[attr-defined]
        first = None
        if len(failing):
            dag, labelling = divmod(int(failing[0]), len(labellings))
            first = dags[dag].reordered(orders(shard.n)[labellings[labelling]].tolist()).parents
        tallies.append(Tally(met, len(failing), first))
    return tallies


@lru_cache(maxsize=8)
def _classes(n: int, shape: int) -> list[Dag]:
    return shapes(n)[shape].classes()
