"""How wide text is, how a label wraps, and which fonts can draw it."""

import textwrap
import unicodedata
from functools import cache
from pathlib import Path

from matplotlib import get_data_path
from matplotlib.ft2font import FT2Font

from pit_ref.reports.picture.shapes import FONT

LINE_LENGTH, LONGEST_LABEL = 22, 120  # In characters
UNKNOWN_WIDTH = 1.1  # In ems, for what another font will draw. CJK takes 1.
BOLD_WIDENING = 1.15


def text_width(text: str, size: float, bold: bool = False) -> float:
    """In DejaVu Sans, which is wider than the fonts that a viewer may put in its place."""
    return size * sum(map(_ems, text)) * (BOLD_WIDENING if bold else 1)


def wrapped(label: str) -> list[str]:
    """Its lines. A very long label keeps its start and its end."""
    if len(label) > LONGEST_LABEL:
        label = f"{label[: LONGEST_LABEL // 2]}…{label[-LONGEST_LABEL // 2 :]}"
    longest_word = max(map(len, label.split()), default=0)
    return textwrap.wrap(label, min(max(LINE_LENGTH, longest_word), 2 * LINE_LENGTH)) or [""]


def families_for(text: str) -> tuple[list[str], set[str]]:
    """The installed font families that draw the text between them, and the characters left over."""
    from matplotlib.font_manager import fontManager

    families = [FONT]
    missing = {c for c in text if not _main_font().get_char_index(ord(c))}
    for font in sorted(fontManager.ttflist, key=lambda font: ("Sans" not in font.name, font.name)):
        if missing and "Last Resort" not in font.name and Path(font.fname).exists():
            face = FT2Font(font.fname)
            if found := {c for c in missing if face.get_char_index(ord(c))}:
                families.append(font.name)
                missing -= found
    return families, missing


@cache
def _main_font() -> FT2Font:
    font = FT2Font(str(Path(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")))
    font.set_size(100, 72)
    return font


@cache
def _ems(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Cf"):
        return 0
    if not _main_font().get_char_index(ord(character)):
        return UNKNOWN_WIDTH
    return _main_font().load_char(ord(character)).horiAdvance / 64 / 100
