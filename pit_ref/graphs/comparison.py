"""How a learned graph differs from the truth. An undirected edge stands as both arcs."""

from collections.abc import Hashable, Iterator
from enum import Enum
from typing import NamedTuple

import networkx as nx

from pit_ref.graphs.dag import Dag
from pit_ref.graphs.knowledge import Knowledge
from pit_ref.graphs.members import shared_arrows
from pit_ref.sets import contains


class Flaw(Enum):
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


def cpdag_of(graph: nx.DiGraph, knowledge: Knowledge | None = None) -> nx.DiGraph:
    """What the DAGs of its equivalence class share, or those of them that fit the knowledge."""
    names, dag = list(graph), Dag.from_networkx(graph)
    arrows = shared_arrows(dag, knowledge.on(names)) if knowledge else dag.compelled
    shared = nx.DiGraph(graph)
    shared.add_edges_from((names[b], names[a]) for a, b in dag.edges if not contains(arrows[b], a))
    return shared


def identifiable(truth: nx.DiGraph) -> nx.DiGraph:
    """The CPDAG of a DAG. A graph that has undirected edges is taken to be one already."""
    return cpdag_of(truth) if nx.is_directed_acyclic_graph(truth) else truth


def flaws(expected: nx.DiGraph, learned: nx.DiGraph) -> dict[Link, Flaw]:
    """The edges that `learned` lost, then its false ones, then its misdirected ones.

    A lost edge is given as it was expected, and the others as they were learned.

    >>> chain = nx.DiGraph(["AB", "BC"])
    >>> [(link.a, link.b, flaw.value) for link, flaw in flaws(chain, nx.DiGraph(["BA"])).items()]
    [('B', 'C', 'lost edge'), ('B', 'A', 'misdirected edge')]
    """
    found = {link: Flaw.LOST for link in links(expected) if not any(_arcs(learned, link))}
    found |= {link: Flaw.FALSE for link in links(learned) if not any(_arcs(expected, link))}
    for link in links(learned):
        if _arcs(expected, link) != _arcs(learned, link):
            found.setdefault(link, Flaw.MISDIRECTED)
    return found


def _arcs(graph: nx.DiGraph, link: Link) -> tuple[bool, bool]:
    return graph.has_edge(link.a, link.b), graph.has_edge(link.b, link.a)
