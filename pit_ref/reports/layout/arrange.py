"""The whole layout: the best of several tries for each component, and the components packed."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import networkx as nx
import numpy as np

from pit_ref.graphs.dag import Edge
from pit_ref.reports.layout.layers import Layering, downward, layered
from pit_ref.reports.layout.ordering import untangle
from pit_ref.reports.layout.placement import Box, place
from pit_ref.reports.layout.routes import PORT_WIDTH, routes

MAX_TRIES, SLOTS_TO_TRY = 60, 5000  # Tries end at whichever comes first.
BENDS_PER_CROSSING = 3  # How the two blemishes are weighed
COMPONENT_GAP = 28
LEAST_SHELF = 480

Size = tuple[float, float]


@dataclass(frozen=True)
class Layout:
    boxes: dict[int, Box]
    routes: dict[Edge, np.ndarray]  # (x, y) points, from the edge's first node to its second

    def corners(self) -> tuple[np.ndarray, np.ndarray]:
        """Top left and bottom right."""
        boxes = [((box.left, box.top), (box.right, box.bottom)) for box in self.boxes.values()]
        points = np.vstack([*boxes, *self.routes.values()] or [(0, 0)])
        return points.min(axis=0), points.max(axis=0)

    def route(self, a: int, b: int) -> np.ndarray:
        return self.routes[a, b] if (a, b) in self.routes else self.routes[b, a][::-1]


def arrange(sizes: Sequence[Size], arrows: Sequence[Edge], lines: Sequence[Edge]) -> Layout:
    """Lay out nodes of at least these sizes, from (0, 0). A pair has at most one arrow or line.

    The same input always gives the same layout.
    """
    graph = nx.empty_graph(len(sizes))
    graph.add_edges_from([*arrows, *lines])
    components = sorted(map(sorted, nx.connected_components(graph)), key=len, reverse=True)
    return _packed([_component(nodes, sizes, arrows, lines) for nodes in components])


def _component(
    nodes: list[int], sizes: Sequence[Size], arrows: Sequence[Edge], lines: Sequence[Edge]
) -> Layout:
    if len(nodes) == 1:
        return Layout({nodes[0]: Box(0, 0, *sizes[nodes[0]])}, {})
    index = {node: v for v, node in enumerate(nodes)}
    own = [[(index[a], index[b]) for a, b in edges if a in index] for edges in (arrows, lines)]
    layering = _best_layering(len(nodes), *own)

    ends = [(chain[0], chain[-1]) for chain in layering.chains]
    ports = Counter(a for a, _ in ends) | Counter(b for _, b in ends)
    roomy = [
        (max(sizes[u][0], (ports[v] + 0.5) * PORT_WIDTH), sizes[u][1]) for u, v in index.items()
    ]
    boxes = place(layering, roomy)
    edges = [(nodes[a], nodes[b]) for a, b in ends]
    return Layout(
        dict(zip(nodes, boxes, strict=False)),
        dict(zip(edges, routes(layering, boxes), strict=True)),
    )


def _best_layering(n: int, arrows: list[Edge], lines: list[Edge]) -> Layering:
    chance, layered_once = random.Random(0), cache(layered)
    tries: list[tuple[int, Layering]] = []
    slots = 0
    while len(tries) < MAX_TRIES and slots < SLOTS_TO_TRY:
        start = layered_once(n, downward(n, arrows, lines, root=len(tries) % n))
        layering = replace(start, rows=[list(row) for row in start.rows])
        blemishes = BENDS_PER_CROSSING * untangle(layering, chance) + layering.n_slots - n
        tries.append((blemishes, layering))
        slots += layering.n_slots
        if not blemishes:
            break
    return min(tries, key=lambda attempt: attempt[0])[1]


def _packed(parts: list[Layout]) -> Layout:
    """Side by side on shelves, which are wide enough to keep the whole roughly square."""
    corners = [part.corners() for part in parts]
    sizes = [high - low + COMPONENT_GAP for low, high in corners]
    area = sum(width * height for width, height in sizes)
    shelf = max([LEAST_SHELF, 1.3 * area**0.5, *(width for width, _ in sizes)])
    whole, x, y, floor = Layout({}, {}), 0.0, 0.0, 0.0
    for part, (low, _), (width, height) in zip(parts, corners, sizes, strict=True):
        if x + width > shelf:
            x, y = 0.0, floor
        dx, dy = shift = np.subtract((x, y), low)
        for v, box in part.boxes.items():
            whole.boxes[v] = box._replace(left=box.left + dx, top=box.top + dy)
        whole.routes.update({edge: points + shift for edge, points in part.routes.items()})
        x, floor = x + width, max(floor, y + height)
    return whole
