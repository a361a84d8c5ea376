"""A picture as PNG, painted by matplotlib's renderer."""

import io
import logging
import warnings
from collections.abc import Iterable, Iterator

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.patches import BoxStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from PIL import Image

from pit_ref.reports.picture.fonts import families_for
from pit_ref.reports.picture.shapes import Group, Line, Pen, Picture, Rectangle, Shape, Text

SCALE = 2  # Pixels for each unit, unless that would pass one of these limits
MAX_PIXELS, MAX_SIDE = 50_000_000, 30_000


def to_png(picture: Picture) -> bytes:
    shapes = list(_flattened(picture.shapes, np.zeros(2)))
    families, missing = families_for("".join(s.text for s, _ in shapes if isinstance(s, Text)))
    if missing:
        logging.getLogger("pit_ref").warning(
            "No installed font has %s, so the PNG shows boxes. An SVG uses its viewer's fonts.",
            " ".join(sorted(missing)[:10]),
        )
    canvas = _Canvas(picture.width, picture.height, families)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        for shape, shift in shapes:
            canvas.paint(shape, shift)
    file = io.BytesIO()
    Image.fromarray(np.asarray(canvas.renderer.buffer_rgba())).save(file, "png")
    return file.getvalue()


def _flattened(shapes: Iterable[Shape], shift: np.ndarray) -> Iterator[tuple[Shape, np.ndarray]]:
    for shape in shapes:
        if isinstance(shape, Group):
            yield from _flattened(shape.shapes, shift + shape.shift)
        else:
            yield shape, shift


class _Canvas:
    """Below the level of figures, so neither `$` nor the user's TeX and style settings apply."""

    def __init__(self, width: int, height: int, families: list[str]) -> None:
        self.scale = min(SCALE, (MAX_PIXELS / width / height) ** 0.5, MAX_SIDE / max(width, height))
        self.renderer = RendererAgg(width * self.scale, height * self.scale, dpi=72 * self.scale)
        self.height, self.families = height, families

    def paint(self, shape: Shape, shift: np.ndarray) -> None:
        match shape:
            case Line(points, pen, None):
                self._path(Path(points + shift), pen, None)
            case Line(points, pen, fill):
                self._path(Path(np.vstack([points, points[0]]) + shift, closed=True), pen, fill)
            case Rectangle(left, top, width, height, radius, pen, fill):
                rounded = BoxStyle.Round(pad=0, rounding_size=radius)
                self._path(rounded(left + shift[0], top + shift[1], width, height, 1), pen, fill)
            case Text():
                self._text(shape, shift)

    def _path(self, path: Path, pen: Pen, fill: str | None) -> None:
        context = self.renderer.new_gc()
        context.set_foreground(pen.colour)
        context.set_linewidth(pen.width)
        context.set_dashes(0, pen.dashes or None)
        context.set_snap(False)
        upright = Affine2D().translate(0, -self.height).scale(self.scale, -self.scale)
        self.renderer.draw_path(context, path, upright, to_rgba(fill) if fill else None)

    def _text(self, text: Text, shift: np.ndarray) -> None:
        weight = "bold" if text.bold else "normal"
        font = FontProperties(family=self.families, style="normal", weight=weight, size=text.size)
        x, y = np.add(shift, (text.x, text.baseline)) * self.scale
        if text.centred:
            x -= self.renderer.get_text_width_height_descent(text.text, font, ismath=False)[0] / 2
        context = self.renderer.new_gc()
        context.set_foreground(text.colour)
        self.renderer.draw_text(context, x, y, text.text, font, angle=0, ismath=False)
