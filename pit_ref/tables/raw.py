"""Columns as their source holds them, before any type is decided, and the limits on size."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from pit_ref.errors import InputError

MAX_COLUMNS = 10_000
MAX_ROWS = 50_000_000
MAX_CELLS = 1_000_000_000
MAX_LEVELS = 1_000


class Labelled(NamedTuple):
    """Text, as positions in `labels`; -1 is an empty cell."""

    codes: np.ndarray
    labels: Sequence[str]
    declared: bool = False  # The source calls them categories, so no label is reinterpreted.
    ordered: bool = False  # The source says that the labels rise.


class Unusable(NamedTuple):
    """A column to set aside."""

    reason: str


DATES = Unusable("dates or times")
TOO_MANY_CATEGORIES = Unusable(f"over {MAX_LEVELS:,} categories")
_TAKEN = Unusable("taken")


class BadCell(Exception):
    """A value that cannot be used. It counts only if its column is chosen."""

    def __init__(self, row: int, problem: str) -> None:
        self.row, self.problem = row, problem


RawColumn = np.ndarray | Labelled | Unusable | BadCell


class RawTable(NamedTuple):
    """Good for one use: see `take`."""

    names: Sequence[Hashable]
    columns: list[RawColumn]
    n_rows: int
    notes: Sequence[str] = ()
    first_row: int = 0  # What the source calls its first row of data
    skipped: Sequence[int] = ()  # The source's rows that are not here, such as comments
    stated_rows: int | None = None  # The sample size above a matrix in Tetrad's format

    def take(self, position: int) -> RawColumn:
        """Hand a column over, so that its memory is free once it has been converted."""
        column = self.columns[position]
        assert column is not _TAKEN, "a RawTable is good for one use"
        self.columns[position] = _TAKEN
        return column

    def empty_rows(self) -> np.ndarray:
        """Marks the rows without a value, such as the empty lines of a file."""
        empty = np.ones(self.n_rows, bool)
        for column in self.columns:
            if isinstance(column, Labelled):
                empty &= np.array([not label.strip() for label in (*column.labels, "")])[
                    column.codes
                ]
            elif isinstance(column, np.ndarray):
                empty &= np.isnan(column)
            if not empty.any():
                break
        return empty

    def place(self, name: Hashable, row: int) -> str:
        number = self.first_row + row
        for skipped in self.skipped:
            number += skipped <= number
        return f"row {number}, column {name!r}"


def require_size(n_rows: int, n_columns: int) -> None:
    sizes = (
        (n_columns, MAX_COLUMNS, "columns"),
        (n_rows, MAX_ROWS, "rows"),
        (n_rows * n_columns, MAX_CELLS, "cells"),
    )
    for size, limit, unit in sizes:
        if size > limit:
            raise InputError(f"the table is past the limit of {limit:,} {unit}")


def code_type(n_levels: int) -> type[np.signedinteger]:
    return np.int8 if n_levels <= 127 else np.int16 if n_levels <= 32_767 else np.int32
