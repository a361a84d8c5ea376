"""The compiled random search, on graphs larger than the sweeps reach."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from pit_ref.cluster import on_threads
from pit_ref.compiling.jit import CORES
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.generators.plain import random_parents
from pit_ref.harness.claim import Verdict
from pit_ref.harness.outcome import Outcome, Progress
from pit_ref.harness.random_runs import runs_on_batch
from pit_ref.harness.shrink import shrink

# One round is a batch of each size. The rare faults lie in sparse graphs with a few long cycles.
BATCHES = {7: 2000, 8: 2000, 10: 2000, 12: 1500, 14: 1000, 16: 600, 20: 300, 24: 100}
MEAN_DEGREES = np.array([1.6, 2, 2.2, 2.2, 2.4, 2.4, 2.6, 2.6, 3])
LABEL = f"random DAGs of {min(BATCHES)}-{max(BATCHES)} nodes"

HUNT_ROUNDS = 1000  # For a counterexample that the record promises: some are one in a million.
SHRINK_ROUNDS = 15  # For another that shrinks further than the one in hand
RELABELLINGS = 30


def search(outcomes: Sequence[Outcome], rounds: int, seed: int, progress: Progress) -> None:
    """Every claim gets the same rounds. Then the hunt goes on for those that need it."""
    runs_on_batch(np.zeros((0, 1), np.int64))["pc"]  # Compile here, where Ctrl-C can stop it.
    for number in range(rounds):
        progress(LABEL, number, rounds)
        _search_round(outcomes, seed, number)
    for number in range(HUNT_ROUNDS):
        if not (hunted := [outcome for outcome in outcomes if _is_hunted(outcome, number)]):
            break
        progress("hunting", number, HUNT_ROUNDS)
        _search_round(hunted, seed, rounds + number)


def _is_hunted(outcome: Outcome, number: int) -> bool:
    if outcome.witness is None:
        return outcome.claim.expected is Verdict.REFUTED and not outcome.alarm
    return number < SHRINK_ROUNDS and _could_be_smaller(outcome)


def _could_be_smaller(outcome: Outcome) -> bool:
    return not outcome.stored and outcome.witness.n > max(outcome.swept_to + 1, min(BATCHES))


def _search_round(outcomes: Sequence[Outcome], seed: int, number: int) -> None:
    claims = [outcome.claim for outcome in outcomes]
    batches = dict(on_threads(partial(_judge_batch, claims, seed, number), BATCHES, CORES))
    for n in BATCHES:
        parents, judged = batches[n]
        for outcome, (met, failing) in zip(outcomes, judged, strict=True):
            outcome.count(LABEL, len(parents), met, len(failing))
            for row in failing[:1]:
                if outcome.witness is None or _could_be_smaller(outcome):
                    fails = partial(_fails, outcome.claim)
                    found = Dag(tuple(parents[row].tolist()))
                    outcome.confirm(shrink(found, fails, RELABELLINGS, seed))


def _judge_batch(claims: Sequence[Any], seed: int, number: int, n: int) -> tuple[np.ndarray, list]:
    parents = random_parents(np.random.default_rng([seed, number, n]), BATCHES[n], n, MEAN_DEGREES)
    runs = runs_on_batch(parents)
    return parents, [claim.judge(runs, len(parents)) for claim in claims]


def _fails(claim: Any, dag: Dag) -> bool:
    return len(claim.judge(runs_on_batch(np.array([dag.parents], np.int64)), 1)[1]) > 0
