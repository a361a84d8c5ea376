"""The fonts that Graphviz may use: the installed ones, and the DejaVu that pip brings."""

import html
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import matplotlib
import pygraphviz
from matplotlib.ft2font import FT2Font

from pit_ref.pictures.marks import text

SYSTEM_SETTINGS = "/etc/fonts/fonts.conf"
SETTINGS = """<fontconfig>
  <include ignore_missing="yes">{system}</include>
  <dir>WINDOWSFONTDIR</dir>
  <dir>{bundled}</dir>
  <selectfont>
    <rejectfont><glob>{bundled}/*</glob></rejectfont>
    <acceptfont><glob>{bundled}/DejaVuSans.ttf</glob><glob>*/DejaVuSans-Bold.ttf</glob></acceptfont>
  </selectfont>
  <cachedir prefix="xdg">fontconfig</cachedir>
</fontconfig>"""


@cache
def load_fonts() -> None:
    """Start the wheel's own fontconfig, which reads its settings once, at the first text.

    Left alone, it paints every letter as a box on a machine with no fonts, and it warns about
    each of the system's settings that is newer than itself.
    """
    settings = SETTINGS.format(
        system=html.escape(os.environ.get("FONTCONFIG_FILE", SYSTEM_SETTINGS)),
        bundled=html.escape(os.path.join(matplotlib.get_data_path(), "fonts", "ttf")),
    )
    with tempfile.TemporaryDirectory() as folder, _silenced():
        file = Path(folder, "fonts.conf")
        file.write_text(settings, encoding="utf-8")
        with _variable("FONTCONFIG_FILE", str(file)):
            graph = pygraphviz.AGraph()
            graph.add_node(0, **text("x", 10))
            graph.layout("dot")


def without_font(words: str) -> set[str]:
    """The characters that no installed font can paint."""
    from matplotlib.font_manager import fontManager

    missing = {character for character in words if not character.isascii()}
    for font in fontManager.ttflist:
        if missing and "Last Resort" not in font.name and Path(font.fname).exists():
            face = FT2Font(font.fname)
            missing = {c for c in missing if not face.get_char_index(ord(c))}
    return missing


@contextmanager
def _variable(name: str, value: str) -> Iterator[None]:
    before = {name: os.environ[name]} if name in os.environ else {}
    os.environ[name] = value
    try:
        yield
    finally:
        del os.environ[name]
        os.environ.update(before)


@contextmanager
def _silenced() -> Iterator[None]:
    """Drop what C code writes to standard error."""
    with open(os.devnull, "wb") as nowhere, open(os.dup(2), "wb") as stderr:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(stderr.fileno(), 2)
