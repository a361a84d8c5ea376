"""Where the table lies in delimited text: its separator, its header and its width."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from pit_ref.errors import InputError
from pit_ref.tables.spelling import MARKERS, SIGNS, is_date, is_finite_number

SPACES = " "  # As a separator: any run of spaces and tabs
SEPARATORS = ("\t", ";", "|", ",")  # A tie goes to the first: commas are often decimal marks.
SAMPLE_ROWS = 200

_YEAR = re.compile(r"(19|20)\d\d")

Row = list[str]


class Dialect(NamedTuple):
    separator: str
    names: list[str]  # "" where the header has no name
    first_row: int  # Of data, counting from 1
    titles: int  # Rows with text above the header
    padded: bool  # A space comes between a separator and a quote.
    has_names: bool

    def tidied(self, text: str) -> str:
        """Arrow would take each space for a separator, and a quote after a space for text."""
        if self.separator == SPACES:
            return single_spaced(text)
        return text.replace(f'{self.separator} "', f'{self.separator}"') if self.padded else text


def find_dialect(start: str, separator: str | None, header: int | None) -> Dialect:
    """`header` is the row of names, counting from 1; 0 if there is none; None to look for it."""
    separator = separator or _likeliest_separator(start)
    rows = split_rows(start, separator, SAMPLE_ROWS + (header or 0))
    if not any(map(any, rows)):
        raise InputError("the file is empty")
    if header and header > len(rows):
        raise InputError(f"there is no row {header} to take the names from")
    top = header - 1 if header else _first_full_row(rows)
    titles = sum(map(any, rows[:top]))
    padded = start.count(f'{separator} "') > start.count(f'{separator}"')
    body = [row for row in rows[top + 1 :] if any(row)]
    has_names = _is_header(rows[top], body, top + 1) if header is None else header > 0
    names = _fitted(rows[top], body) if has_names else [f"X{i + 1}" for i in range(len(rows[top]))]
    return Dialect(separator, names, top + 1 + has_names, titles, padded, has_names)


def single_spaced(text: str) -> str:
    return re.sub(r"(?m)^ | $", "", re.sub(r"[ \t]{2,}|\t", " ", text))


def split_rows(text: str, separator: str, limit: int) -> list[Row]:
    lines = io.StringIO(text)
    spaced = map(single_spaced, lines) if separator == SPACES else lines
    rows = []
    with suppress(csv.Error):  # An enormous field: the wrong separator, or an open quote
        for row in islice(csv.reader(spaced, delimiter=separator, skipinitialspace=True), limit):
            rows.append([cell.strip() for cell in row])
    return rows


def _likeliest_separator(start: str) -> str:
    """The one that gives the most rows one width."""

    def agreement(separator: str) -> float:
        rows = [row for row in split_rows(start, separator, SAMPLE_ROWS) if _has_content(row)]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if 2 * widths.total() <= len(rows):
            return 0
        return max(widths.values()) / len(rows)

    scores = {separator: agreement(separator) for separator in SEPARATORS if separator in start}
    if any(scores.values()):
        return max(scores, key=scores.__getitem__)
    return SPACES if agreement(SPACES) else ","


def _has_content(row: Row) -> bool:
    return any(row) and not row[0].startswith(("#", "```", "sep="))


def _first_full_row(rows: list[Row]) -> int:
    """A title or a comment fills at most half of the columns in use."""
    content = [row for row in rows if _has_content(row)] or rows
    width = _usual_width(content)
    usual = [row for row in content if len(row) == width]
    used = sum(map(any, zip(*usual, strict=True)))
    for i, row in enumerate(rows):
        filled = sum(map(bool, row))
        is_full = 2 * filled > used or (filled and filled == used - 1 and not row[0])
        if is_full and (_has_content(row) or _is_commented_header(row, rows[i + 1 :], width)):
            return i
    return next(i for i, row in enumerate(rows) if any(row))


def _is_commented_header(row: Row, below: list[Row], width: int) -> bool:
    """As numpy.savetxt writes it, or with a first column called # or #CHROM."""
    following = next(filter(any, below), [""])
    if not row[0].startswith("#") or len(row) - (row[0] == "#") not in (width, width - 1):
        return False
    return len(row) >= width and _has_content(following) and any(map(is_finite_number, following))


