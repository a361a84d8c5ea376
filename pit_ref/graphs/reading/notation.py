"""What the formats for graphs have in common: comments, marks between names, and labels."""

import re
from typing import Any

import networkx as nx

from pit_ref.errors import InputError

FORWARD, BACKWARD = r"[-–—]*>|→", r"<[-–—]*|←"

FORMATS = (
    "an edge list (A,B or A -> B), an adjacency matrix with names, JSON, DOT, dagitty, GraphML, "
    "GML, BIF, a bnlearn model string and Tetrad's text"
)

Lines = dict[int, str]  # By number


def content_lines(text: str) -> Lines:
    """Without empty lines and comments."""
    lines = dict(enumerate(text.split("\n"), 1))
    return {n: line for n, line in lines.items() if re.match(r"[\s,;]*+(?!#|//|```|sep=).", line)}


def directed(a: Any, mark: str, b: Any, place: str) -> tuple[Any, Any]:
    """The edge as (cause, effect).

    >>> directed("wet", "<-", "rain", "line 1")
    ('rain', 'wet')
    """
    if re.fullmatch(FORWARD, mark):
        return a, b
    if re.fullmatch(BACKWARD, mark):
        return b, a
    raise not_directed(a, b, place)


def not_directed(a: Any, b: Any, place: str) -> InputError:
    return InputError(
        f"{place} is not a directed edge, between {a!r} and {b!r}, and the graph must be a DAG "
        "(`pit learn --dag` writes one)"
    )


def labelled(graph: nx.DiGraph) -> nx.DiGraph:
    """Without attributes. Nodes that are only numbered, as 0 or n0, go by their labels."""
    names = {v: v for v in graph}
    if all(re.fullmatch(r"n?\d+", str(v)) for v in graph):
        labels = {v: each.get("name", each.get("label", v)) for v, each in graph.nodes.items()}
        names = labels if len(set(labels.values())) == len(labels) else names
    plain = nx.DiGraph()
    plain.add_nodes_from(names.values())
    plain.add_edges_from((names[a], names[b]) for a, b in graph.edges())
    return plain
