"""Lead each edge from the foot of one node to the head of another, around those in between."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.optimize import lsq_linear

from pit_ref.reports.layout.layers import Layering
from pit_ref.reports.layout.placement import Box, spread

PORT_WIDTH = 14  # Room on a node for the end of one edge
CLEARANCE = 12  # Between an edge and what it passes
NEARLY_UPRIGHT = 4  # An edge that leans by less is set upright.
STIFFNESS = 80  # About the length over which a curve turns
MOST_BENDS = 15  # In one curve, whose cost is cubic. The next bend is pinned where it was placed.
SAMPLES = 5  # Points from one knot of a curve to the next

Knot = tuple[float, float, float]  # At this y, an edge stays between these two x.


def routes(layering: Layering, boxes: Sequence[Box]) -> list[np.ndarray]:
    """For each chain, the (x, y) points of its line, from top to bottom."""
    starts = _ports(boxes, [(chain[0], chain[1]) for chain in layering.chains])
    ends = _ports(boxes, [(chain[-1], chain[-2]) for chain in layering.chains])
    lanes = _lanes(layering, boxes)
    lines = []
    for (first, *bends, last), start, end in zip(layering.chains, starts, ends, strict=True):
        if abs(start - end) < NEARLY_UPRIGHT:
            start = end = (start + end) / 2
        pins = [boxes[bend] for bend in bends[MOST_BENDS :: MOST_BENDS + 1]]
        tops = [(start, boxes[first].bottom), *((pin.x, pin.bottom) for pin in pins)]
        bottoms = [*((pin.x, pin.top) for pin in pins), (end, boxes[last].top)]
        pieces = []
        for i, (top, bottom) in enumerate(zip(tops, bottoms, strict=True)):
            free = bends[i * (MOST_BENDS + 1) :][:MOST_BENDS]
            pieces.append(_curve(top, [knot for bend in free for knot in lanes[bend]], bottom))
        lines.append(np.vstack(pieces))
    return lines


def _ports(boxes: Sequence[Box], links: list[tuple[int, int]]) -> list[float]:
    """Where each link (node, next slot) meets its node: towards that slot, and apart."""
    sharing = defaultdict(list)
    for node, slot in links:
        sharing[node].append(slot)
    ports: dict[tuple[int, int], float] = {}
    for node, slots in sharing.items():
        box, count = boxes[node], len(slots)
        slots.sort(key=lambda slot: boxes[slot].x)
        reach = box.width / 2 - PORT_WIDTH * 0.75
        wanted = reach * np.tanh([(boxes[slot].x - box.x) / (1.5 * box.width) for slot in slots])
        before = PORT_WIDTH * np.arange(count)
        offsets = spread(wanted, np.full(count, PORT_WIDTH)).clip(
            before - reach, reach - before[::-1]
        )
        ports |= {(node, slot): box.x + dx for slot, dx in zip(slots, offsets, strict=True)}
    return [ports[link] for link in links]


def _lanes(layering: Layering, boxes: Sequence[Box]) -> dict[int, list[Knot]]:
    """The knots of each bend. It keeps off nodes all the way, and off other bends in the middle."""
    lanes = {}
    for row in layering.rows:
        lefts = _walls([(boxes[s].x, boxes[s].width) for s in row])
        rights = -_walls([(-boxes[s].x, boxes[s].width) for s in reversed(row)])[::-1]
        for slot, (left, near_left), (right, near_right) in zip(row, lefts, rights, strict=True):
            top, bottom = boxes[slot].top, boxes[slot].bottom
            middle = (top + bottom) / 2, near_left, near_right
            lanes[slot] = [(top, left, right), middle, (bottom, left, right)]
    return lanes


def _walls(row: list[tuple[float, float]]) -> np.ndarray:
    """How far left each (x, width) may go: past the nearest node, and past the slot beside it."""
    walls, wall = [(-np.inf, -np.inf)], -np.inf
    for (x, width), (next_x, _) in pairwise(row):
        wall = (x + width / 2 if width else wall) + CLEARANCE
        walls.append((wall, wall if width else (x + next_x + CLEARANCE) / 2))
    return np.array(walls)


def _curve(start: tuple[float, float], knots: list[Knot], end: tuple[float, float]) -> np.ndarray:
    """The shape of a thin rod, pulled at both ends, that passes through each knot."""
    if not knots:
        return np.array([start, end])
    heights, *bounds = np.transpose(knots)
    y = np.array([start[1], *heights, end[1]])
    dy = np.diff(y)[:, None]
    slopes = np.diff(np.eye(len(y)), axis=0) / dy
    bends = np.diff(slopes, axis=0)
    strain = np.vstack([STIFFNESS * bends / np.sqrt(dy[1:] + dy[:-1]), slopes * np.sqrt(dy)])
    fixed = strain[:, 0] * start[0] + strain[:, -1] * end[0]
    x = [start[0], *lsq_linear(strain[:, 1:-1], -fixed, bounds, method="bvls").x, end[0]]
    if np.abs(bends @ x).max() < 1e-6:
        return np.array([start, end])
    fine = np.interp(np.arange(SAMPLES * (len(y) - 1) + 1) / SAMPLES, range(len(y)), y)
    return np.column_stack([PchipInterpolator(y, x)(fine), fine])  # PCHIP never overshoots a lane.
