"""Gathers the evidence for some claims, and shrinks their counterexamples."""

import logging
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import count, zip_longest
from numbers import Integral, Real
from pathlib import Path
from time import monotonic
from typing import Any

from pit_ref.algorithms.rules import Algorithm
from pit_ref.cluster import completed
from pit_ref.errors import InputError
from pit_ref.graphs.ancestral import MAX_OBSERVED
from pit_ref.harness import profiles, store
from pit_ref.harness.account import account_of, size_of
from pit_ref.harness.checkpoint import Checkpoint, code_of
from pit_ref.harness.claim import Claim, Verdict
from pit_ref.harness.evidence import Evidence
from pit_ref.harness.jobs import Jobs, tally_elsewhere
from pit_ref.harness.judging import Tally
from pit_ref.harness.paper import as_claims, select
from pit_ref.harness.profiles import Profile
from pit_ref.harness.text import OUT_OF_TIME
from pit_ref.harness.verification import Verification
from pit_ref.harness.workers import Call, Workers

HUNT_ROUNDS = 1000  # For a counterexample that the record promises: some are one in a million.
SHRINK_ROUNDS = 15  # For another that shrinks further than the one in hand
SHRUNK_AT_ONCE = 4  # Of one claim's counterexamples, the smallest

log = logging.getLogger("pit_ref")


def verify(
    subject: Claim | Algorithm | str,
    *,
    seed: int = 0,
    seconds: float | None = None,
    deep: bool = False,
    exhaustive: int | None = None,
) -> Verification:
    """Look for a counterexample to a claim, or to Theorem 1 for an algorithm. Nothing is written.

    subject: a claim, an algorithm, or the name of one, as for `pit verify`.
    seconds: stop after this long. Time left over goes to the random search.
    deep, exhaustive: as for `pit verify`.

    >>> report = verify("proposition-1/bpit/distinct", exhaustive=4)
    >>> report.verdict, list(report.counterexample.edges)
    (<Verdict.REFUTED: 'refuted'>, [(0, 3), (1, 0), (2, 1)])
    """
    claims = select([subject]) if isinstance(subject, str) else as_claims(subject)
    claims = [claim for claim in claims if claim.id == subject] or claims
    if len(claims) != 1:
        raise InputError(f"verify takes one claim, and these are {len(claims)}: verify each")
    return Gate(claims, profile_for(seed, deep, exhaustive), seconds=seconds).run()[0]


def profile_for(seed: int, deep: bool, exhaustive: int | None) -> Profile:
    if not (isinstance(seed, Integral) and seed >= 0):
        raise InputError(f"the seed (--seed) must be a whole number of at least 0, not {seed!r}")
    profile = (profiles.DEEP if deep else profiles.DEFAULT)._replace(seed=int(seed))
    if exhaustive is None:
        return profile
    if exhaustive not in range(1, 8):
        raise InputError(
            f"--exhaustive must be from 1 to 7, not {exhaustive}; 8 nodes already have "
            "212,133,402,500 classes, over a core-week for each algorithm"  # OEIS A007984
        )
    sizes = {"labelled": min(exhaustive, 6), "observed": min(exhaustive, MAX_OBSERVED)}
    return profile._replace(exhaustive=exhaustive, **sizes, thorough=True)


