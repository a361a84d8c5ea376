"""The compiled random search, on graphs larger than the sweeps reach."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from pit_ref.cluster import on_threads
from pit_ref.compiling.jit import CORES
from pit_ref.graphs.compiled.narrow import MAX_NODES
from pit_ref.graphs.dag import Dag
from pit_ref.verification.census import Tally
from pit_ref.verification.families import random_parents
from pit_ref.verification.random_runs import runs_on_batch
from pit_ref.verification.run_claim import RunClaim
from pit_ref.verification.shrink import shrink

# One round: so many DAGs of each size, at a similar cost for each size.
ROUND = {7: 4000, 8: 2500, 9: 1500, 10: 1000, 12: 500, 16: 200, 20: 80, 24: 40}
MEAN_DEGREES = np.array([1.5, 2, 2, 2.5, 2.5, 3, 3.5])
RELABELLINGS = 20


def search_round(
    claims: Sequence[RunClaim], seed: int, number: int, below: int = MAX_NODES
) -> tuple[int, list[list[Tally]]]:
    """The number of DAGs tried, all of under `below` nodes, and each claim's tally for each size."""
    sizes = [n for n in ROUND if n < below]
    batches = dict(on_threads(partial(_tally_batch, claims, seed, number), sizes, CORES))
    return sum(ROUND[n] for n in sizes), [
        [batches[n][i] for n in sizes] for i in range(len(claims))
    ]


def _tally_batch(claims: Sequence[RunClaim], seed: int, number: int, n: int) -> list[Tally]:
    parents = random_parents(np.random.default_rng([seed, number, n]), ROUND[n], n, MEAN_DEGREES)
    runs = runs_on_batch(parents)
    judged = (claim.judge(runs, len(parents)) for claim in claims)
    return [
        Tally(met, len(failing), parents[failing[0]].tolist() if len(failing) else None)
        for met, failing in judged
    ]


def shrink_compiled(claim: RunClaim, dag: Dag, seed: int) -> Dag:
    def fails(smaller: Dag) -> bool:
        parents = np.array([smaller.parents], np.int64)
        return len(claim.judge(runs_on_batch(parents), 1)[1]) > 0

    return shrink(dag, fails, RELABELLINGS, seed)
