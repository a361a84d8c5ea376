"""A matrix as text, with only its lower triangle or, as Tetrad writes it, under its sample size."""

import re

from pit_ref.tables.dialect import SPACES, split_rows
from pit_ref.tables.spelling import is_finite_number

_SAMPLE_SIZE = re.compile(r"(?:\s*/covariance)?\s*(?P<rows>\d{1,18})[ \t,;]*\n|", re.IGNORECASE)


def stated_rows(start: str) -> int | None:
    """A whole number alone on the first line."""
    rows = _SAMPLE_SIZE.match(start)["rows"]  # type: ignore[index]
    return None if rows is None else int(rows)


def is_triangle(start: str) -> bool:
    """Whether the rows under the names start short, and each is one number longer than the last."""
    names, *rows = _split(start, 4)
    if len(rows) < 2 or not len(rows[0]) < min(len(names), 3):
        return False
    widths = [len(row) - i for i, row in enumerate(rows)]
    return len(set(widths)) == 1 and all(is_finite_number(row[-1]) for row in rows)


def squared(text: str) -> str:
    r"""As tab-separated text, with empty cells above the diagonal.

    >>> squared("164\nA B\n1\n.6 1\n")
    'A\tB\n1\t\n.6\t1\n'
    """
    names, *rows = _split(text, len(text))
    names = [""] * (len(rows[0]) == 2 and names[0] != "" and len(names) == len(rows)) + names
    return "".join("\t".join(row + [""] * (len(names) - len(row))) + "\n" for row in (names, *rows))


def _split(text: str, limit: int) -> list[list[str]]:
    text = re.sub(r"(?m)^\s*(#.*)?\n", "", _SAMPLE_SIZE.sub("", text, count=1))
    header = text.partition("\n")[0]
    separator = next((mark for mark in ";," if mark in header), "\t" if "\t" in text else SPACES)
    return split_rows(text, separator, limit) or [[]]
