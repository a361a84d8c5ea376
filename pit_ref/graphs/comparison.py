"""How a learned graph differs from the truth.

An undirected edge stands as both arcs. So does each edge of a PAG, where the arc (a, b) has the
attribute `mark`: the mark at b.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from enum import Enum
from typing import Any, NamedTuple

import networkx as nx

from pit_ref.graphs.dag import Dag
from pit_ref.graphs.invariance import shared_marks
from pit_ref.graphs.knowledge import Knowledge
from pit_ref.graphs.members import shared_arrows
from pit_ref.graphs.pag import CIRCLE, HEAD, TAIL, hidden_last, mag_of
from pit_ref.sets import contains
from pit_ref.wording import marked

Marks = dict[tuple[Any, Any], str]

_RANK = {TAIL: 0, CIRCLE: 1, HEAD: 2}  # An edge is written with the lower mark first.


class Flaw(Enum):
    FALSE = "false edge"
    LOST = "lost edge"
    MISDIRECTED = "misdirected edge"


class Link(NamedTuple):
    a: Hashable
    b: Hashable
    marks: str  # At a, then at b. An edge with only one arrowhead has it at b.

    @property
    def directed(self) -> bool:
        return self.marks == TAIL + HEAD

    def __str__(self) -> str:
        return marked(*self)


def marks_of(graph: nx.DiGraph) -> Marks:
    """For (a, b), the mark at b."""
    marks = {}
    for a, b, mark in graph.edges(data="mark"):
        if a != b and graph.has_edge(b, a):
            marks[a, b] = mark or TAIL
        else:
            marks[b, a], marks[a, b] = TAIL, HEAD
    return marks


def graph_of(nodes: Iterable[Hashable], marks: Mapping[tuple[Any, Any], str]) -> nx.DiGraph:
    graph = nx.empty_graph(list(nodes), nx.DiGraph)
    graph.add_edges_from((a, b, {"mark": mark}) for (a, b), mark in marks.items())
    return graph


def links(graph: nx.DiGraph) -> Iterator[Link]:
    """Each edge once, in node order."""
    place, marks = {name: v for v, name in enumerate(graph)}, marks_of(graph)
    for a, b in sorted(marks, key=lambda edge: (place[edge[0]], place[edge[1]])):
        if a == b:
            yield Link(a, b, TAIL + HEAD)
        elif (_RANK[marks[b, a]], place[a]) < (_RANK[marks[a, b]], place[b]):
            yield Link(a, b, marks[b, a] + marks[a, b])


def cpdag_of(graph: nx.DiGraph, knowledge: Knowledge | None = None) -> nx.DiGraph:
    """What the DAGs of its equivalence class share, or those of them that fit the knowledge."""
    names, dag = list(graph), Dag.from_networkx(graph)
    arrows = shared_arrows(dag, knowledge.on(names)) if knowledge else dag.compelled
    shared = nx.DiGraph(graph)
    shared.add_edges_from((names[b], names[a]) for a, b in dag.edges if not contains(arrows[b], a))
    return shared


def pag_of(graph: nx.DiGraph, hidden: Iterable[Hashable] = ()) -> nx.DiGraph:
    """What the MAGs share that have this DAG's independences among the nodes not hidden.

    >>> print(*links(pag_of(nx.DiGraph(["AB", "UB", "UC", "DC"]), hidden=["U"])), sep=", ")
    A o→ B, B ↔ C, D o→ C
    """
    order, n = hidden_last(names := list(graph), hidden)
    names = [names[v] for v in order[:n]]
    marks = shared_marks(mag_of(Dag.from_networkx(graph).reordered(order), n)).marks()
    return graph_of(names, {(names[a], names[b]): mark for (a, b), mark in marks.items()})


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
    due, drawn = marks_of(expected), marks_of(learned)
    found = {link: Flaw.LOST for link in links(expected) if link[:2] not in drawn}
    found |= {link: Flaw.FALSE for link in links(learned) if link[:2] not in due}
    for a, b, marks in links(learned):
        if (a, b) in due and due[b, a] + due[a, b] != drawn[b, a] + drawn[a, b]:
            found[Link(a, b, marks)] = Flaw.MISDIRECTED
    return found
