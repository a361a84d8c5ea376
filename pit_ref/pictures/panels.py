"""Marked graphs as one picture. All share one layout, so that only their differences show."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial import KDTree

from pit_ref.graphs.comparison import Link
from pit_ref.pictures import marks
from pit_ref.pictures.arrangement import Arrangement, arrange, width_of
from pit_ref.pictures.marks import EDGE_STYLES, FAINT, INCH, PAG_MARKS, EdgeMark, NodeMark
from pit_ref.pictures.picture import Picture
from pit_ref.wording import shown

PANEL_GAP, HEADING = 60, 54
WIDEST_ROW = 2400  # Panels that would be wider side by side go one below another.
SAMPLE, SPACE, LEGEND_LINE = 48, 8, 24
BADGE_CLEARANCE = 16
LABEL_SIZE = 48, 15
LABEL_STRETCH, CIRCLE_STRETCH = 1.7, 1.3  # Edges with labels, or circles, are so much longer.
LABEL_SAMPLE, LABEL_MEANING = "90/60", "% of resamples with the edge / with it as drawn"


@dataclass(frozen=True)
class Panel:
    title: str
    note: str
    nodes: dict[Hashable, NodeMark]
    edges: dict[Link, EdgeMark]
    labels: dict[Link, str] = field(default_factory=dict)  # The support of each edge


def compose(panels: Sequence[Panel]) -> Picture:
    """The panels, and a legend of the marks that they use. The first decides which way is down."""
    names = list({name: None for panel in panels for name in panel.nodes})
    links = [link for panel in panels for link in sorted(panel.edges, key=_is_symmetric)]
    stretch = CIRCLE_STRETCH if any("o" in link.marks for link in links) else 1
    shared = arrange(names, links, LABEL_STRETCH if any(p.labels for p in panels) else stretch)
    headings = [
        (marks.text(panel.title, 15, bold=True), marks.text(panel.note, 12, FAINT))
        for panel in panels
    ]
    width = max(shared.size[0], *(width_of(line) for lines in headings for line in lines))
    cell = np.array([width, HEADING + shared.size[1]])
    step = (cell + PANEL_GAP) * ((1, 0) if width * len(panels) <= WIDEST_ROW else (0, -1))

    picture = Picture("; ".join(f"{panel.title}: {panel.note}" for panel in panels))
    for i, (panel, (title, note)) in enumerate(zip(panels, headings, strict=True)):
        top_centre = i * step + (width / 2, 0)
        picture.add_node("title", panel.title, top_centre - (0, 8), title)
        picture.add_node("note", panel.note, top_centre - (0, 28), note)
        top_left = top_centre - (shared.size[0] / 2, HEADING)
        _add_graph(picture, f"panel-{i}", panel, shared, top_left)
    right, bottom = (len(panels) - 1) * step + cell * (1, -1)
    _add_legend(picture, panels, right, bottom - SPACE)
    return picture


def _is_symmetric(link: Link) -> bool:
    return link.marks[0] == link.marks[1]


def _add_graph(
    picture: Picture, role: str, panel: Panel, shared: Arrangement, origin: np.ndarray
) -> None:
    for name, node_mark in panel.nodes.items():
        look = marks.node(name, node_mark) | {"width": shared.widths[name]}
        centre = origin + shared.centres[name]
        picture.add_node(f"{node_mark.name.lower()} {role}", shown(name), centre, look)
    routes = {link: origin + shared.route(link.a, link.b) for link in panel.edges}
    badged = {
        link: marks.badge(mark, panel.labels.get(link, ""))
        for link, mark in panel.edges.items()
        if EDGE_STYLES[mark].badge or link in panel.labels
    }
    for link in sorted(panel.edges, key=badged.__contains__):  # Those with a badge lie on top.
        mark = panel.edges[link]
        kind = f"{mark.name.lower()} {role}"
        picture.add_edge(kind, str(link), routes[link], marks.edge(mark, link.marks))
    if badged:
        dots = {link: _dotted(route) for link, route in routes.items()}
        crowd = KDTree(np.vstack(list(dots.values())))
        taken = origin + _covering(shared) if panel.labels else np.empty((0, 2))
        for link in sorted(badged, key=lambda link: len(dots[link])):  # Short ones have no choice.
            spot = _clear_spot(dots[link], crowd, taken)
            picture.add_node("badge", str(link), spot, badged[link])
            if panel.labels:
                taken = np.vstack([taken, spot])


def _add_legend(picture: Picture, panels: Sequence[Panel], room: float, top: float) -> None:
    edges = {mark for panel in panels for mark in panel.edges.values()}
    ends = {link.marks for panel in panels for link in panel.edges}
    edges |= {mark for its_ends, mark in PAG_MARKS.items() if its_ends in ends}
    nodes = {mark for panel in panels for mark in panel.nodes.values()}
    entries: list[EdgeMark | NodeMark | str] = []
    if edges != {EdgeMark.ARROW}:  # Arrows alone need no key.
        entries += [mark for mark in EdgeMark if mark in edges]
    entries += [mark for mark in (NodeMark.HIDDEN, NodeMark.FALSE, NodeMark.LOST) if mark in nodes]
    entries += [LABEL_MEANING] * any(panel.labels for panel in panels)

    x, y = np.inf, top
    for mark in entries:
        meaning = mark if isinstance(mark, str) else mark.value
        words = marks.text(meaning, 12, FAINT)
        width = width_of(words)
        if x + SAMPLE + SPACE + width > room:
            x, y = 0, y - LEGEND_LINE
        middle = np.array([x + SAMPLE / 2, y])
        if isinstance(mark, str):
            picture.add_node("sample", meaning, middle, marks.badge(EdgeMark.LINE, LABEL_SAMPLE))
        elif isinstance(mark, NodeMark):
            box = marks.node("", mark) | {"width": 0.5, "height": 16 / INCH, "fixedsize": "shape"}
            picture.add_node("sample", meaning, middle, box)
        else:
            route = np.linspace((x, y), (x + SAMPLE, y), 6)
            picture.add_edge("sample", meaning, route, marks.edge(mark, EDGE_STYLES[mark].ends))
            if EDGE_STYLES[mark].badge:
                picture.add_node("sample", meaning, middle, marks.badge(mark))
        picture.add_node("legend", meaning, (x + SAMPLE + SPACE + width / 2, y), words)
        x += SAMPLE + width + 4 * SPACE


def _covering(shared: Arrangement) -> np.ndarray:
    """The centres of labels that would cover the nodes."""
    centres = []
    for name, centre in shared.centres.items():
        reach = max(shared.widths[name] * marks.INCH - LABEL_SIZE[0], 0) / 2
        across = np.linspace(-reach, reach, 2 + int(2 * reach / LABEL_SIZE[0]))
        centres += [centre + np.array([x, y * LABEL_SIZE[1]]) for x in across for y in (-0.5, 0.5)]
    return np.array(centres)


def _clear_spot(dots: np.ndarray, crowd: KDTree, taken: np.ndarray) -> np.ndarray:
    """The dot for an edge's badge: near the middle, and clear of other edges and of the `taken`."""
    spots = dots[(len(dots) * np.array([0.5, 0.42, 0.58, 0.34, 0.66, 0.26])).astype(int)]
    nearby = crowd.query_ball_point(spots, BADGE_CLEARANCE, return_length=True)
    overlaps = (LABEL_SIZE - abs(spots[:, None] - taken)).clip(0).prod(axis=2).sum(axis=1)
    nearby = nearby + overlaps
    return spots[np.argmax(nearby <= nearby.min() + 1)]


def _dotted(route: np.ndarray) -> np.ndarray:
    """Points at even steps along the route's spline."""
    t = np.linspace(0, 1, 12)[:, None]
    bezier = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    curve = np.vstack([bezier @ route[i : i + 4] for i in range(1, len(route) - 2, 3)])
    along = np.append(0, np.hypot(*np.diff(curve, axis=0).T).cumsum())
    steps = np.linspace(0, along[-1], int(along[-1] / 4) + 3)
    return np.column_stack([np.interp(steps, along, axis) for axis in curve.T])
