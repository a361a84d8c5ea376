"""Counterexamples on disk: {"version": 1, "claim": id, "counterexample": ..., "difference": text}.

A DAG is {"nodes": [...], "edges": [[u, v], ...]}, its nodes in the order that fails. It may also
have "knowledge": {"tiers": [...], "forbidden": [...], "required": [...]}, or "hidden": [...].
"""

import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pit_ref.errors import InputError
from pit_ref.files import replacing

VERSION = 1
SAVED = Path(".pit", "witnesses")  # Where a run leaves those it finds


def path_for(claim: str, folder: Path) -> Path:
    return folder / f"{quote(claim.replace('/', '--'), safe='')}.json"


def write_witness(
    path: Path,
    claim: str,
    counterexample: Any,
    difference: str,
    algorithms: list[str] | None = None,
) -> None:
    """`algorithms` are those whose runs the claim read."""
    fields = {
        "version": VERSION,
        "claim": claim,
        "counterexample": counterexample,
        "difference": difference,
        **({} if algorithms is None else {"algorithms": algorithms}),
    }
    lines = (f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in fields.items())
    with replacing(path) as draft:
        draft.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read the witness file {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"the witness file {path} is not valid JSON: {error}") from None


def read_witness(path: Path) -> dict[str, Any]:
    match document := read_json(path):
        case {"version": version, "counterexample": _} if version == VERSION:
            return document
        case {"version": version} if version != VERSION:
            raise InputError(
                f"the witness file {path} has version {version!r}; this release reads {VERSION}"
            )
    raise InputError(f'the witness file {path} needs a "version" and a "counterexample"')
