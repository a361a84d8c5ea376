"""How nodes and edges look. Each mark differs in shape as well as in colour."""

from enum import Enum
from typing import NamedTuple

import numpy as np

from pit_ref.reports.layout.placement import Box
from pit_ref.reports.picture.fonts import text_width
from pit_ref.reports.picture.shapes import FAINT, INK, PAPER, Line, Pen, Rectangle, Shape, Text

RED, BLUE, PURPLE = "#c2330b", "#0b62a8", "#8a3b94"
LABEL_SIZE, NOTE_SIZE = 13, 12
LINE_HEIGHT, PADDING = 16, 9
BADGE_RADIUS = 8


class EdgeStyle(NamedTuple):
    meaning: str
    pen: Pen = Pen()
    badge: str = ""
    hollow: bool = False


class EdgeMark(Enum):
    ARROW = EdgeStyle("directed")
    LINE = EdgeStyle("undirected")
    REVERSIBLE = EdgeStyle("direction not identifiable", hollow=True)
    CONFLICT = EdgeStyle("conflicting evidence on direction", Pen(PURPLE, 1.5, (6, 3)))
    FALSE = EdgeStyle("false edge", Pen(RED, 3), "+")
    LOST = EdgeStyle("lost edge", Pen(BLUE, 2, (2, 3)), "−")
    MISDIRECTED = EdgeStyle("misdirected edge", Pen(PURPLE, 3), "!")


class NodeStyle(NamedTuple):
    meaning: str
    pen: Pen
    fill: str


class NodeMark(Enum):
    PLAIN = NodeStyle("", Pen(FAINT, 1.1), "#f1f4f8")
    NOTED = NodeStyle("", Pen(INK, 2.2), "#fff1c2")
    FALSE = NodeStyle("false node", Pen(RED, 3.5), PAPER)
    LOST = NodeStyle("lost node", Pen(BLUE, 2, (2, 3)), PAPER)


def node_size(lines: list[str]) -> tuple[float, float]:
    width = max(text_width(line, LABEL_SIZE) for line in lines)
    return max(width + 2 * PADDING, 36), len(lines) * LINE_HEIGHT + 14


def node_shapes(box: Box, lines: list[str], mark: NodeMark) -> list[Shape]:
    first = box.top + (box.height - (len(lines) - 1) * LINE_HEIGHT) / 2 + 0.36 * LABEL_SIZE
    return [
        Rectangle(*box, 8, mark.value.pen, mark.value.fill),
        *(
            Text(box.x, first + i * LINE_HEIGHT, line, LABEL_SIZE, centred=True)
            for i, line in enumerate(lines)
        ),
    ]


def edge_shapes(route: np.ndarray, directed: bool, mark: EdgeMark) -> list[Shape]:
    pen = mark.value.pen
    if not directed:
        return [Line(route, pen)]
    length = 7.5 + 1.5 * pen.width
    along = _distances(route)
    neck, tip = points_along(route, along[-1] - np.array([length + 1, 1]))
    wing = 0.38 * (tip - neck)[::-1] * (1, -1)
    head = np.array([tip, neck + wing, neck - wing])
    return [
        Line(np.vstack([route[along < along[-1] - length - 1], neck]), pen),
        Line(head, Pen(pen.colour, 1.1), PAPER if mark.value.hollow else pen.colour),
    ]


def badge_shapes(x: float, y: float, mark: EdgeMark) -> list[Shape]:
    colour, r = mark.value.pen.colour, BADGE_RADIUS
    if not mark.value.badge:
        return []
    return [
        Rectangle(x - r, y - r, 2 * r, 2 * r, r, Pen(colour, 1.5), PAPER),
        Text(x, y + 4.2, mark.value.badge, 12, colour, centred=True, bold=True),
    ]


def points_along(route: np.ndarray, distances: np.ndarray) -> np.ndarray:
    return np.column_stack([np.interp(distances, _distances(route), axis) for axis in route.T])


def length_of(route: np.ndarray) -> float:
    return _distances(route)[-1]


def _distances(route: np.ndarray) -> np.ndarray:
    return np.concatenate(([0], np.hypot(*np.diff(route, axis=0).T).cumsum()))