def _usual_width(rows: list[Row]) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0]


def _is_header(first: Row, body: list[Row], at: int) -> bool:
    """Whether the first row holds names, not values like those below it. A doubt is refused."""
    named = [name for name in first if name]
    positions = [str(i) for i in range(len(named) + 1)]
    columns = list(zip(*(row for row in body if len(row) == len(first)), strict=True))
    recurs = bool(columns) and all(top in below for top, below in zip(first, columns, strict=True))
    if named in (positions[:-1], positions[1:]) and not recurs:  # As pandas numbers columns
        return True
    votes = Counter(map(_vote, first, columns))
    if not votes["name"] and votes["number"] and votes["category"] > votes["stranger"]:
        return False
    is_doubtful = not votes["name"] and votes["number"] >= max(votes["stranger"], 1)
    if is_doubtful or 2 * sum(map(is_finite_number, named)) > len(named):
        raise InputError(
            f"row {at} holds numbers, not column names: "
            f"use --header 0 if the file has no names, or --header {at} if these are its names"
        )
    _require_no_units(body, at)
    return True


def _vote(top: str, below: tuple[str, ...]) -> str:
    """What a cell of the first row is, to judge by its column.

    Above numbers or dates, it is another "number" or a "name". Above categories, it is one
    "category" of them or a "stranger", which may be a name or a rare category.
    """
    values = [cell for cell in below if not _is_gap(cell)]
    if not values or _is_gap(top):
        return "category" if top and top in below else "unknown"
    if _YEAR.fullmatch(top) and not any(map(_YEAR.fullmatch, values)):
        return "unknown"  # A likely name, and a possible value
    for is_alike in (is_finite_number, is_date):
        if all(map(is_alike, values[:10])):
            return "number" if is_alike(top) else "name"
    if top in values:
        return "category"
    return "stranger" if 2 * len(set(values)) <= len(values) else "unknown"


def _require_no_units(body: list[Row], at: int) -> None:
    if len(body) > 2:
        columns = zip(*(row for row in body[:6] if len(row) == len(body[0])), strict=True)
        tops = [top for top, *rest in columns if rest and all(map(is_finite_number, rest))]
        words = [top for top in tops if not _is_gap(top)]
        if len(words) > 1 and not any(map(is_finite_number, tops)):
            raise InputError(
                f"the row below row {at} holds text, such as {words[0]!r}, above numbers: remove "
                "it if it gives units, or use --header with its number if it holds the names"
            )


def _is_gap(cell: str) -> bool:
    return cell in MARKERS or cell in SIGNS or cell == "None"


def _fitted(header: Row, body: list[Row]) -> Row:
    """One name for each field of a row. A row of any other width is refused when it is read."""
    width = _usual_width(body) if body else len(header)
    if header[:1] == ["#"] and len(header) == width + 1:
        header = header[1:]
    elif header and header[0].startswith("# "):
        header = [header[0][2:], *header[1:]]
    usual = [row for row in body if len(row) == width]
    if not any(header[width:]) and not any(any(row[len(header) :]) for row in usual):
        return [*header, *[""] * width][:width]  # Only trailing separators differ.
    if width == len(header) + 1 and _are_row_names([row[0] for row in usual]):
        return ["", *header]  # As R's write.table has it
    return header


def _are_row_names(cells: Row) -> bool:
    if all(cell.isdecimal() for cell in cells):
        return list(map(int, cells)) == sorted(set(map(int, cells)))
    return len(set(cells)) == len(cells) and not any(map(is_finite_number, cells))
