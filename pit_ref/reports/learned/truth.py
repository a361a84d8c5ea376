"""The true DAG that a learned graph is compared with."""

import csv
import io
import json
import re
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import networkx as nx

from pit_ref.errors import InputError
from pit_ref.experiments.metrics import Comparison, compare
from pit_ref.graphs.comparison import Flaw, Link, cpdag_of, flaws
from pit_ref.graphs.dag import Dag
from pit_ref.learning.result import Result
from pit_ref.wording import some

_ARROW = re.compile(r"(?:\d+\.\s+)?(.+?)\s*(-->|->|→|<--|<-(?!>)|<->|---|--|o->|o-o)\s*(.+?);?")
_HEADERS = {("from", "to"), ("source", "target"), ("cause", "effect"), ("parent", "child")}


class Truth(NamedTuple):
    dag: nx.DiGraph  # On the table's columns
    notes: list[str]

    def against(self, result: Result) -> tuple[Comparison, dict[Flaw, list[Link]]]:
        found = flaws(cpdag_of(self.dag), result.to_networkx())
        by_kind = {kind: [link for link in found if found[link] is kind] for kind in Flaw}
        return compare(result, self.dag), by_kind


def read_dag(source: str) -> nx.DiGraph:
    """From an edge list, JSON, Tetrad's text, a BIF file, or the name of a bundled network."""
    path = Path(source)
    if path.is_dir() or not path.exists() or path.name.lower().endswith((".bif", ".bif.gz")):
        from pit_ref.experiments.networks import load_network

        return load_network(source).dag
    try:
        text = path.read_text(encoding="utf-8-sig").strip()
        dag = _from_json(json.loads(text)) if text.startswith(("{", "[")) else _from_lines(text)
        Dag.from_networkx(dag)  # Refuses a cycle
    except (OSError, ValueError, RecursionError, csv.Error) as error:
        raise InputError(f"the true graph {source}: {error}") from None
    return dag


def on_columns(dag: nx.DiGraph, columns: Sequence[Hashable]) -> Truth:
    """Names match exactly, or else whatever their letter case."""
    spelled = {str(name).lower(): name for name in columns if name not in dag}
    exact = set(columns)
    matches = {v: v if v in exact else spelled.get(v.lower()) for v in dag}
    absent = [v for v, name in matches.items() if name is None]
    if len(dag) - len(absent) < min(2, len(columns)):
        raise InputError(
            f"the true graph is on other variables: it has {some(list(dag)) or 'none'}, "
            f"and the data have {some(columns)}"
        )
    kept = nx.DiGraph()
    kept.add_nodes_from(columns)
    edges = ((matches[a], matches[b]) for a, b in dag.edges)
    kept.add_edges_from(edge for edge in edges if None not in edge)
    note = (
        f"The comparison leaves out the true graph's {some(absent)}, which the learner did not "
        "see. An edge counted as false may stand for a path through them."
    )
    return Truth(kept, [note] if absent else [])


def _from_json(document: Any) -> nx.DiGraph:
    match document:
        case {"undirected_edges": [_, *_]}:
            raise ValueError("it has undirected edges, and must be a DAG")
        case {"edges": [*edges]} | {"directed_edges": [*edges]} | {"links": [*edges]} | [*edges]:
            dag = nx.DiGraph()
        case _:
            raise ValueError('expected {"nodes": [...], "edges": [[from, to], ...]}')
    if isinstance(document, dict) and isinstance(nodes := document.get("nodes"), list):
        dag.add_nodes_from(str(v.get("id") if isinstance(v, dict) else v) for v in nodes)
    for edge in edges:
        match edge:
            case [a, b] | {"source": a, "target": b} | {"from": a, "to": b}:
                dag.add_edge(str(a), str(b))
            case _:
                raise ValueError(f"{edge!r} is not an edge [from, to]")
    return dag


def _from_lines(text: str) -> nx.DiGraph:
    dag = nx.DiGraph()
    is_tetrad, section = text.startswith("Graph Nodes:"), ""
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if is_tetrad and line.endswith(":"):
            section = line
        elif line and section == "Graph Nodes:":
            dag.add_nodes_from(re.split("[;,]", line))
        elif line and not line.startswith("#") and section in ("", "Graph Edges:"):
            # Tetrad's names have no spaces, and it may add properties after an edge.
            a, b = _edge(" ".join(line.split()[:4]) if is_tetrad else line, number)
            if dag or (a.lower(), b.lower()) not in _HEADERS:
                dag.add_edge(a, b)
    return dag


def _edge(line: str, number: int) -> tuple[str, str]:
    if arrow := _ARROW.fullmatch(line):
        a, mark, b = arrow.groups()
        if mark in ("-->", "->", "→", "<--", "<-"):
            return (b, a) if mark.startswith("<") else (a, b)
        raise ValueError(f"line {number} is not a directed edge, and it must be a DAG: {line!r}")
    separator = next((mark for mark in "\t,;" if mark in line), " ")
    cells = next(csv.reader(io.StringIO(line), delimiter=separator, skipinitialspace=True))
    match [cell.strip() for cell in cells]:
        case [_, _, "false", _, _]:  # As `pit learn` writes an undirected edge
            raise ValueError(
                f"line {number} is not a directed edge, and it must be a DAG: {line!r}"
            )
        case [a, b] | [a, b, "true" | "directed", _, _]:
            return a, b
    raise ValueError(f"line {number} is not an edge, such as A,B or A -> B: {line[:60]!r}")
