"""Pictures and text as HTML, for the cell of a notebook."""

from collections.abc import Callable, Iterable
from html import escape

from pit_ref.errors import InputError
from pit_ref.pictures.picture import Picture
from pit_ref.wording import shown


def figure_html(draw: Callable[[], Picture]) -> str:
    """The picture, or why there is none."""
    try:
        svg = draw().svg()
    except InputError as error:
        return text_html([f"No picture ({error})."])
    # The classes tell the notebook that `$` starts no formula here.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="overflow:auto">{svg}</div>'


def text_html(lines: Iterable[str]) -> str:
    text = "\n".join(escape(shown(line)) for line in lines)
    return f'<pre style="white-space:pre-wrap">{text}</pre>'
