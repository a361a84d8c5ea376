"""From the user's data and choice of columns to a `Table`."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from pit_ref.errors import InputError
from pit_ref.tables.counts import labels_rows, likely_counts, repeated, repeats_in
from pit_ref.tables.frames import raw_table
from pit_ref.tables.inference import CATEGORICAL, CONTINUOUS, TypedColumn, infer
from pit_ref.tables.matrices import Correlations, is_matrix
from pit_ref.tables.raw import MAX_LEVELS, BadCell, RawColumn, RawTable, Unusable
from pit_ref.tables.selection import Names, as_list, known, require_shape, selected
from pit_ref.tables.spelling import Spelling
from pit_ref.tables.table import Table
from pit_ref.wording import counted, some

# A column is nearly empty with fewer values than this, and under this share of the fullest one's.
FEWEST_VALUES, SMALLEST_SHARE = 20, 0.25


def as_table(
    data: Any,
    *,
    categorical: Names = (),
    continuous: Names = (),
    columns: Names | None = None,
    drop: Names = (),
    missing: Iterable[object] | str = (),
    decimal: str | None = None,
    counts: Hashable | None = None,
) -> Table:
    """Give each column of a frame or a 2-D array its type, or set it aside.

    categorical, continuous: columns whose type is given, not inferred.
    columns, drop: the columns to use, in this order, and those to leave out.
    missing: further values that mean "missing", such as -999.
    decimal: "." or ",", for numbers stored as text that could be read either way.
    counts: a column that says how many observations each row stands for.

    >>> table = as_table({"smokes": ["no", "yes"], "Freq": [3, 1]}, counts="Freq")
    >>> table.names, table.columns[0].tolist()
    (('smokes',), [0, 0, 0, 1])
    """
    if isinstance(data, Table):
        if categorical or continuous or columns or drop or missing or decimal or counts is not None:
            raise InputError("a Table has its columns and types already")
        return data
    if isinstance(data, Correlations):
        raise InputError("this method needs rows of observations, which a matrix cannot replace")
    raw = raw_table(data)
    require_shape(raw)
    spelling = Spelling.of(as_list(missing), decimal)
    if is_matrix(raw, decimal):
        raise InputError(
            "this is a correlation or covariance matrix, not observations: give the number of "
            "rows that it was computed from, with --rows N or rows=N"
        )
    position = {name: i for i, name in enumerate(raw.names)}
    wanted = _wanted_types(position, categorical, continuous)
    repeats = None
    if counts is not None:
        known(position, [counts])
        column = _typed(raw, counts, raw.take(position[counts]), CONTINUOUS, spelling)
        assert isinstance(column, TypedColumn)
        repeats = repeats_in(raw, counts, column.values)

    typed = {
        name: _typed(raw, name, raw.take(position[name]), wanted.get(name), spelling, repeats)
        for name in selected(position, columns, drop)
        if counts is None or name != counts
    }
    typed |= _nearly_empty(typed, wanted)
    kept = {name: column for name, column in typed.items() if isinstance(column, TypedColumn)}
    set_aside = {name: c.reason for name, c in typed.items() if isinstance(c, Unusable)}
    if counts is None and kept and (name := likely_counts(kept)) not in (None, *wanted):
        raise InputError(
            f"column {name!r} looks like the counts of a frequency table: use --counts {name} "
            f"or counts={name!r}; or if it is a variable, give its type, as in --continuous {name}"
        )
    return replace(_assembled(raw, kept, set_aside), declared=frozenset(wanted))


def _wanted_types(
    present: Collection[Hashable], categorical: Names, continuous: Names
) -> dict[Hashable, str]:
    wanted = dict.fromkeys(known(present, categorical), CATEGORICAL)
    for name in known(present, continuous):
        if wanted.setdefault(name, CONTINUOUS) != CONTINUOUS:
            raise InputError(f"column {name!r} cannot be both categorical and continuous")
    return wanted


def _typed(
    raw: RawTable,
    name: Hashable,
    cells: RawColumn,
    wanted: str | None,
    spelling: Spelling,
    repeats: np.ndarray | None = None,
) -> TypedColumn | Unusable:
    try:
        column = infer(name, cells, wanted, spelling)
    except BadCell as bad:
        raise InputError(f"{raw.place(name, bad.row)}: {bad.problem}") from None
    # With counts, the type is that in the full table, where a row number would no longer show.
    if repeats is not None and not (isinstance(column, Unusable) and labels_rows(cells, repeats)):
        return _typed(raw, name, repeated(cells, repeats), wanted, spelling)
    if isinstance(column, Unusable):
        if wanted:
            raise InputError(f"column {name!r} cannot be {wanted}: it holds {column.reason}")
    elif column.levels > MAX_LEVELS:
        raise InputError(f"column {name!r} is past the limit of {MAX_LEVELS:,} categories")
    return column


def _nearly_empty(
    typed: dict[Hashable, TypedColumn | Unusable], declared: Collection[Hashable]
) -> dict[Hashable, Unusable]:
    """No test could part such a column from any other."""
    n_values = {
        name: int(_filled(column.values).sum()) if column.gaps else len(column.values)
        for name, column in typed.items()
        if isinstance(column, TypedColumn)
    }
    enough = min(FEWEST_VALUES, SMALLEST_SHARE * max(n_values.values(), default=0))
    return {
        name: Unusable(f"only {counted(n, 'value')}")
        for name, n in n_values.items()
        if n < enough and name not in declared
    }


def _assembled(
    raw: RawTable, kept: dict[Hashable, TypedColumn], set_aside: dict[Hashable, str]
) -> Table:
    reasons = [f"{name} ({reason})" for name, reason in set_aside.items()]
    if not kept:
        because = f"; set aside: {some(reasons)}" if reasons else ""
        raise InputError(f"no column is left to learn from{because}")
    notes = list(raw.notes)
    if reasons:
        notes.append(f"Set aside, and not learned from: {some(reasons, 60)}.")
    for remark in dict.fromkeys(column.remark for column in kept.values() if column.remark):
        names = [name for name, column in kept.items() if column.remark == remark]
        notes.append(f"In {some(names)}: {remark}.")

    columns = list(kept.values())
    if not all(column.levels for column in columns):  # Beside measurements, they are counts.
        columns = [c.as_continuous() if c.may_be_counts else c for c in columns]
    values = tuple(column.values for column in columns)
    if all(column.gaps for column in columns):
        values = _without_empty_rows(values)
    levels = tuple(column.levels for column in columns)
    numbers = tuple(column.numbers for column in columns)
    unused = tuple(name for name in raw.names if name not in kept)
    return Table(tuple(kept), values, levels, numbers, len(values[0]), set_aside, notes, unused)


def _without_empty_rows(columns: tuple[np.ndarray, ...]) -> tuple[np.ndarray, ...]:
    filled = np.zeros(len(columns[0]), bool)
    for values in columns:
        filled |= _filled(values)
    n_filled = int(filled.sum())
    if n_filled < 2:
        raise InputError("the table has only one row of data")
    rows = slice(n_filled) if filled[:n_filled].all() else filled  # A slice makes no copy.
    return tuple(values[rows] for values in columns)


def _filled(values: np.ndarray) -> np.ndarray:
    return ~np.isnan(values) if values.dtype.kind == "f" else values >= 0
