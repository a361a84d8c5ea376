"""The one description of a picture that both formats render. Units are pixels, and y runs down."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

INK, FAINT, PAPER = "#1f2933", "#5f6b76", "#ffffff"
FONT = "DejaVu Sans"  # It comes with matplotlib.


class Pen(NamedTuple):
    colour: str = INK
    width: float = 1.3
    dashes: tuple[float, ...] = ()


class Line(NamedTuple):
    points: np.ndarray
    pen: Pen
    fill: str | None = None  # A filled line is closed.


class Rectangle(NamedTuple):
    left: float
    top: float
    width: float
    height: float
    radius: float
    pen: Pen
    fill: str


class Text(NamedTuple):
    x: float
    baseline: float
    text: str
    size: float
    colour: str = INK
    centred: bool = False
    bold: bool = False


@dataclass(frozen=True)
class Group:
    """Shapes that make one thing, such as a node. In SVG the title is its tooltip."""

    role: str
    title: str
    shapes: list["Shape"] = field(default_factory=list)
    shift: tuple[float, float] = (0, 0)


Shape = Line | Rectangle | Text | Group


@dataclass(frozen=True)
class Picture:
    title: str
    width: int
    height: int
    shapes: list[Shape]
