"""A claim's witnesses on disk: the one recorded beside its file, and the one that a run saves."""

import logging
from pathlib import Path

from pit_ref.errors import InputError
from pit_ref.harness import witness
from pit_ref.harness.account import Account, accepted, account_of, size_of, to_json
from pit_ref.harness.claim import Claim, Verdict
from pit_ref.harness.judging import Tally
from pit_ref.harness.verification import Verification
from pit_ref.loading import described

log = logging.getLogger("pit_ref")


def recorded_path(claim: Claim) -> Path:
    return witness.path_for(claim.id, claim.file.with_name("witnesses"))


def replay(report: Verification, folder: Path | None) -> None:
    """The saved one comes first, so that it is the one shown unless the other is smaller."""
    claim, seen = report.claim, []
    recorded = [recorded_path(claim)] if claim.recorded is Verdict.REFUTED else []
    for path in filter(
        Path.exists, [*([witness.path_for(claim.id, folder)] if folder else []), *recorded]
    ):
        stored, found = reopened(claim, path)
        if path in recorded and not found:
            report.alarm = f"its recorded witness, {path}, no longer fails"
        if stored not in seen:
            seen.append(stored)
            report.add("stored witnesses", Tally(1, met=int(bool(found)), failed=int(bool(found))))
        if found:
            report.offer(found, stored=True)


def reopened(claim: Claim, path: Path) -> tuple[object, Account | None]:
    """The example as it is stored, and how it fails."""
    stored = witness.read_witness(path)["counterexample"]
    try:
        example = accepted(claim, stored)
    except InputError as error:
        raise InputError(f"the witness file {path} is corrupt: {error}") from None
    try:
        return stored, account_of(claim, example)
    except Exception as error:
        raise InputError(
            f"on the witness file {path}, {claim.id} raised {described(error)}"
        ) from None


def save(report: Verification, folder: Path) -> None:
    """A file that still holds a counterexample is never replaced: a smaller one goes beside it."""
    if not report.witness:
        return
    claim, example = report.claim, to_json(report.witness.example)
    path = witness.path_for(claim.id, folder)
    try:
        kept = reopened(claim, path)[1] if path.exists() else None
        if kept and size_of(kept.example) <= size_of(report.witness.example):
            report.saved_to = path if to_json(kept.example) == example else None
            return
        path = path.with_suffix(".smaller.json") if kept else path
        folder.mkdir(parents=True, exist_ok=True)
        names = report.witness.algorithm_names
        witness.write_witness(path, claim.id, example, report.witness.difference, names)
        report.saved_to = path
    except (OSError, InputError) as error:
        log.warning("The counterexample to %s was not saved: %s", claim.id, error)
