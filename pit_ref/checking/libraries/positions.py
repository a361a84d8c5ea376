"""For libraries that know nodes by position."""

from typing import Any

import networkx as nx
import numpy as np


def by_position(nodes: list[Any], independent: Any) -> Any:
    """The test as a p-value of 0 or 1."""
    return lambda x, y, z=(): float(independent(nodes[x], nodes[y], frozenset(nodes[v] for v in z)))


def named_graph(nodes: Any, arcs: Any) -> nx.DiGraph:
    names, graph = list(nodes), nx.empty_graph(list(nodes), nx.DiGraph)
    graph.add_edges_from((names[int(a)], names[int(b)]) for a, b in arcs)
    return graph


def numbered_edges(graph: nx.DiGraph) -> tuple[list[Any], list[Any]]:
    """The arrows, and each undirected edge once."""
    arcs = nx.convert_node_labels_to_integers(graph).edges
    arrows = [(a, b) for a, b in arcs if (b, a) not in arcs]
    return arrows, [(a, b) for a, b in arcs if a < b and (b, a) in arcs]


def unread_table(nodes: list[Any]) -> np.ndarray:
    return np.random.default_rng(0).normal(size=(len(nodes) + 10, len(nodes)))


def named_marks(nodes: Any, matrix: np.ndarray, symbols: dict[int, str]) -> dict[Any, str]:
    """From a matrix in which [a, b] is the code of the mark at a, or 0 if there is no edge."""
    return {(nodes[b], nodes[a]): symbols[matrix[a, b]] for a, b in np.argwhere(matrix)}
