"""Nodes and edges at fixed places, and their forms as SVG, PNG and PDF."""

import logging
from os import PathLike
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from numpy.typing import ArrayLike

from pit_ref.errors import InputError
from pit_ref.files import replacing
from pit_ref.pictures.arrangement import new_graph
from pit_ref.pictures.fonts import without_font
from pit_ref.pictures.marks import INCH, PAPER, Attributes

FORMATS = (".svg", ".png", ".pdf")
MARGIN = 22
ROOM_LEFT = {"none": 1, "odot": 0.25}  # Of an arrowhead's length, by a bare end and by a circle
PNG_SCALE = 2  # Pixels for each point, unless that would pass one of the next two limits
MAX_PIXELS, MAX_SIDE = 50_000_000, 30_000
MAX_PDF_SIDE = 14_400  # In points. Acrobat opens no larger page.


def require_format(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"cannot draw {path}: the name must end in .svg, .png or .pdf")


class Picture:
    """Each thing has a role, which is its class in an SVG, and a title, which is its tooltip."""

    def __init__(self, title: str) -> None:
        self._titles = [title]  # By the `id` of the thing, where 0 is the whole picture
        self._graph = new_graph(
            id=0, bgcolor=PAPER, pad=MARGIN / INCH, margin=0, outputorder="edgesfirst"
        )
        self._graph.has_layout = True  # So Graphviz keeps the positions given.

    def add_node(self, role: str, title: str, centre: ArrayLike, look: Attributes) -> None:
        look = look | self._new(role, title)
        self._graph.add_node(look["id"], pos=_spelled(centre), **look)

    def add_edge(self, role: str, title: str, route: np.ndarray, look: Attributes) -> None:
        """Along a route as `Arrangement` gives it, with room for an arrowhead at each end."""
        start, end = _spelled(route[0]), _spelled(route[-1])
        before = _run_on(route[1], route[0], look["arrowtail"])[::-1]
        after = _run_on(route[-2], route[-1], look["arrowhead"])
        tips = [f"s,{start}"] * (look["arrowtail"] != "none")
        tips += [f"e,{end}"] * (look["arrowhead"] != "none")
        points = [*tips, *map(_spelled, [*before, *route[1:-1], *after])]
        look = look | self._new(role, title) | {"dir": "both"}
        anchor = f"anchor {look['id']}"  # Graphviz wants a node for each edge, wherever it runs.
        self._graph.add_node(anchor, pos=start, shape="point", width=0, style="invis")
        self._graph.add_edge(anchor, anchor, pos=" ".join(points), **look)

    def svg(self) -> str:
        """One element with no ids and no style sheet, so that a page can hold any number."""
        root = ElementTree.fromstring(self._painted("svg"))
        for element in root.iter():
            element.tag = element.tag.partition("}")[2]
        for group in root.iter("g"):
            group[0].text = self._titles[int(group.attrib.pop("id"))]
        in_pixels = {side: root.attrib[side].removesuffix("pt") for side in ("width", "height")}
        root.attrib.update(in_pixels, xmlns="http://www.w3.org/2000/svg", role="img")
        return ElementTree.tostring(root, encoding="unicode") + "\n"

    def save(self, path: str | PathLike[str]) -> None:
        """As SVG, PNG or PDF, by the extension."""
        path = Path(path)
        require_format(path)
        with replacing(path) as draft:
            draft.write_bytes(self._content(path.suffix.lower()))

    def _content(self, extension: str) -> bytes:
        svg = self.svg()
        if extension == ".svg":
            return svg.encode()
        root = ElementTree.fromstring(svg)
        if missing := without_font("".join(text.text or "" for text in root.findall(".//{*}text"))):
            logging.getLogger("pit_ref").warning(
                "No installed font has %s, so the picture shows boxes. An SVG uses its viewer's.",
                " ".join(sorted(missing)[:10]),
            )
        if extension == ".pdf":
            return self._painted("pdf", size=MAX_PDF_SIDE / INCH)
        width, height = float(root.attrib["width"]), float(root.attrib["height"])
        scale = min(PNG_SCALE, (MAX_PIXELS / width / height) ** 0.5, MAX_SIDE / max(width, height))
        return self._painted("png", dpi=int(INCH * scale))

    def _painted(self, format: str, dpi: int = INCH, size: float | str = "") -> bytes:
        self._graph.graph_attr.update(dpi=dpi, size=size)
        return self._graph.draw(format=format)

    def _new(self, role: str, title: str) -> Attributes:
        self._titles.append(title)
        return {"id": len(self._titles) - 1, "class": role}


def _run_on(stop: np.ndarray, tip: np.ndarray, shape: str) -> list[np.ndarray]:
    """A straight piece of spline, over the room that this shape leaves of an arrowhead's."""
    if shape not in ROOM_LEFT:
        return []
    reached = stop + ROOM_LEFT[shape] * (tip - stop)
    return [stop, reached, reached]


def _spelled(point: ArrayLike) -> str:
    return "{:.2f},{:.2f}".format(*np.asarray(point))
