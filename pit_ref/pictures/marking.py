"""What a picture says: which mark each node and edge gets. Graphs are as in `comparison`."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace

import networkx as nx

from pit_ref.graphs.comparison import Link, flaws, identifiable, links, pag_of
from pit_ref.graphs.support import Support
from pit_ref.pictures.arrangement import require_drawable
from pit_ref.pictures.marks import PAG_MARKS, EdgeMark, NodeMark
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

    Faults are differences from `expected`, which by default is the truth's CPDAG. If the truth has
    hidden nodes, or another graph is a PAG, the default is the truth's PAG, which gets a panel.

    >>> "1 lost edge" in difference_picture(nx.DiGraph(["AB"]), {"Mine": nx.DiGraph()}).svg()
    True
    """
    edges = _plain_edges(truth)
    require_drawable(len(truth), len(edges))
    nodes = node_marks(truth)
    hidden = [name for name, mark in nodes.items() if mark is NodeMark.HIDDEN]
    observed = {name: NodeMark.PLAIN for name in truth if name not in hidden}
    observed |= {name: NodeMark.NOTED for name in noted if name not in hidden}
    panels = [Panel("Truth", _size(len(truth), len(edges)), nodes | observed, edges)]

    compared = [*learned.values(), *([] if expected is None else [expected])]
    if compared and not _is_pag(truth) and (hidden or any(map(_is_pag, compared))):
        expected = pag_of(truth, hidden) if expected is None else expected
        panels.append(Panel("Its PAG", "all that tests can show", observed, _plain_edges(expected)))
    else:
        expected = identifiable(truth) if expected is None else expected
        lines = {frozenset(link[:2]) for link in links(expected) if link.marks == "--"}
        for link in edges:
            if learned and link.directed and frozenset(link[:2]) in lines:
                edges[link] = EdgeMark.REVERSIBLE
    for title, graph in learned.items():
        panels.append(_with_support(_learned_panel(title, expected, graph, observed), support))
    return compose(panels)


def _learned_panel(
    title: str, expected: nx.DiGraph, learned: nx.DiGraph, nodes: dict[Hashable, NodeMark]
) -> Panel:
    wrong_edges = {link: EdgeMark[flaw.name] for link, flaw in flaws(expected, learned).items()}
    wrong_nodes = {name: NodeMark.LOST for name in expected if name not in learned}
    wrong_nodes |= {name: NodeMark.FALSE for name in learned if name not in expected}
    faults = Counter([*wrong_edges.values(), *wrong_nodes.values()])
    note = ", ".join(counted(count, mark.value) for mark, count in faults.items()) or "correct"
    return Panel(shown(title), note, nodes | wrong_nodes, _plain_edges(learned) | wrong_edges)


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
    return EdgeMark.ARROW if link.directed else PAG_MARKS.get(link.marks, EdgeMark.LINE)


def _plain_edges(graph: nx.DiGraph) -> dict[Link, EdgeMark]:
    return {link: plain_mark(link) for link in links(graph)}


def _is_pag(graph: nx.DiGraph) -> bool:
    return any(mark for _, _, mark in graph.edges(data="mark"))


def _size(n_nodes: int, n_edges: int) -> str:
    return f"{counted(n_nodes, 'node')}, {counted(n_edges, 'edge')}"
