"""What to explain: a DAG from typed edges, a witness, a claim or a network."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

import networkx as nx

from pit_ref.algorithms.rules import Algorithm
from pit_ref.errors import InputError
from pit_ref.graphs.knowledge import Knowledge
from pit_ref.graphs.reading.documents import graph_from_json
from pit_ref.graphs.reading.graph_files import read_dag
from pit_ref.graphs.reading.typed import has_arrow, parse_dag
from pit_ref.harness.problem import knowledge_from_json
from pit_ref.harness.witness import SAVED, path_for, read_json, read_witness
from pit_ref.learning.catalogue import OURS

if TYPE_CHECKING:
    from pit_ref.harness.account import Account
    from pit_ref.harness.claim import Claim


class Subject(NamedTuple):
    dag: nx.DiGraph
    algorithms: Sequence[str | Algorithm] | None = None  # Those that its claim reads
    origin: str = ""  # What a witness says of itself
    knowledge: Knowledge | None = None
    is_about_pags: bool = False  # Even if no node is hidden


def read_subject(text: str) -> Subject:
    if os.path.isfile(text) and not text.endswith(".py"):
        is_json = Path(text).read_bytes().lstrip().startswith(b"{")
        return _from_file(Path(text)) if is_json else Subject(read_dag(text))
    if has_arrow(text):
        return Subject(parse_dag(text))
    if claim := _claim_named(text):
        return _from_claim(claim)
    if os.path.isfile(path := path_for(text, SAVED)):
        return _from_file(path)
    return Subject(_network(text))


def to_run(account: "Account") -> list[Algorithm]:
    """The algorithms that a claim read. One that has a repair is held against it."""
    read = list(dict.fromkeys(run.algorithm for run in account.runs))[:2]
    return [*read, OURS[read[0].repair]] if len(read) == 1 and read[0].repair else read


def _claim_named(text: str) -> "Claim | None":
    from pit_ref.harness.paper import select, statements

    if ":" in text:
        return select([text])[0]
    if (statement := text.split("/")[0]) not in statements():
        return None
    return next((each for each in select([statement]) if each.id == text), None) or _refuse(text)


def _refuse(id: str) -> NoReturn:
    from pit_ref.harness.paper import select

    refuted = ", ".join(c.id for c in select([id.split("/")[0]]) if c.recorded == "refuted")
    raise InputError(f"{id!r} is not a refuted claim; these are: {refuted or 'none under it'}")


def _from_claim(claim: "Claim") -> Subject:
    from pit_ref.harness.paper import FOLDER
    from pit_ref.harness.store import recorded_path, reopened

    for path in filter(Path.exists, (recorded_path(claim), path_for(claim.id, SAVED))):
        if reopened(claim, path)[1]:
            return _from_file(path, claim)
    if claim.file.parent != FOLDER.resolve():
        raise InputError(f"{claim.id} has no witness that fails: `pit verify` looks for one")
    _refuse(claim.id)


def _from_file(path: Path, claim: "Claim | None" = None) -> Subject:
    document: Any = read_json(path)
    if not (isinstance(document, dict) and "counterexample" in document):
        return _written(document, path)
    if "version" in document:
        read_witness(path)  # Refuses another version
    if (example := document["counterexample"]) is None:
        raise InputError(f"{path} has no counterexample to explain")
    id = str(document.get("claim") or f"check/{document.get('learner')}")
    with suppress(InputError):
        claim = claim or (None if ":" in id else _claim_named(id))
    if claim and claim.about == "values":
        raise InputError(f"{id} is not about DAGs: `pit verify {id}` shows its witness")
    subject = _written(example, path)._replace(knowledge=knowledge_from_json(example))
    difference = document.get("difference")
    if claim:
        from pit_ref.harness.store import reopened

        if account := reopened(claim, path)[1]:
            subject = subject._replace(algorithms=to_run(account))
            is_numbered = list(subject.dag) == list(range(len(subject.dag)))
            difference = account.difference if is_numbered else difference
    elif isinstance(names := document.get("algorithms") or [id.removeprefix("check/")], list):
        ours = [name for name in names if isinstance(name, str) and name in OURS][:2]
        subject = subject._replace(
            algorithms=ours if ours or "algorithms" in document else subject.algorithms
        )
    return subject._replace(origin=f"{id}: {difference}" if difference else "")


def _written(document: Any, path: Path) -> Subject:
    try:
        dag = graph_from_json(document)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return Subject(dag, is_about_pags=isinstance(document, dict) and "hidden" in document)


def _network(text: str) -> nx.DiGraph:
    from pit_ref.experiments.networks import bundled_networks, load_network

    if text.lower() in bundled_networks():
        return load_network(text).dag
    networks = ", ".join(bundled_networks()) or 'they need pip install ".[bench]"'
    raise InputError(
        f'{text!r} is none of these: edges in quotes, such as "A>B B>C"; a file; a refuted claim, '
        f"such as theorem-1/bpit-printed; a network ({networks})"
    )
