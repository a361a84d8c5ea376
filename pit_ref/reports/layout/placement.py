"""Give each slot a place: near its neighbours, in its row's order, with room around it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression

from pit_ref.reports.layout.layers import Layering

NODE_MARGIN, BEND_MARGIN = 14, 10  # Kept free on each side
LEAST_GAP, LARGEST_GAP = 48, 220  # Between layers
FLATTEST_SLOPE = 0.3
SWEEPS = 60


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def x(self) -> float:
        return self.left + self.width / 2

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height


def place(layering: Layering, sizes: Sequence[tuple[float, float]]) -> list[Box]:
    """A box for each slot, as high as its layer. A bend's has no width."""
    widths, heights = np.zeros((2, layering.n_slots))
    widths[: layering.n], heights[: layering.n] = np.transpose(sizes)
    links = layering.links()
    x = _centres(layering, links, widths)
    runs = [np.abs(x[upper] - x[lower]).max() for upper, lower in links]
    gaps = np.clip(np.multiply([*runs, 0], FLATTEST_SLOPE), LEAST_GAP, LARGEST_GAP)
    boxes: dict[int, Box] = {}
    top = 0.0
    for row, gap in zip(layering.rows, gaps, strict=True):
        height = heights[row].max()
        boxes |= {slot: Box(x[slot] - widths[slot] / 2, top, widths[slot], height) for slot in row}
        top += height + gap
    return [boxes[slot] for slot in range(layering.n_slots)]


def spread(wanted: np.ndarray, room: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """The centres closest to `wanted` that keep their order and give each its width of `room`."""
    packed = room.cumsum() - room / 2
    return packed + isotonic_regression(wanted - packed, weights=weights).x


def _centres(layering: Layering, links: list[np.ndarray], widths: np.ndarray) -> np.ndarray:
    """Links pull like springs. They slacken with length, so one long link distorts little."""
    room = widths + 2 * np.where(widths > 0, NODE_MARGIN, BEND_MARGIN)
    x = np.zeros(len(widths))
    springs = []
    for i, row in enumerate(layering.rows):
        x[row] = spread(x[row], room[row])
        own, other = np.hstack([*(s[::-1] for s in links[max(i - 1, 0) : i]), *links[i : i + 1]])
        stiffness = 1 + (widths[own] == 0) * 0.5 + (widths[other] == 0) * 0.5
        springs.append((np.array(row), own, other, stiffness))
    for _ in range(SWEEPS):
        springs.reverse()
        for slots, own, other, stiffness in springs:
            pull = stiffness / np.hypot(x[own] - x[other], 2 * LEAST_GAP)
            total = np.bincount(own, pull)[slots]
            x[slots] = spread(np.bincount(own, pull * x[other])[slots] / total, room[slots], total)
    return x
