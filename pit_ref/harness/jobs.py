"""The pieces of the gate's work, each of which a worker does alone."""

import contextlib
import time
from collections.abc import Sequence
from functools import cache
from random import Random
from typing import Any

import hypothesis

from pit_ref.errors import InputError
from pit_ref.harness import evidence
from pit_ref.harness.account import account_of, size_of
from pit_ref.harness.batches import Listed
from pit_ref.harness.census import Shard
from pit_ref.harness.checkpoint import code_of
from pit_ref.harness.claim import Claim
from pit_ref.harness.evidence import Evidence
from pit_ref.harness.judging import Judge, Tally
from pit_ref.harness.paper import select
from pit_ref.harness.profiles import Profile
from pit_ref.harness.shrink import shrink

# The processor time that a slow predicate may take, in each worker, before the rest is skipped
SWEEP_SECONDS, OTHER_SECONDS, SHRINK_SECONDS = 10, 1.5, 5
RELABELLINGS, FEW_NODES = 30, 12  # A larger DAG is tried in a tenth as many orders.


class Jobs:
    """Claims and sources are named by their positions, since a worker already has them."""

    def __init__(self, claims: Sequence[Claim], profile: Profile) -> None:
        self.claims, self.profile = claims, profile
        self.sources: dict[Evidence, list[int]] = {}  # With the claims that each serves
        for i, claim in enumerate(claims):
            for source in (evidence.drawn_by(claim.strategy), *claim.evidence):
                self.sources.setdefault(source, []).append(i)
        # The one sweep that goes to a checkpoint or a cluster
        self.census = min(evidence.CENSUSES, key=lambda source: source not in self.sources)
        self._judges: dict[tuple[int, Evidence], Judge] = {}

    def tally(self, number: int, part: Any, served: Sequence[int]) -> list[Tally]:
        """For each of these claims, on one part of one source."""
        source, totals = list(self.sources)[number], dict.fromkeys(served, Tally())
        for about in dict.fromkeys(self.claims[i].about for i in served):
            for batch in source.batches(self.profile, part, about):
                for i in served:
                    if self.claims[i].about == about:
                        totals[i] = _added(totals[i], self._judge(i, source)(batch))
        return list(totals.values())

    def shrink(self, i: int, example: Any) -> Any:
        claim, seed = self.claims[i], self.profile.seed
        if claim.about == "values":
            settings = evidence.hypothesis_settings(self.profile)
            with contextlib.suppress(hypothesis.errors.NoSuchExample):
                found = hypothesis.find(
                    claim.strategy,
                    lambda value: bool(account_of(claim, value)),
                    settings=settings,
                    random=Random(seed),
                )
                return min(example, found, key=size_of)
            return example
        judge = Judge(claim, self.profile, None if claim.patient else SHRINK_SECONDS)
        deadline = time.process_time() + 2 * SHRINK_SECONDS * self.profile.patience

        def fails(smaller: Any) -> bool:
            return (
                smaller.n > 0
                and time.process_time() < deadline
                and judge(Listed([smaller])).failed > 0
            )

        return shrink(example, fails, RELABELLINGS // (1 if example.n <= FEW_NODES else 10), seed)

    def _judge(self, i: int, source: Evidence) -> Judge:
        if (i, source) not in self._judges:
            claim = self.claims[i]
            seconds = (
                SWEEP_SECONDS if source.complete_to(self.profile) else OTHER_SECONDS
            ) * self.profile.patience
            unbounded = claim.patient or (self.profile.thorough and source in evidence.CENSUSES)
            self._judges[i, source] = Judge(claim, self.profile, None if unbounded else seconds)
        return self._judges[i, source]


def _added(one: Tally, other: Tally) -> Tally:
    tried, met, failed, skipped = (a + b for a, b in zip(one[:4], other[:4], strict=True))
    firsts = [tally.first for tally in (one, other) if tally.failed]
    first = min(firsts, key=size_of, default=None)
    return Tally(
        tried, met, failed, skipped, first, one.error or other.error, (*one.notes, *other.notes)
    )


def tally_elsewhere(
    selectors: tuple[str, ...], profile: Profile, code: str, shard: Shard
) -> list[Tally]:
    """On a Dask worker, which loads the claims for itself."""
    jobs = _jobs(selectors, profile._replace(forests=()))  # type: ignore[arg-type]
    served = jobs.sources[jobs.census]
    if code != code_of([jobs.claims[i] for i in served]):
        raise InputError("a Dask worker runs other code; install the same on every machine")
    return jobs.tally(list(jobs.sources).index(jobs.census), shard, served)


@cache
def _jobs(selectors: tuple[str, ...], profile: Profile) -> Jobs:
    return Jobs(select(selectors), profile)
