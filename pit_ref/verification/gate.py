"""Gathers the evidence for a set of claims: stored witnesses, Hypothesis, sweeps, random search."""

import contextlib
import logging
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from random import Random
from typing import Any

import hypothesis
from hypothesis import HealthCheck, Phase

from pit_ref.errors import InputError
from pit_ref.graphs.dag import Dag
from pit_ref.verification import census, search, witness
from pit_ref.verification.checkpoint import Checkpoint
from pit_ref.verification.claim import Claim, DagClaim, Verdict
from pit_ref.verification.ledger import is_under
from pit_ref.verification.outcome import Outcome
from pit_ref.verification.profiles import DEFAULT, Profile
from pit_ref.verification.run_claim import RunClaim
from pit_ref.verification.shrink import shrink

# (stage, work done, work in all)
Progress = Callable[[str, int, int], None]

HUNT_ROUNDS = 400  # For a counterexample that is missing, or not yet as small as it could be
SEARCH = f"random DAGs of {min(search.ROUND)}-{max(search.ROUND)} nodes"
SHRUNK_NODES = 30  # Runs on a larger witness are too slow to repeat thousands of times.

log = logging.getLogger("pit_ref")


class Gate:
    """Stored witnesses are replayed at once. Then `sweep`, `generate` and `finish`."""

    def __init__(
        self,
        claims: Iterable[Claim],
        profile: Profile = DEFAULT,
        seed: int = 0,
        fresh: bool = False,
        folder: Path = witness.SAVED,
        progress: Progress = lambda stage, done, total: None,
    ) -> None:
        self.outcomes = {claim.id: Outcome(claim) for claim in claims}
        self.profile, self.seed, self.folder, self.progress = profile, seed, folder, progress
        self.settings = hypothesis.settings(
            max_examples=profile.examples,
            deadline=None,
            database=None,
            derandomize=False,
            suppress_health_check=list(HealthCheck),
        )
        if not fresh:
            for outcome in self.outcomes.values():
                self._replay(outcome)

    def surprises(self, selector: str, example: Any) -> list[str]:
        """Try a generated example on the claims under a name. List those that newly fail on it."""
        failures = (
            (outcome.claim, outcome.examine("Hypothesis", example))
            for id, outcome in self.outcomes.items()
            if is_under(selector, id)
        )
        return [
            f"{claim.id}: {difference}"
            for claim, difference in failures
            if difference is not None and claim.expected is not Verdict.REFUTED
        ]

    def generate(self) -> None:
        """Run Hypothesis on every claim, as the files in `properties/` do."""
        groups = defaultdict(list)
        for outcome in self.outcomes.values():
            groups[outcome.claim.examples].append(outcome)
        for done, (examples, outcomes) in enumerate(groups.items()):
            self.progress("Hypothesis", done, len(groups))
            self._for_each(examples, outcomes)

    def sweep(self, checkpoint: Path | None = None, scheduler: str | None = None) -> None:
        if compiled := [o for o in self.outcomes.values() if isinstance(o.claim, RunClaim)]:
            self._sweep(compiled, checkpoint, scheduler)

    def finish(self) -> None:
        """Gather the rest of the evidence, then shrink and save each counterexample."""
        outcomes = list(self.outcomes.values())
        self._try_listings(outcomes)
        self._search([o for o in outcomes if isinstance(o.claim, RunClaim) and o.claim.searched])
        for outcome in outcomes:
            if outcome.witness is not None:
                self._shrink(outcome)
                self._save(outcome)

    def _replay(self, outcome: Outcome) -> None:
        claim = outcome.claim
        shipped = witness.path_for(claim.id, witness.SHIPPED)
        if claim.expected is Verdict.REFUTED and not _fails(outcome, shipped):
            outcome.alarm = f"its recorded witness, {shipped}, no longer fails"
        if (saved := witness.path_for(claim.id, self.folder)).exists():
            _fails(outcome, saved)

    def _for_each(self, examples: Any, outcomes: Sequence[Outcome]) -> None:
        @hypothesis.seed(self.seed)
        @hypothesis.settings(self.settings, phases=[Phase.generate])
        @hypothesis.given(examples)
        def examine(example: Any) -> None:
            for outcome in outcomes:
                outcome.examine("Hypothesis", example)

        examine()

    def _try_listings(self, outcomes: Sequence[Outcome]) -> None:
        groups = defaultdict(list)
        for outcome in outcomes:
            for listing in outcome.claim.listings:
                groups[listing].append(outcome)
        for listed, group in groups.items():
            label, examples, complete_to = listed(self.profile)
            for done, example in enumerate(every := list(examples())):
                self.progress(label, done, len(every))
                for outcome in group:
                    outcome.examine(label, example)
            for outcome in group:
                outcome.swept_to = max(outcome.swept_to, complete_to)

    def _sweep(self, outcomes: Sequence[Outcome], path: Path | None, scheduler: str | None) -> None:
        claims: list[Any] = [outcome.claim for outcome in outcomes]
        label = f"all classes of ≤{self.profile.exhaustive} nodes"
        checkpoint = Checkpoint(path, [claim.id for claim in claims]) if path else None
        todo = set(census.shards(self.profile.exhaustive))
        total = sum(shard.count for shard in todo)
        firsts: dict[int, tuple[census.Shard, Any]] = {}

        def add(shard: census.Shard, tallies: Sequence[census.Tally]) -> None:
            todo.remove(shard)
            for i, (met, failed, first) in enumerate(tallies):
                outcomes[i].count(label, shard.count, met, failed)
                if first:
                    firsts[i] = min((shard, first), firsts.get(i, (shard, first)))

        for shard, tallies in checkpoint.finished() if checkpoint else ():
            if shard in todo:
                add(shard, tallies)
        if resumed := outcomes[0].evidence[label].tried:
            log.info("Resuming from %s, which covers %s classes.", path, f"{resumed:,}")
        self.progress(label, resumed, total)
        for shard, tallies in census.sweep_shards(claims, sorted(todo), scheduler):
            if checkpoint:
                checkpoint.save(shard, tallies)
            add(shard, tallies)
            self.progress(label, outcomes[0].evidence[label].tried, total)
        for i, outcome in enumerate(outcomes):
            outcome.swept_to = self.profile.exhaustive
            if i in firsts:
                outcome.confirm(Dag(tuple(firsts[i][1])))

    def _search(self, outcomes: Sequence[Outcome]) -> None:
        rounds = self.profile.search_rounds
        for number in range(rounds if outcomes else 0):
            self.progress(SEARCH, number, rounds)
            self._search_round(outcomes, number, max(search.ROUND) + 1)
        for number in range(rounds, rounds + HUNT_ROUNDS):
            if not (hunted := [outcome for outcome in outcomes if _is_hunted(outcome)]):
                break
            self.progress("smaller counterexamples", number - rounds, HUNT_ROUNDS)
            below = max(o.witness.n if o.witness else max(search.ROUND) + 1 for o in hunted)
            self._search_round(hunted, number, below)

    def _search_round(self, outcomes: Sequence[Outcome], number: int, below: int) -> None:
        claims: list[Any] = [outcome.claim for outcome in outcomes]
        tried, found = search.search_round(claims, self.seed, number, below)
        for outcome, claim, tallies in zip(outcomes, claims, found, strict=True):
            outcome.count(
                SEARCH, tried, sum(t.met for t in tallies), sum(t.failed for t in tallies)
            )
            for first in (tally.first for tally in tallies if tally.first):
                if outcome.witness is None or _is_hunted(outcome):
                    outcome.confirm(search.shrink_compiled(claim, Dag(tuple(first)), self.seed))

    def _shrink(self, outcome: Outcome) -> None:
        claim, example = outcome.claim, outcome.witness
        if outcome.stored or outcome.claim.size(example)[0] <= outcome.swept_to:
            return
        if not isinstance(claim, DagClaim):
            with contextlib.suppress(hypothesis.errors.NoSuchExample):
                outcome.confirm(
                    hypothesis.find(
                        claim.examples,
                        claim.check,
                        settings=self.settings,
                        random=Random(self.seed),
                    )
                )
        elif example.n <= SHRUNK_NODES:
            outcome.confirm(
                shrink(example, lambda dag: claim.check(dag) is not None, seed=self.seed)
            )

    def _save(self, outcome: Outcome) -> None:
        claim, path = outcome.claim, witness.path_for(outcome.claim.id, self.folder)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            witness.write_witness(
                path, claim.id, claim.to_json(outcome.witness), str(outcome.difference)
            )
            outcome.saved_to = path
        except (OSError, InputError) as error:
            log.warning("The counterexample to %s was not saved: %s", claim.id, error)


def default_checkpoint(claims: Iterable[Claim]) -> Path:
    """Named after the claims, so that a census of other claims starts its own."""
    ids = " ".join(claim.id for claim in claims)
    return Path(".pit", f"census-{zlib.crc32(ids.encode()):08x}.sqlite")


def _fails(outcome: Outcome, path: Path) -> bool:
    stored = witness.read_witness(path)["counterexample"]
    try:
        example = outcome.claim.accept(stored)
    except InputError as error:
        raise InputError(f"the witness file {path} is corrupt: {error}") from None
    fails = outcome.examine("stored witnesses", example) is not None
    outcome.stored = outcome.witness is not None
    return fails


def _is_hunted(outcome: Outcome) -> bool:
    if outcome.witness is None:
        return outcome.claim.expected is Verdict.REFUTED
    return not outcome.stored and outcome.witness.n > max(outcome.swept_to + 1, min(search.ROUND))
