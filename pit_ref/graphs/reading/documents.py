"""Graphs in JSON, GraphML and GML, which libraries parse."""

import json
from typing import Any

import networkx as nx

from pit_ref.errors import InputError
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.reading.notation import labelled, not_directed


def parse_json(text: str) -> nx.DiGraph:
    try:
        document = json.loads(text)
    except ValueError as error:
        raise InputError(f"not valid JSON: {error}") from None
    match document:
        case {"counterexample": None}:
            raise InputError("it has no counterexample")
        case {"counterexample": graph}:
            return graph_from_json(graph)
    return graph_from_json(document)


def graph_from_json(document: Any) -> nx.DiGraph:
    """Also from a list of edges, the JSON of `pit learn`, and networkx's nodes and links.

    >>> list(graph_from_json({"nodes": [2, 1, 0], "edges": [[0, 1]]}))
    [2, 1, 0]
    """
    match document:
        case {"undirected_edges": [[a, b], *_]}:
            raise not_directed(a, b, 'the first of "undirected_edges"')
        case {"is_pag": True}:
            raise InputError("the graph is a PAG, which allows hidden causes, and must be a DAG")
        case {"directed": False}:
            raise InputError("the graph is undirected, and must be a DAG")
        case {"edges": [*edges]} | {"directed_edges": [*edges]} | {"links": [*edges]}:
            nodes = document.get("nodes")
        case [_, *_]:
            nodes, edges = None, document
        case _:
            raise InputError('a graph must have the form {"nodes": [...], "edges": [[u, v], ...]}')
    graph = nx.DiGraph()
    for node in map(_name, nodes if isinstance(nodes, list) else ()):
        if node in graph:
            raise InputError(f"the node {node!r} is repeated")
        graph.add_node(node)
    for edge in edges:
        match edge:
            case [a, b] | {"source": a, "target": b} | {"from": a, "to": b}:
                ends = _name(a), _name(b)
            case _:
                raise InputError(f"the edge {edge!r} is not a pair of nodes")
        if nodes and (unknown := [node for node in ends if node not in graph]):
            raise InputError(f"the edge {edge!r} has the unknown node {unknown[0]!r}")
        graph.add_edge(*ends)
    Dag.from_networkx(graph)  # Refuses a cycle
    hidden = document.get("hidden", []) if isinstance(document, dict) else []
    if not isinstance(hidden, list) or any(_name(node) not in graph for node in hidden):
        raise InputError('"hidden" must be a list of nodes of the graph')
    graph.add_nodes_from(map(_name, hidden), hidden=True)
    return graph


def _name(node: Any) -> str | int:
    name = node.get("id") if isinstance(node, dict) else node
    if not isinstance(name, str | int):
        raise InputError(f"the node {node!r} is neither text nor an integer")
    return name


def parse_graphml(text: str) -> nx.DiGraph:
    return _parsed("GraphML", nx.parse_graphml, text.lstrip())


def parse_gml(text: str) -> nx.DiGraph:
    return _parsed("GML", lambda text: nx.parse_gml(text, label=None), text)


def _parsed(format_name: str, parser: Any, text: str) -> nx.DiGraph:
    try:
        graph = parser(text)
    except Exception as error:  # networkx lets many kinds of error through.
        raise InputError(f"not valid {format_name}: {error}") from None
    for a, b in graph.edges():
        if a != b and graph.has_edge(b, a):
            raise not_directed(a, b, "a link")
    return labelled(graph)
