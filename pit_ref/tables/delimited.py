"""Delimited text, parsed by Arrow a piece at a time so that memory follows the data's content."""

import re
from collections.abc import Collection, Iterator
from itertools import chain
from typing import Any

import pyarrow as pa
from pyarrow import csv

from pit_ref.decoding import MAX_TEXT, TextReader
from pit_ref.errors import InputError
from pit_ref.tables.dialect import (
    Dialect,
    find_dialect,
    split_rows,
)
from pit_ref.tables.gathering import Gatherer
from pit_ref.tables.raw import Labelled, RawColumn, RawTable, require_size
from pit_ref.tables.spelling import Spelling
from pit_ref.tables.triangles import is_triangle, squared, stated_rows

PIECE = 1 << 20  # Characters, or in a wide table...
PIECE_PER_COLUMN = 1 << 11  # ...this many a column, to spread the cost of visiting each
MAX_ROW_LENGTH = 1 << 24

_TOTAL = re.compile(r"(grand\s)?(totals?|sum|mean|average):?", re.IGNORECASE)


def read_delimited(
    reader: TextReader,
    separator: str | None,
    header: int | None,
    spelling: Spelling,
    as_text: Collection[Any],
) -> RawTable:
    """Columns in `as_text` keep their spelling."""
    text = _Text(reader)
    start = text.read(PIECE)
    if re.match(r'\s*(\[\s*)?\{\s*"', start):
        raise InputError("this is JSON: save the table as CSV, Parquet or Excel")
    sample_size = stated_rows(start)
    if is_triangle(start):
        start, separator = squared(start + text.read(MAX_TEXT)), "\t"
    dialect = find_dialect(start, separator, header)
    require_size(0, len(dialect.names))
    names = [name or f"Unnamed: {i}" for i, name in enumerate(dialect.names)]
    gatherers = [Gatherer(name, spelling, name in as_text) for name in names]
    parser = _Parser(dialect)
    for piece in text.pieces(_below_header(start, dialect), dialect):
        for gatherer, cells in zip(gatherers, parser.parse(piece, text.ended), strict=False):
            for chunk in cells.chunks:
                gatherer.add(chunk)

    pa.default_memory_pool().release_unused()
    columns = [gatherer.column() for gatherer in gatherers]
    kept = [i for i, column in enumerate(columns) if dialect.names[i] or not _is_blank(column)]
    names, columns = [names[i] for i in kept], [columns[i] for i in kept]
    if header is None and dialect.has_names:
        _require_real_names(names, columns, dialect.first_row - 1)
    notes = [*reader.notes, *parser.notes]
    if header is None and not dialect.has_names:
        notes.append("The first row holds values, so the columns are named X1, X2 and so on.")
    return RawTable(
        names, columns, parser.n_rows, notes, dialect.first_row, parser.skipped, sample_size
    )


class _Text:
    """Hands out whole rows."""

    def __init__(self, reader: TextReader) -> None:
        self._reader, self._rest = reader, ""

    @property
    def ended(self) -> bool:
        return self._reader.ended and not self._rest

    def read(self, size: int) -> str:
        """At least so many characters, to the end of a line."""
        text = self._rest
        while not (end := text.find("\n", size) + 1) and not self._reader.ended:
            if len(text) - size > MAX_ROW_LENGTH:
                line = self._reader.n_lines + 1
                raise InputError(f"line {line} is past the limit of {MAX_ROW_LENGTH:,} characters")
            text += self._reader.read(size)
        end = len(text) if self._reader.ended else end
        piece, self._rest = text[:end], text[end:]
        return piece

    def pieces(self, first: str, dialect: Dialect) -> Iterator[str]:
        """Cut between rows, never within a quoted field."""
        size = max(PIECE, PIECE_PER_COLUMN * len(dialect.names))
        closed, carried = _closed_quotes(dialect.separator), ""
        for piece in chain([first], iter(lambda: self.read(size), "")):
            piece = carried + dialect.tidied(piece)
            opened = closed.match(piece).end() if '"' in piece else len(piece)  # type: ignore[union-attr]
            carried = piece if opened < len(piece) else ""
            if not carried:
                yield piece
            elif len(piece) - opened > MAX_ROW_LENGTH:
                break
        if carried:
            line = self._reader.n_lines - (carried + self._rest).count("\n", opened) + 1
            raise InputError(f"line {line} opens a quote that is never closed")


