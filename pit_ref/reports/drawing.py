"""Pictures of a learned graph, and of the truth beside what was learned, as SVG or PNG."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from os import PathLike
from pathlib import Path

import networkx as nx

from pit_ref.errors import InputError
from pit_ref.files import replacing
from pit_ref.graphs.comparison import Link, flaws, identifiable, links
from pit_ref.learning.result import Result
from pit_ref.reports.picture.marks import EdgeMark, NodeMark
from pit_ref.reports.picture.panels import MarkedEdge, Panel, compose, require_drawable
from pit_ref.reports.picture.shapes import Picture
from pit_ref.reports.picture.svg import to_svg
from pit_ref.wording import counted, shown

FORMATS = (".svg", ".png")


def draw_result(result: Result, path: str | PathLike[str]) -> None:
    """Write a picture of a learned graph, as SVG or PNG by the extension."""
    save(result_picture(result), path)


def draw_difference(truth: nx.DiGraph, learned: nx.DiGraph, path: str | PathLike[str]) -> None:
    """Write the true DAG beside a learned graph, marking where that is not the DAG's CPDAG."""
    save(difference_picture(truth, {"Learned": learned}), path)


def require_format(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"cannot draw {path}: the name must end in {' or '.join(FORMATS)}")


def save(picture: Picture, path: str | PathLike[str]) -> None:
    path = Path(path)
    require_format(path)
    with replacing(path) as draft:
        if path.suffix.lower() == ".svg":
            draft.write_text(to_svg(picture), encoding="utf-8")
        else:
            from pit_ref.reports.picture.png import to_png

            draft.write_bytes(to_png(picture))


def result_picture(result: Result) -> Picture:
    conflicts = {frozenset(pair) for pair in result.conflicts}
    edges = [
        MarkedEdge(*link, EdgeMark.CONFLICT) if {link.a, link.b} in conflicts else _plain(link)
        for link in links(result.to_networkx())
    ]
    note = _size(len(result.nodes), len(edges)) + ("; cut short" if result.cut_short else "")
    nodes = dict.fromkeys(result.nodes, NodeMark.PLAIN)
    return compose([Panel(f"Learned by {result.algorithm}", note, nodes, edges)])


def difference_picture(
    truth: nx.DiGraph, learned: Mapping[str, nx.DiGraph], noted: Iterable[Hashable] = ()
) -> Picture:
    """The truth, then each learned graph under its title. The `noted` nodes stand out in all."""
    require_drawable(len(truth))
    looks = dict.fromkeys(truth, NodeMark.PLAIN) | dict.fromkeys(noted, NodeMark.NOTED)
    others = [_learned_panel(title, truth, graph, looks) for title, graph in learned.items()]
    expected = identifiable(truth)
    edges = [
        MarkedEdge(*link, EdgeMark.REVERSIBLE)
        if learned and link.directed and expected.has_edge(link.b, link.a)
        else _plain(link)
        for link in links(truth)
    ]
    return compose([Panel("Truth", _size(len(truth), len(edges)), looks, edges), *others])


def _learned_panel(
    title: str, truth: nx.DiGraph, learned: nx.DiGraph, looks: dict[Hashable, NodeMark]
) -> Panel:
    wrong = flaws(identifiable(truth), learned)
    edges = [_plain(link) for link in links(learned) if link not in wrong]
    edges += [MarkedEdge(*link, EdgeMark[fault.name]) for link, fault in wrong.items()]
    odd = {name: NodeMark.LOST for name in truth if name not in learned}
    odd |= {name: NodeMark.FALSE for name in learned if name not in truth}
    kinds = Counter([f.value for f in wrong.values()] + [m.value.meaning for m in odd.values()])
    note = ", ".join(counted(count, kind) for kind, count in kinds.items()) or "correct"
    return Panel(shown(title), note, looks | odd, edges)


def _plain(link: Link) -> MarkedEdge:
    return MarkedEdge(*link, EdgeMark.ARROW if link.directed else EdgeMark.LINE)


def _size(n_nodes: int, n_edges: int) -> str:
    return f"{counted(n_nodes, 'node')}, {counted(n_edges, 'edge')}"
