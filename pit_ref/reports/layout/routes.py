"""Lead each edge from the foot of one node to the head of another, around those in between."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.optimize import lsq_linear

from pit_ref.reports.layout.layers import Layering
from pit_ref.reports.layout.placement import BEND_MARGIN, Box, spread

PORT_WIDTH = 12  # Room on a node for the end of one edge
CLEARANCE = 12  # Between an edge and a node that it passes
SAMPLES = 6  # Points from one knot of a curve to the next


def routes(layering: Layering, boxes: Sequence[Box]) -> list[np.ndarray]:
    """For each chain, the (x, y) points of its line, from top to bottom."""
    starts = _ports(boxes, [(chain[0], chain[1]) for chain in layering.chains])
    ends = _ports(boxes, [(chain[-1], chain[-2]) for chain in layering.chains])
    lanes = _lanes(layering, boxes)
    lines = []
    for (first, *bends, last), start, end in zip(layering.chains, starts, ends, strict=True):
        knots = [(y, *lanes[bend]) for bend in bends for y in (boxes[bend].top, boxes[bend].bottom)]
        lines.append(_curve((start, boxes[first].bottom), knots, (end, boxes[last].top)))
    return lines


def _ports(boxes: Sequence[Box], links: list[tuple[int, int]]) -> list[float]:
    """Where each link (node, next slot) meets its node: towards that slot, and apart."""
    sharing = defaultdict(list)
    for node, slot in links:
        sharing[node].append(slot)
    ports = {}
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


def _lanes(layering: Layering, boxes: Sequence[Box]) -> dict[int, list[float]]:
    """How far left and right each bend may move without meeting a node or another bend."""
    lanes = {slot: [-np.inf, np.inf] for slot in range(layering.n_slots)}
    for row in layering.rows:
        for left, right in pairwise(row):
            if min(left, right) >= layering.n:
                middle, apart = (boxes[left].x + boxes[right].x) / 2, BEND_MARGIN * 0.75
                lanes[left][1], lanes[right][0] = middle - apart, middle + apart
            else:
                lanes[left][1] = boxes[right].left - CLEARANCE
                lanes[right][0] = boxes[left].right + CLEARANCE
    return lanes


def _curve(
    start: tuple[float, float], knots: list[tuple[float, ...]], end: tuple[float, float]
) -> np.ndarray:
    """The line that bends least while it passes each knot (y, leftmost, rightmost)."""
    if not knots:
        return np.array([start, end])
    heights, *bounds = np.transpose(knots)
    y = np.array([start[1], *heights, end[1]])
    bending = np.diff(np.diff(np.eye(len(y)), axis=0) / np.diff(y)[:, None], axis=0)
    fixed = bending[:, 0] * start[0] + bending[:, -1] * end[0]
    x = [start[0], *lsq_linear(bending[:, 1:-1], -fixed, bounds, method="bvls").x, end[0]]
    if np.abs(bending @ x).max() < 1e-6:
        return np.array([start, end])
    fine = np.interp(np.arange(SAMPLES * (len(y) - 1) + 1) / SAMPLES, range(len(y)), y)
    return np.column_stack([PchipInterpolator(y, x)(fine), fine])  # PCHIP never overshoots a lane.
