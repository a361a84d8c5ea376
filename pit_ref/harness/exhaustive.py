"""Adding up the shards of a sweep, from a checkpoint and from new work, as evidence."""

import logging
from collections.abc import Sequence
from pathlib import Path

from pit_ref.graphs.dag import Dag
from pit_ref.harness.census import Shard, Tally, shards, sweep_shards
from pit_ref.harness.checkpoint import Checkpoint
from pit_ref.harness.outcome import Outcome, Progress

log = logging.getLogger("pit_ref")


def sweep_classes(
    outcomes: Sequence[Outcome],
    top: int,
    path: Path | None,
    scheduler: str | None,
    progress: Progress,
) -> None:
    label, ids = f"all classes of ≤{top} nodes", [outcome.claim.id for outcome in outcomes]
    checkpoint = Checkpoint(path, ids) if path else None
    todo = set(shards(top))
    total = sum(shard.classes for shard in todo)
    # The earliest shard's counterexample wins, whenever that shard ends.
    firsts: dict[int, tuple[Shard, Sequence[int]]] = {}

    def add(shard: Shard, tallies: Sequence[Tally]) -> None:
        todo.remove(shard)
        for i, (met, failed, first) in enumerate(tallies):
            outcomes[i].count(label, shard.classes, met, failed)
            if first:
                firsts[i] = min((shard, first), firsts.get(i, (shard, first)))

    for shard, tallies in checkpoint.finished() if checkpoint else ():
        if shard in todo:
            add(shard, tallies)
    swept = outcomes[0].evidence[label]
    if swept.tried:
        log.info("Resuming from %s, which covers %s classes.", path, f"{swept.tried:,}")
    progress(label, swept.tried, total)
    for shard, tallies in sweep_shards(ids, sorted(todo), scheduler):
        if checkpoint:
            checkpoint.save(shard, tallies)
        add(shard, tallies)
        progress(label, swept.tried, total)

    for i, outcome in enumerate(outcomes):
        outcome.swept_to = top
        if i in firsts:
            outcome.confirm(Dag(tuple(firsts[i][1])))
