"""The key to the marks that a picture uses."""

from collections.abc import Iterator

import numpy as np

from pit_ref.reports.layout.placement import Box
from pit_ref.reports.picture import marks
from pit_ref.reports.picture.fonts import text_width
from pit_ref.reports.picture.marks import NOTE_SIZE, EdgeMark, NodeMark
from pit_ref.reports.picture.shapes import FAINT, Group, Shape, Text

SAMPLE, SPACE, LINE_HEIGHT = 44, 8, 24


def legend(
    edges: set[EdgeMark], nodes: set[NodeMark], room: float
) -> tuple[list[Shape], float, float]:
    """The entries, in lines that fit `room`; then their width and height."""
    entries: list[Shape] = []
    x = y = widest = 0.0
    for meaning, sample in _samples(edges, nodes):
        width = SAMPLE + SPACE + text_width(meaning, NOTE_SIZE)
        if not entries or x + width > room:
            x, y = 0, y + LINE_HEIGHT
        words = Text(SAMPLE + SPACE, 4, meaning, NOTE_SIZE, FAINT)
        entries.append(Group("entry", meaning, [*sample, words], (x, y)))
        widest, x = max(widest, x + width), x + width + 3 * SPACE
    return entries, widest, y + SPACE if entries else 0


def _samples(edges: set[EdgeMark], nodes: set[NodeMark]) -> Iterator[tuple[str, list[Shape]]]:
    route = np.array([(0, 0), (SAMPLE, 0)])
    for mark in EdgeMark:
        if mark in edges and edges != {EdgeMark.ARROW}:  # Arrows alone need no key.
            line = marks.edge_shapes(route, mark in (EdgeMark.ARROW, EdgeMark.REVERSIBLE), mark)
            yield mark.value.meaning, line + marks.badge_shapes(SAMPLE / 2, 0, mark)
    for look in NodeMark:
        if look in nodes and look.value.meaning:
            yield look.value.meaning, marks.node_shapes(Box(6, -8, SAMPLE - 12, 16), [], look)
