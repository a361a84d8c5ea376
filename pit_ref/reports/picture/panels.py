"""Marked graphs as one picture. All share one layout, so that only their differences show."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from pit_ref.errors import InputError
from pit_ref.reports.layout.arrange import Layout, arrange
from pit_ref.reports.layout.placement import Box
from pit_ref.reports.picture import marks
from pit_ref.reports.picture.fonts import text_width, wrapped
from pit_ref.reports.picture.legend import legend
from pit_ref.reports.picture.marks import NOTE_SIZE, EdgeMark, NodeMark
from pit_ref.reports.picture.shapes import FAINT, PAPER, Group, Pen, Picture, Rectangle, Shape, Text
from pit_ref.wording import joined, shown

MAX_NODES, MAX_EDGES = 500, 1000
MARGIN, PANEL_GAP, HEADING = 22, 44, 54
TITLE_SIZE = 15
WIDEST_ROW = 2400  # Panels that would be wider side by side go one below another.


class MarkedEdge(NamedTuple):
    a: Hashable
    b: Hashable
    directed: bool
    mark: EdgeMark


@dataclass(frozen=True)
class Panel:
    title: str
    note: str
    nodes: dict[Hashable, NodeMark]
    edges: list[MarkedEdge]


def require_drawable(n_nodes: int, n_edges: int = 0) -> None:
    for count, limit, things in ((n_nodes, MAX_NODES, "nodes"), (n_edges, MAX_EDGES, "edges")):
        if count > limit:
            raise InputError(f"too large to draw: {count:,} {things}, and the limit is {limit:,}")


def compose(panels: Sequence[Panel]) -> Picture:
    """The panels and a legend, on their own paper so that any background suits them."""
    index = {name: v for v, name in enumerate({n: 0 for panel in panels for n in panel.nodes})}
    layout = _shared_layout(panels, index)
    graph_width, graph_height = layout.corners()[1]
    titles = [text_width(panel.title, TITLE_SIZE, bold=True) for panel in panels]
    width = max(graph_width, *titles, *(text_width(panel.note, NOTE_SIZE) for panel in panels))
    cell = np.array([width, HEADING + graph_height])
    step = (cell + PANEL_GAP) * ((1, 0) if width * len(panels) <= WIDEST_ROW else (0, 1))

    shapes: list[Shape] = []
    for i, panel in enumerate(panels):
        graph = list(_graph(panel, layout, index))
        content: list[Shape] = [
            Text(width / 2, 12, panel.title, TITLE_SIZE, centred=True, bold=True),
            Text(width / 2, 31, panel.note, NOTE_SIZE, FAINT, centred=True),
            Group("graph", panel.note, graph, ((width - graph_width) / 2, HEADING)),
        ]
        shapes.append(Group("panel", panel.title, content, tuple(MARGIN + i * step)))
    width, height = cell + (len(panels) - 1) * step
    used = {edge.mark for panel in panels for edge in panel.edges}
    looks = {look for panel in panels for look in panel.nodes.values()}
    entries, legend_width, legend_height = legend(used, looks, width)
    shapes.append(Group("legend", "Legend", entries, (MARGIN, MARGIN + height + 8)))

    width, height = int(max(width, legend_width)), int(height + legend_height)
    width, height = width + 2 * MARGIN, height + 2 * MARGIN
    paper = Rectangle(0.5, 0.5, width - 1, height - 1, 8, Pen("#d5dbe1", 1), PAPER)
    title = "; ".join(f"{panel.title}: {panel.note}" for panel in panels)
    return Picture(title, width, height, [paper, *shapes])


def _shared_layout(panels: Sequence[Panel], index: dict[Hashable, int]) -> Layout:
    """The first panel to have an edge decides which way it runs, and only its arrows must."""
    arrows: dict[frozenset[int], tuple[int, int]] = {}
    lines: dict[frozenset[int], tuple[int, int]] = {}
    for panel in panels:
        for a, b, directed, _ in panel.edges:
            edge = index[a], index[b]
            if a != b and frozenset(edge) not in arrows and frozenset(edge) not in lines:
                (arrows if directed else lines)[frozenset(edge)] = edge
    require_drawable(len(index), len(arrows) + len(lines))
    sizes = [marks.node_size(wrapped(shown(name))) for name in index]
    return arrange(sizes, list(arrows.values()), list(lines.values()))


def _graph(panel: Panel, layout: Layout, index: dict[Hashable, int]) -> Iterator[Shape]:
    edges = sorted(panel.edges, key=lambda edge: bool(edge.mark.value.badge))  # Marks go on top.
    routes = [
        _loop(layout.boxes[index[a]]) if a == b else layout.route(index[a], index[b])
        for a, b, *_ in edges
    ]
    for name, look in panel.nodes.items():
        shapes = marks.node_shapes(layout.boxes[index[name]], wrapped(shown(name)), look)
        yield Group(f"node {look.name.lower()}", shown(name), shapes)
    for (a, b, directed, mark), route, spot in zip(
        edges, routes, _clear_spots(routes), strict=True
    ):
        shapes = marks.edge_shapes(route, directed, mark) + marks.badge_shapes(*spot, mark)
        yield Group(f"edge {mark.name.lower()}", joined(a, b, directed), shapes)


def _loop(box: Box) -> np.ndarray:
    turn = np.linspace(-np.pi / 2, np.pi / 2, 13)
    return np.column_stack([box.right + 20 * np.cos(turn), box.top + 15 + 10 * np.sin(turn)])


def _clear_spots(routes: list[np.ndarray]) -> Iterator[tuple[float, float]]:
    """For each route, a point for its badge: near the middle, and away from the other routes."""
    dots = [marks.points_along(route, np.arange(0, marks.length_of(route), 4)) for route in routes]
    everything = KDTree(np.vstack([np.empty((0, 2)), *dots]))
    shares = np.array([0.5, 0.42, 0.58, 0.34, 0.66, 0.26])
    for route in routes:
        spots = marks.points_along(route, shares * marks.length_of(route))
        crowd = everything.query_ball_point(spots, 2 * marks.BADGE_RADIUS, return_length=True)
        yield tuple(spots[np.argmax(crowd <= crowd.min() + 1)])
