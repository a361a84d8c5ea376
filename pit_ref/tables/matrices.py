"""A correlation or covariance matrix, which stands in for the rows that it was computed from."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from pit_ref.errors import InputError
from pit_ref.tables.frames import raw_table
from pit_ref.tables.numbers import numbers_of
from pit_ref.tables.raw import BadCell, Labelled, RawColumn, RawTable, Unusable
from pit_ref.tables.selection import Names, require_shape, selected
from pit_ref.tables.spelling import Spelling
from pit_ref.wording import counted, some

ROUNDING = 0.01  # How far a printed correlation may be from the true one


@dataclass(frozen=True)
class Correlations:
    """What a report needs of it is named as in a `Table`."""

    names: tuple[Hashable, ...]
    matrix: np.ndarray
    n_rows: int
    set_aside: dict[Hashable, str]
    unused: tuple[Hashable, ...]
    notes: list[str]

    @property
    def levels(self) -> tuple[int, ...]:
        return (0,) * len(self.names)

    @property
    def ordered(self) -> tuple[bool, ...]:
        return (False,) * len(self.names)


def as_correlations(
    data: Any,
    rows: int | None = None,
    *,
    columns: Names | None = None,
    drop: Names = (),
    decimal: str | None = None,
    **others: Any,
) -> Correlations:
    """From a square frame or array. Either triangle may be empty.

    >>> as_correlations([[4, None], [1, 1]], rows=50).matrix.tolist()
    [[1.0, 0.5], [0.5, 1.0]]
    """
    if others:
        raise InputError(f"{', '.join(others)}: not an option for a matrix")
    if isinstance(data, Correlations):
        return data
    raw = raw_table(data)
    require_shape(raw)
    if not (isinstance(rows, Integral) and 5 <= int(rows) < 2**63):
        raise InputError(f"rows must be a whole number of at least 5, not {rows!r}")
    names, matrix, _ = _square(raw, Spelling.of((), decimal))
    matrix = _standardised(names, matrix)
    position = {name: i for i, name in enumerate(names)}
    chosen = selected(position, columns, drop)
    set_aside = {v: "no variance" for v in chosen if np.isnan(matrix[position[v], position[v]])}
    kept = tuple(name for name in chosen if name not in set_aside)
    if not kept:
        raise InputError("no column is left to learn from")
    order = [position[name] for name in kept]
    matrix = matrix[np.ix_(order, order)]
    _require_possible(kept, matrix)
    notes = [*raw.notes, "Learned from a matrix, which shows only linear dependence."]
    if set_aside:
        notes.append(f"Set aside, for having no variance: {some(list(set_aside), 60)}.")
    unused = tuple(name for name in names if name not in kept)
    return Correlations(kept, matrix, int(rows), set_aside, unused, notes)


def is_matrix(raw: RawTable, decimal: str | None = None) -> bool:
    """Whether the rows are variables: they are named as the columns are, or mirror them."""
    if raw.n_rows > 2 * len(raw.names) + 100:  # Too long, whatever empty lines it has
        return False
    try:
        names, matrix, is_labelled = _square(raw, Spelling.of((), decimal))
        # Without variance, a column would pass unchecked.
        return is_labelled or np.isnan(_standardised(names, matrix).diagonal()).mean() < 0.5
    except InputError:
        return False


def _square(raw: RawTable, spelling: Spelling) -> tuple[list[Hashable], np.ndarray, bool]:
    """The names, the numbers, and whether a spare column gives the rows those names."""
    columns = dict(zip(raw.names, raw.columns, strict=True))
    rows = np.flatnonzero(~raw.empty_rows() | (raw.first_row == 0))  # A frame has no empty lines.
    labels = []
    if len(columns) == len(rows) + 1:
        is_last = str(raw.names[-1]).startswith("__index_level_")  # As pandas writes Parquet
        spare = columns.pop(raw.names[-1 if is_last else 0])
        if isinstance(spare, Labelled):
            labels = [spare.labels[code].strip() for code in spare.codes[rows]]
    if len(columns) != len(rows) or len(rows) < 2:
        raise InputError(
            "a number of rows is only for a correlation or covariance matrix, which is square; "
            f"this table has {counted(len(rows), 'row')} and {counted(len(raw.names), 'column')}"
        )
    if is_labelled := sorted(labels) == sorted(map(str, columns)):
        row_of = dict(zip(labels, rows, strict=True))
        rows = np.array([row_of[str(name)] for name in columns])
    matrix = np.array(
        [_numbers(raw, name, cells, spelling)[rows] for name, cells in columns.items()]
    )
    return list(columns), matrix.T.astype(float), is_labelled


def _numbers(raw: RawTable, name: Hashable, cells: RawColumn, spelling: Spelling) -> np.ndarray:
    if isinstance(cells, Unusable):
        raise InputError(f"column {name!r} of the matrix holds {cells.reason}")
    try:
        if isinstance(cells, BadCell):
            raise cells
        return numbers_of(cells, spelling)[0] if isinstance(cells, Labelled) else cells
    except BadCell as bad:
        raise InputError(f"{raw.place(name, bad.row)}: {bad.problem}") from None


def _standardised(names: list[Hashable], matrix: np.ndarray) -> np.ndarray:
    """Correlations. A variable without variance has NaN on the diagonal."""
    matrix = np.where(np.isnan(matrix), matrix.T, matrix)
    variances = matrix.diagonal().copy()
    if np.isnan(variances).all():  # Printed correlations often leave the diagonal out.
        np.fill_diagonal(matrix, variances := np.ones(len(names)))
    _refuse_any(names, np.isinf(matrix), "an infinite value")
    _refuse_any(names, np.diag(np.isnan(variances) & ~np.isnan(matrix).all(axis=0)), "no value")
    if (negative := variances < 0).any():
        raise InputError(f"the matrix gives {names[negative.argmax()]!r} a negative variance")
    deviations = np.sqrt(np.where(variances > 0, variances, np.nan))
    matrix = matrix / deviations / deviations[:, None]
    _refuse_any(names, np.abs(matrix - matrix.T) > ROUNDING, "two different values")
    _refuse_any(names, np.abs(matrix) > 1 + ROUNDING, "a correlation beyond 1")
    return np.clip((matrix + matrix.T) / 2, -1, 1)


def _require_possible(names: tuple[Hashable, ...], matrix: np.ndarray) -> None:
    _refuse_any(names, np.isnan(matrix), "no value")
    slack = ROUNDING * math.sqrt(len(names))  # The most that rounding moves an eigenvalue
    try:
        np.linalg.cholesky(matrix + slack * np.eye(len(names)))
    except np.linalg.LinAlgError:
        raise InputError(
            "no data have these correlations, as the matrix is not positive semidefinite: "
            "look for a slip, or compute all of them from the same rows"
        ) from None


def _refuse_any(names: Sequence[Hashable], faulty: np.ndarray, problem: str) -> None:
    if faulty.any():
        a, b = divmod(int(faulty.argmax()), len(names))
        raise InputError(f"the matrix has {problem} for {names[a]!r} and {names[b]!r}")
