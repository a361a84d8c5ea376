"""From the user's data and choice of columns to a `Table`."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from pit_ref.errors import InputError
from pit_ref.tables.frames import raw_table
from pit_ref.tables.inference import CATEGORICAL, CONTINUOUS, TypedColumn, infer
from pit_ref.tables.raw import MAX_LEVELS, BadCell, RawTable, Unusable
from pit_ref.tables.spelling import Spelling
from pit_ref.tables.table import Table
from pit_ref.wording import some

Names = Iterable[Hashable] | str


def as_table(
    data: Any,
    *,
    categorical: Names = (),
    continuous: Names = (),
    columns: Names | None = None,
    drop: Names = (),
    missing: Iterable[object] | str = (),
    decimal: str | None = None,
) -> Table:
    """Give each column of a frame or a 2-D array its type, or set it aside.

    categorical, continuous: columns whose type is given, not inferred.
    columns, drop: the columns to use, in this order, and those to leave out.
    missing: further values that mean "missing", such as -999.
    decimal: "." or ",", for numbers stored as text that could be read either way.
    """
    if isinstance(data, Table):
        if categorical or continuous or columns or drop or missing or decimal:
            raise InputError("a Table has its columns and types already")
        return data
    raw = raw_table(data)
    _require_shape(raw)
    position = {name: i for i, name in enumerate(raw.names)}
    wanted = _wanted_types(position, categorical, continuous)
    dropped = set(_known(position, drop))
    chosen = raw.names if columns is None else dict.fromkeys(_known(position, columns))
    spelling = Spelling.of(_listed(missing), decimal)

    kept: dict[Hashable, TypedColumn] = {}
    set_aside = {}
    for name in chosen:
        if name not in dropped:
            column = _typed(raw, position[name], wanted.get(name), spelling)
            if isinstance(column, Unusable):
                set_aside[name] = column.reason
            else:
                kept[name] = column
    return _assembled(raw, kept, set_aside)


def _require_shape(raw: RawTable) -> None:
    if not len(raw.names):
        raise InputError("the table has no columns")
    if raw.n_rows < 2:
        raise InputError(f"the table has {'only one row' if raw.n_rows else 'no rows'} of data")
    if len(set(raw.names)) < len(raw.names):
        name = next(name for name, count in Counter(raw.names).items() if count > 1)
        first, second, *_ = (i + 1 for i, other in enumerate(raw.names) if other == name)
        raise InputError(f"columns {first} and {second} are both named {name!r}")


def _listed(names: Any) -> list[Any]:
    return list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]


def _known(position: dict[Hashable, int], names: Names) -> list[Hashable]:
    listed = _listed(names)
    for name in listed:
        if name not in position:
            raise InputError(f"no column is named {name!r}; there are {some(list(position), 40)}")
    return listed


def _wanted_types(
    position: dict[Hashable, int], categorical: Names, continuous: Names
) -> dict[Hashable, str]:
    wanted = dict.fromkeys(_known(position, categorical), CATEGORICAL)
    for name in _known(position, continuous):
        if wanted.setdefault(name, CONTINUOUS) != CONTINUOUS:
            raise InputError(f"column {name!r} cannot be both categorical and continuous")
    return wanted


def _typed(raw: RawTable, i: int, wanted: str | None, spelling: Spelling) -> TypedColumn | Unusable:
    name = raw.names[i]
    try:
        column = infer(name, raw.take(i), wanted, spelling)
    except BadCell as bad:
        raise InputError(f"{raw.place(name, bad.row)}: {bad.problem}") from None
    if isinstance(column, Unusable):
        if wanted:
            raise InputError(f"column {name!r} cannot be {wanted}: it holds {column.reason}")
    elif column.levels > MAX_LEVELS:
        raise InputError(f"column {name!r} is past the limit of {MAX_LEVELS:,} categories")
    return column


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
    return Table(tuple(kept), values, levels, numbers, len(values[0]), set_aside, notes)


def _without_empty_rows(columns: tuple[np.ndarray, ...]) -> tuple[np.ndarray, ...]:
    filled = np.zeros(len(columns[0]), bool)
    for values in columns:
        filled |= ~np.isnan(values) if values.dtype.kind == "f" else values >= 0
    n_filled = int(filled.sum())
    if n_filled < 2:
        raise InputError("the table has only one row of data")
    rows = slice(n_filled) if filled[:n_filled].all() else filled  # A slice makes no copy.
    return tuple(values[rows] for values in columns)
