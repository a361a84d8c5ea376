"""A column of counts, which says how many observations each row stands for."""

import math
import re
from collections.abc import Hashable, Mapping

import numpy as np

from pit_ref.errors import InputError
from pit_ref.tables.inference import TypedColumn
from pit_ref.tables.raw import Labelled, RawColumn, RawTable, require_size

_COUNT_NAME = re.compile(r"(.*[\W_])?(freq|frequency|counts?|n|nobs|cases|size|len|weight)|0", re.I)


def repeats_in(raw: RawTable, name: Hashable, values: np.ndarray) -> np.ndarray:
    """The column's numbers, refused unless each is a count."""
    values = np.where(np.isnan(values) & raw.empty_rows(), 0, values)
    if (faulty := ~_are_counts(values)).any():
        row = int(faulty.argmax())
        found = "an empty cell" if np.isnan(values[row]) else f"{values[row]:g}"
        raise InputError(f"{raw.place(name, row)}: a count is a whole number from 0, not {found}")
    if values.sum() < 2:
        raise InputError(f"the counts in {name!r} add up to {values.sum():g}")
    require_size(int(values.sum()), len(raw.names) - 1)
    return values.astype(np.intp)


def repeated(column: RawColumn, repeats: np.ndarray) -> RawColumn:
    if isinstance(column, Labelled):
        return column._replace(codes=column.codes.repeat(repeats))
    return column.repeat(repeats) if isinstance(column, np.ndarray) else column


def labels_rows(column: RawColumn, repeats: np.ndarray) -> bool:
    """Whether each row that counts has a value of its own."""
    values = column.codes if isinstance(column, Labelled) else column
    return isinstance(values, np.ndarray) and len(set(values[repeats > 0])) == sum(repeats > 0)


def likely_counts(columns: Mapping[Hashable, TypedColumn]) -> Hashable | None:
    """A column of whole numbers beside categories whose combinations each have one row.

    That must be more than chance would give. Under a name such as `Freq` it is enough that rows
    would be expected to repeat, or that the commonest count is 1. Under any other name, the column
    must be the last, and every combination must have its row.
    """
    named = [name for name in columns if _COUNT_NAME.fullmatch(str(name))]
    name = (named or list(columns))[-1]
    column, others = columns[name], [c for other, c in columns.items() if other != name]
    if len(others) < 2 or not all(other.levels for other in others):
        return None
    if column.levels and column.numbers is None:  # Text
        return None
    values = column.as_continuous().values if column.levels else column.values
    values = values[filled := ~np.isnan(values)]
    n_rows, n_cells = len(values), math.prod(other.levels for other in others)
    if n_rows > math.prod(other.levels + other.gaps for other in others):  # Some must repeat.
        return None
    if not _are_counts(values).all() or values.max() < 2:
        return None
    is_sparse = values.min() == 1 and np.median(values) == 1
    if not (n_rows == n_cells or (named and (n_rows**2 >= 4 * n_cells or is_sparse))):
        return None
    combinations = np.unique(np.column_stack([other.values[filled] for other in others]), axis=0)
    return name if len(combinations) == n_rows else None


def _are_counts(values: np.ndarray) -> np.ndarray:
    return (values >= 0) & (values == np.rint(values))