def _closed_quotes(separator: str) -> re.Pattern[str]:
    """Matches up to a quote that stays open. Within a field, as in 5", a quote opens nothing."""
    inside = f"[^{re.escape(separator)}\n]"
    return re.compile(rf'(?:[^"]++|(?<={inside})"|"[^"]*+(?:""[^"]*+)*+")*+')


def _below_header(start: str, dialect: Dialect) -> str:
    field = rf'(?: *"[^"]*+(?:""[^"]*+)*+")?[^{re.escape(dialect.separator)}\n]*+'
    row = rf"{field}(?:{re.escape(dialect.separator)}{field})*+\n?"
    return re.sub(rf"\A(?:{row}){{{dialect.first_row - 1}}}", "", start, count=1)


class _Parser:
    """Numbers the rows as a spreadsheet would, for messages."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._keys = [str(i) for i in range(len(dialect.names))]
        self.n_rows = 0
        self.skipped: list[int] = []
        self.notes: list[str] = []
        if dialect.titles:
            top = dialect.first_row - dialect.has_names
            self.notes.append(f"The text above row {top} was read as a title.")

    def parse(self, piece: str, is_last: bool) -> list[pa.ChunkedArray]:
        data = (self._without_totals(piece) if is_last else piece).encode()
        if not data:
            return []
        above = self._dialect.first_row - 1 + self.n_rows + len(self.skipped)
        ragged: list[Any] = []

        def judge(row: Any) -> str:
            if row.text.strip(f" \t{self._dialect.separator}") and row.text[0] not in "#`":
                ragged.append(row)
                return "error"
            self.skipped.append(above + row.number)
            return "skip"

        try:
            table = csv.read_csv(
                pa.BufferReader(data),
                csv.ReadOptions(
                    use_threads=False, block_size=len(data) + 1, column_names=self._keys
                ),
                csv.ParseOptions(
                    delimiter=self._dialect.separator,
                    newlines_in_values=True,
                    ignore_empty_lines=False,
                    invalid_row_handler=judge,
                ),
                csv.ConvertOptions(column_types=dict.fromkeys(self._keys, pa.string())),
            )
        except pa.ArrowInvalid:
            if not ragged:
                raise
            row = ragged[0]
            raise InputError(
                f"row {above + row.number} has {row.actual_columns} fields where the header has "
                f"{row.expected_columns}: {row.text[:60]!r}"
            ) from None
        self.n_rows += len(table)
        require_size(self.n_rows, len(self._keys))
        return table.columns

    def _without_totals(self, piece: str) -> str:
        rest, newline, last = piece.rstrip(f"\n \t{self._dialect.separator}").rpartition("\n")
        cells = chain.from_iterable(split_rows(last, self._dialect.separator, 1))
        label = next(filter(None, cells), "")
        if not _TOTAL.fullmatch(label) or label in rest:
            return piece
        self.notes.append(f"The last row, {label!r}, was left out as a summary of the others.")
        return rest + newline


def _is_blank(column: RawColumn) -> bool:
    return isinstance(column, Labelled) and not any(map(str.strip, column.labels))


def _require_real_names(names: list[str], columns: list[RawColumn], at: int) -> None:
    recurring = [
        name
        for name, column in zip(names, columns, strict=True)
        if isinstance(column, Labelled)
        and name in map(str.strip, column.labels)
        and not name.isdecimal()
    ]
    identifiers = sum(isinstance(c, Labelled) and len(c.labels) == len(c.codes) for c in columns)
    if 2 * len(recurring) > len(names) - identifiers > 0:
        raise InputError(
            f"the names in row {at}, such as {recurring[0]!r}, recur as values: remove a repeated "
            f"header, or use --header 0 if the file has no names, or --header {at} if all is well"
        )
