"""What to explain: a DAG from typed edges, a witness, a claim or a network."""

import os
from pathlib import Path
from typing import Any, NamedTuple

import networkx as nx

from pit_ref.algorithms.rules import ALGORITHMS, DEFAULT_ALGORITHM
from pit_ref.errors import InputError
from pit_ref.graphs.reading.documents import graph_from_json
from pit_ref.graphs.reading.graph_files import read_dag
from pit_ref.graphs.reading.typed import has_arrow, parse_dag
from pit_ref.harness.witness import SAVED, SHIPPED, path_for, read_json, read_witness


class Subject(NamedTuple):
    dag: nx.DiGraph
    algorithms: tuple[str, ...] = (DEFAULT_ALGORITHM,)  # To run, unless others are asked for
    origin: str = ""  # What a witness says of itself


def read_subject(text: str) -> Subject:
    if os.path.isfile(text):
        is_json = Path(text).read_bytes().lstrip().startswith(b"{")
        return _from_file(Path(text)) if is_json else Subject(read_dag(text))
    if has_arrow(text):
        return Subject(parse_dag(text))
    for folder in (SHIPPED, SAVED):
        if os.path.isfile(path := path_for(text, folder)):
            return _from_file(path)
    return Subject(_network(text))


def algorithms_in(claim: str) -> tuple[str, ...]:
    """The algorithm that a claim is about, and the one to hold it against."""
    statement, _, rest = claim.partition("/")
    named = tuple(name for name in rest.split("/")[0].split("-vs-") if name in ALGORITHMS)
    if len(named) != 1:
        return named
    if statement == "proposition-1":
        return *named, "pc-stable" if ALGORITHMS[named[0]].stable else "pc"
    return (*named, named[0].removesuffix("-printed")) if ALGORITHMS[named[0]].printed else named


def _from_file(path: Path) -> Subject:
    document: Any = read_json(path)
    if not (isinstance(document, dict) and "counterexample" in document):
        return Subject(_graph(document, path))
    if "version" in document:
        read_witness(path)  # Refuses another version
    if document["counterexample"] is None:
        raise InputError(f"{path} has no counterexample to explain")
    claim = str(document.get("claim") or f"check/{document.get('learner')}")
    origin = f"{claim}: {document['difference']}" if "difference" in document else ""
    if claim.startswith("copula/"):
        raise InputError(f"{claim} is not about DAGs: `pit verify {claim}` shows its witness")
    dag = _graph(document["counterexample"], path)
    return Subject(dag, algorithms_in(claim) or (DEFAULT_ALGORITHM,), origin)


def _graph(document: Any, path: Path) -> nx.DiGraph:
    try:
        return graph_from_json(document)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _network(text: str) -> nx.DiGraph:
    from pit_ref.experiments.networks import bundled_networks, load_network

    if text.lower() in bundled_networks():
        return load_network(text).dag
    refuted = sorted(path.stem.replace("--", "/") for path in SHIPPED.glob("*.json"))
    near = [claim for claim in refuted if claim.split("/")[0] == text.split("/")[0]]
    if near:
        raise InputError(f"{text!r} is not a refuted claim; these are: {', '.join(near)}")
    networks = ", ".join(bundled_networks()) or 'they need pip install ".[bench]"'
    raise InputError(
        f'{text!r} is none of these: edges in quotes, such as "A>B B>C"; a file; a refuted claim, '
        f"such as theorem-1/bpit-printed; a network ({networks})"
    )
