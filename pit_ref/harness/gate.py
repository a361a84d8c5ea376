"""Gathers the evidence for a set of claims: stored witnesses, Hypothesis, sweeps, random search."""

import contextlib
import logging
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from typing import Any

import hypothesis
from hypothesis import HealthCheck, Phase

from pit_ref.errors import InputError
from pit_ref.harness import witness
from pit_ref.harness.claim import Claim, DagClaim, Verdict
from pit_ref.harness.exhaustive import sweep_classes
from pit_ref.harness.ledger import is_under
from pit_ref.harness.outcome import Outcome, Progress
from pit_ref.harness.profiles import DEFAULT, Profile
from pit_ref.harness.run_claim import RunClaim
from pit_ref.harness.search import search
from pit_ref.harness.shrink import shrink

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
        self.settings = hypothesis_settings(profile)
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
            sweep_classes(compiled, self.profile.exhaustive, checkpoint, scheduler, self.progress)

    def finish(self) -> None:
        """Gather the rest of the evidence, then shrink and save each counterexample."""
        outcomes = list(self.outcomes.values())
        self._try_listings(outcomes)
        if searched := [o for o in outcomes if isinstance(o.claim, RunClaim) and o.claim.searched]:
            search(searched, self.profile.search_rounds, self.seed, self.progress)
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

    def _shrink(self, outcome: Outcome) -> None:
        claim, example = outcome.claim, outcome.witness
        if outcome.stored or outcome.claim.size(example)[0] <= outcome.swept_to:
            return

        def fails(example: Any) -> bool:
            return claim.check(example) is not None

        if not isinstance(claim, DagClaim):
            with contextlib.suppress(hypothesis.errors.NoSuchExample):
                rng = Random(self.seed)
                found = hypothesis.find(claim.examples, fails, settings=self.settings, random=rng)
                outcome.confirm(found)
        elif example.n <= SHRUNK_NODES:
            outcome.confirm(shrink(example, fails, seed=self.seed))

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


def hypothesis_settings(profile: Profile) -> hypothesis.settings:
    """No clock and no database, so that a seed decides everything."""
    return hypothesis.settings(
        max_examples=profile.examples,
        deadline=None,
        database=None,
        derandomize=False,
        suppress_health_check=list(HealthCheck),
    )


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