class Gate:
    def __init__(
        self,
        claims: Sequence[Claim],
        profile: Profile,
        *,
        fresh: bool = False,
        folder: Path | None = None,
        seconds: float | None = None,
        progress: Callable[[str, int, int], None] = lambda stage, done, total: None,
    ) -> None:
        """Witnesses are replayed from `folder`, unless `fresh`, and saved to it."""
        if seconds is not None and not (isinstance(seconds, Real) and 0 < seconds < math.inf):
            raise InputError(f"seconds must be a positive number, not {seconds!r}")
        self.profile, self.folder, self.progress = profile, folder, progress
        self._deadline = None if seconds is None else monotonic() + seconds
        self.reports = [Verification(claim) for claim in claims]
        for report in () if fresh else self.reports:
            store.replay(report, folder)
        self._jobs = Jobs(claims, profile)
        self._sources = list(self._jobs.sources)
        self._found: list[list[Any]] = [[] for _ in claims]  # Counterexamples not yet confirmed
        self._gaps: dict[tuple[int, Evidence], int] = {}  # The fewest nodes of anything skipped

    def run(
        self, checkpoint: Path | None = None, cluster: tuple[str, Sequence[str]] | None = None
    ) -> list[Verification]:
        """`cluster`: a Dask scheduler for the sweep, and the names by which it finds the claims."""
        with closing(Workers(self._jobs)) as self._workers:
            self._gather(checkpoint, cluster)
            self._hunt()
        if self.folder:
            for report in self.reports:
                store.save(report, self.folder)
        return self.reports

    def _gather(self, path: Path | None, cluster: tuple[str, Sequence[str]] | None) -> None:
        """Larger examples come second, and not at all for a claim that a small one has refuted."""
        first, second = [], []
        for source, served in self._jobs.sources.items():
            is_small = source.complete_to(self.profile) or not source.compiles_any
            first.append([i for i in served if is_small or self.reports[i].claim.patient])
            second.append([i for i in served if i not in first[-1]])
        self._try(first, path, cluster)
        for source, served in self._jobs.sources.items():
            for i in served:
                reach = min(source.complete_to(self.profile), self._gaps.get((i, source), 99) - 1)
                self.reports[i].swept_to = max(self.reports[i].swept_to, reach)
        self._settle()
        settled = {i for i, report in enumerate(self.reports) if report.smallest or report.alarm}
        self._try([[i for i in served if i not in settled] for served in second], None, None)
        self._settle()

    def _try(
        self, claims: list[list[int]], path: Path | None, cluster: tuple[str, Sequence[str]] | None
    ) -> None:
        """Each source on its claims. They take turns, so that workers compile different kernels."""
        plans = []
        for number, served in enumerate(map(tuple, claims)):
            parts = self._sources[number].parts(self.profile) if served else ()
            plans.append([("tally", number, part, served) for part in parts])
            for i in served if parts else ():
                self.reports[i].add(self._label(number), Tally())
        plans.sort(key=lambda plan: -len(plan))
        due = dict.fromkeys(call for turn in zip_longest(*plans) for call in turn if call)
        total = len(due)
        for call, tallies in self._results(due, path, cluster):
            self._add(call, tallies)
            del due[call]
            self.progress("gathering evidence", total - len(due), total)
        for _, number, part, waiting in due:
            for i in waiting:
                self._note_gap(i, self._sources[number], part)
                self.reports[i].add(self._label(number), Tally(notes=(OUT_OF_TIME,)))

    def _results(
        self, due: dict[Call, None], path: Path | None, cluster: tuple[str, Sequence[str]] | None
    ) -> Iterator[tuple[Call, list[Tally]]]:
        """The sweep's shards may come from a checkpoint or a cluster."""
        census = self._jobs.census
        shards = {call[2]: call for call in due if self._sources[call[1]] is census}
        checkpoint, local = None, dict(due)
        if shards and (path or cluster):
            claims = [self.reports[i].claim for i in self._jobs.sources[census]]
            code = code_of(claims)
            checkpoint = path and Checkpoint(path, claims, f"{code} {self.profile.labelled}")
        if checkpoint and (
            resumed := [each for each in checkpoint.finished() if each[0] in shards]
        ):
            classes = sum(shard.classes for shard, _ in resumed)
            log.info("Resuming from %s, which covers %s classes.", path, f"{classes:,}")
            for shard, tallies in resumed:
                del local[shards[shard]]
                yield shards.pop(shard), tallies
        streams: list[Iterable[Any]] = []
        if cluster and shards:
            job = partial(tally_elsewhere, tuple(cluster[1]), self.profile, code)
            streams.append(
                (shards[s], tallies) for s, tallies in completed(job, shards, cluster[0])
            )
            local = {call: None for call in local if self._sources[call[1]] is not census}
        for stream in (self._workers.results(local, self._deadline), *streams):
            for call, tallies in stream:
                if checkpoint and self._sources[call[1]] is census:
                    checkpoint.save(call[2], tallies)
                yield call, tallies

    def _add(self, call: Call, tallies: Sequence[Tally]) -> None:
        _, number, part, served = call
        for i, tally in zip(served, tallies, strict=True):
            self.reports[i].add(self._label(number), tally)
            if tally.skipped:
                self._note_gap(i, self._sources[number], part)
            if tally.failed:
                self._found[i].append(tally.first)

    def _note_gap(self, i: int, source: Evidence, part: Any) -> None:
        if source.complete_to(self.profile):  # Its parts start with their number of nodes.
            self._gaps[i, source] = min(part[0], self._gaps.get((i, source), part[0]))

    def _label(self, number: int) -> str:
        return self._sources[number].label(self.profile)

    def _settle(self) -> None:
        """Shrink the smallest counterexamples, and keep one only if `learn` bears it out."""
        calls = []
        for i, (report, found) in enumerate(zip(self.reports, self._found, strict=True)):
            found.sort(key=lambda each: (size_of(each), str(each)))  # Not by order of arrival
            if found:
                self._confirm(report, found[0])
            if self._could_be_smaller(report):
                few = 1 if report.claim.about == "values" else SHRUNK_AT_ONCE
                calls += [("shrink", i, example) for example in found[:few]]
            found.clear()
        shrunk = []
        for call, example in self._workers.results(calls):
            shrunk.append((size_of(example), str(example), call[1], example))
            self.progress("shrinking", len(shrunk), len(calls))
        for *_, i, example in sorted(shrunk, key=lambda each: each[:3]):
            self._confirm(self.reports[i], example)

    def _confirm(self, report: Verification, example: Any) -> None:
        if not report.would_improve(example):
            return
        try:
            found = account_of(report.claim, example)
        except Exception:  # The same example failed without one.
            found = None
        if found:
            report.offer(found)
        else:
            report.alarm = (
                f"it failed on {example}, but not when that was tried again through `learn`: the "
                "predicate or the algorithm keeps state, or means something else when compiled"
            )

    def _could_be_smaller(self, report: Verification) -> bool:
        if not report.witness or report.stored:
            return False
        return report.claim.about != "dags" or report.witness.example.n > report.swept_to

    def _hunt(self) -> None:
        """Further rounds of the random search, for the claims that need them."""
        for number in count():
            calls = []
            for s, (source, served) in enumerate(self._jobs.sources.items()):
                hunted = tuple(i for i in served if source.round and self._is_hunted(i, s, number))
                parts = source.round(self.profile.search_rounds + number) if source.round else ()
                calls += [("tally", s, part, hunted) for part in parts if hunted]
            if not calls or monotonic() > (self._deadline or math.inf):
                return
            self.progress("hunting", min(number, HUNT_ROUNDS), HUNT_ROUNDS)
            for call, tallies in self._workers.results(calls, self._deadline):
                self._add(call, tallies)
            self._settle()

    def _is_hunted(self, i: int, source: int, number: int) -> bool:
        report = self.reports[i]
        searched = report.evidence.get(self._label(source))
        if report.alarm or (searched and searched.skipped > searched.tried):
            return False
        if not report.witness:
            promised = report.claim.recorded is Verdict.REFUTED and number < HUNT_ROUNDS
            return promised or self._deadline is not None
        is_large = report.witness.example.n > max(report.swept_to + 1, 7)
        return (
            number < SHRINK_ROUNDS
            and is_large
            and not report.stored
            and bool(searched and searched.failed)
        )
