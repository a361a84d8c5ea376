"""Which verdicts may say "proved". Lean's theorems are about a model, so they speak for the Python
only while that is the code last compared with the model. `make proofs` compares them, and writes
the record.
"""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from pit_ref.compiling.fingerprint import digest_of, fingerprint
from pit_ref.harness.claim import Claim, Verdict
from pit_ref.harness.paper import FOLDER

RECORD = FOLDER / "proofs.json"

# The learners, the sweeps and the paper's definitions, with all that they import
_CODE = fingerprint("pit_ref.harness.batches", "pit_ref.graphs.definitions")


def is_proved(claim: Claim) -> bool:
    record = _record()
    return record.get("code") == _CODE and record["claims"].get(claim.id) == _entry(claim)


def record_of(claims: Iterable[Claim]) -> dict[str, Any]:
    proved = {claim.id: _entry(claim) for claim in claims if claim.recorded is Verdict.PROVED}
    return {"version": 1, "code": _CODE, "claims": proved}


def _entry(claim: Claim) -> str:
    """Its theorem, and the text that states it."""
    return f"{claim.theorem} {_digest(claim.file)}"


@cache
def _digest(path: Path) -> str:
    return digest_of([path.read_text(encoding="utf-8")]) if path.is_file() else ""


@cache
def _record() -> dict[str, Any]:
    try:
        return json.loads(RECORD.read_bytes())
    except (OSError, ValueError):
        return {}
