"""Markdown tables that also read well in a terminal."""

import math
import re
from collections.abc import Sequence

from pit_ref.wording import shown


def table(header: Sequence[str], rows: Sequence[Sequence[str]], labels: int = 1) -> str:
    """The first `labels` columns are set left, and the rest right."""
    widths = [max(3, *map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * (width - 1) + ("-" if i < labels else ":") for i, width in enumerate(widths)]

    def line(cells: Sequence[str]) -> str:
        padded = (
            cell.ljust(widths[i]) if i < labels else cell.rjust(widths[i])
            for i, cell in enumerate(cells)
        )
        return f"| {' | '.join(padded)} |"

    return "\n".join(map(line, [header, rule, *rows]))


def literal(name: str) -> str:
    """A user's name, which stays text."""
    return re.sub(r"[\\`*_\[\]<>|&$~]", r"\\\g<0>", shown(name))


def figure(value: float, digits: int = 3) -> str:
    """So many significant digits, or all of the whole part, and never an exponent.

    >>> figure(0.012345), figure(12.5), figure(123456.7), figure(math.nan)
    ('0.0123', '12.5', '123,457', '–')
    """
    if not math.isfinite(value):
        return "–"
    places = max(0, digits - 1 - math.floor(math.log10(value))) if value else 0
    text = f"{value:,.{places}f}"
    return text.rstrip("0").rstrip(".") if places else text
