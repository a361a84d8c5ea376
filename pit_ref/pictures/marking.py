"""What a picture says: which mark each node and edge gets. An undirected edge is both arcs."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace

import networkx as nx

from pit_ref.graphs.comparison import Link, flaws, identifiable, links
from pit_ref.graphs.support import Support
from pit_ref.pictures.arrangement import require_drawable
from pit_ref.pictures.marks import EdgeMark, NodeMark
from pit_ref.pictures.panels import Panel, compose
from pit_ref.pictures.picture import Picture
from pit_ref.wording import counted, shown

Pairs = Iterable[tuple[Hashable, Hashable]]


def graph_picture(
    graph: nx.DiGraph,
    title: str,
    cut_short: bool = False,
    *,
    known: Pairs = (),
    conflicts: Pairs = (),
    untested: Pairs = (),
    support: Support | None = None,
) -> Picture:
    """One graph. An edge that is in several of the lists takes the mark of the last.

    >>> "2 nodes, 1 edge" in graph_picture(nx.DiGraph(["AB"]), "Example").svg()
    True
    """
    listed = {EdgeMark.KNOWN: known, EdgeMark.CONFLICT: conflicts, EdgeMark.UNTESTED: untested}
    special = {frozenset(pair): mark for mark, pairs in listed.items() for pair in pairs}
    edges = {link: special.get(frozenset(link[:2]), plain_mark(link)) for link in links(graph)}
    note = _size(len(graph), len(edges)) + ("; cut short" if cut_short else "")
    return compose([_with_support(Panel(shown(title), note, node_marks(graph), edges), support)])


def difference_picture(
    truth: nx.DiGraph,
    learned: Mapping[str, nx.DiGraph],
    noted: Iterable[Hashable] = (),
    expected: nx.DiGraph | None = None,
    support: Support | None = None,
) -> Picture:
    """The truth, then each learned graph under its title. The `noted` nodes stand out in all.

    Faults are differences from `expected`, which by default is the truth's CPDAG.

    >>> "1 lost edge" in difference_picture(nx.DiGraph(["AB"]), {"Mine": nx.DiGraph()}).svg()
    True
    """
    edges = {link: plain_mark(link) for link in links(truth)}
    require_drawable(len(truth), len(edges))
    nodes = node_marks(truth) | dict.fromkeys(noted, NodeMark.NOTED)
    expected = identifiable(truth) if expected is None else expected
    for link in edges:
        if learned and link.directed and expected.has_edge(link.b, link.a):
            edges[link] = EdgeMark.REVERSIBLE
    others = [_learned_panel(title, expected, graph, nodes) for title, graph in learned.items()]
    others = [_with_support(panel, support) for panel in others]
    return compose([Panel("Truth", _size(len(truth), len(edges)), nodes, edges), *others])


def _learned_panel(
    title: str, expected: nx.DiGraph, learned: nx.DiGraph, nodes: dict[Hashable, NodeMark]
) -> Panel:
    wrong_edges = {link: EdgeMark[flaw.name] for link, flaw in flaws(expected, learned).items()}
    wrong_nodes = {name: NodeMark.LOST for name in expected if name not in learned}
    wrong_nodes |= {name: NodeMark.FALSE for name in learned if name not in expected}
    faults = Counter([*wrong_edges.values(), *wrong_nodes.values()])
    note = ", ".join(counted(count, mark.value) for mark, count in faults.items()) or "correct"
    edges = {link: plain_mark(link) for link in links(learned)}
    return Panel(shown(title), note, nodes | wrong_nodes, edges | wrong_edges)


def _with_support(panel: Panel, support: Support | None) -> Panel:
    """With the likely edges that it lacks, and a label on each edge."""
    if support is None:
        return panel
    missed = support.missed_by(link[:2] for link in panel.edges)
    edges = panel.edges | {Link(a, b, "--"): EdgeMark.MISSED for a, b in missed}
    labels = {link: f"{100 * support[link.a, link.b]:.0f}" for link in edges}
    for link, mark in edges.items():
        if mark not in (EdgeMark.MISSED, EdgeMark.LOST):
            labels[link] += f"/{100 * support.marks(link.a, link.b).get(link.marks, 0):.0f}"
    return replace(panel, edges=edges, labels=labels)


def node_marks(graph: nx.DiGraph) -> dict[Hashable, NodeMark]:
    """A hidden node has the attribute `hidden=True`."""
    hidden = graph.nodes(data="hidden")
    return {name: NodeMark.HIDDEN if is_hidden else NodeMark.PLAIN for name, is_hidden in hidden}


def plain_mark(link: Link) -> EdgeMark:
    return EdgeMark.ARROW if link.directed else EdgeMark.LINE


def _size(n_nodes: int, n_edges: int) -> str:
    return f"{counted(n_nodes, 'node')}, {counted(n_edges, 'edge')}"
