"""How a learned graph differs from the truth. An undirected edge stands as both arcs."""

from collections.abc import Hashable, Iterator
from enum import Enum
from typing import NamedTuple

import networkx as nx

from pit_ref.experiments.metrics import cpdag_of


class Fault(Enum):
    FALSE = "false edge"
    LOST = "lost edge"
    MISDIRECTED = "misdirected edge"


class Link(NamedTuple):
    a: Hashable
    b: Hashable
    directed: bool


def links(graph: nx.DiGraph) -> Iterator[Link]:
    """Each edge once, in node order."""
    place = {name: v for v, name in enumerate(graph)}
    for a, b in sorted(graph.edges(), key=lambda edge: (place[edge[0]], place[edge[1]])):
        if a == b or not graph.has_edge(b, a):
            yield Link(a, b, True)
        elif place[a] < place[b]:
            yield Link(a, b, False)


def identifiable(truth: nx.DiGraph) -> nx.DiGraph:
    """The CPDAG of a DAG. A graph that has undirected edges is taken to be one already."""
    return cpdag_of(truth) if nx.is_directed_acyclic_graph(truth) else truth


def faults(truth: nx.DiGraph, learned: nx.DiGraph) -> dict[Link, Fault]:
    """The edges that `learned` lost, then its false ones, then its misdirected ones."""
    expected = identifiable(truth)
    found = {link: Fault.LOST for link in links(expected) if not any(_arcs(learned, link))}
    found |= {link: Fault.FALSE for link in links(learned) if not any(_arcs(expected, link))}
    for link in links(learned):
        if _arcs(expected, link) != _arcs(learned, link):
            found.setdefault(link, Fault.MISDIRECTED)
    return found


def _arcs(graph: nx.DiGraph, link: Link) -> tuple[bool, bool]:
    return graph.has_edge(link.a, link.b), graph.has_edge(link.b, link.a)
