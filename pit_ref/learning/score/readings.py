"""A table as the scores read it, behind the classical test that suits it."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pit_ref.errors import InputError
from pit_ref.independence.collinear import find_indicator_groups, with_categories
from pit_ref.independence.correlations import CorrelationTest
from pit_ref.independence.data import MIN_ROWS, DataTest
from pit_ref.independence.gaussian.moments import rows_with_gaps
from pit_ref.independence.gaussian.scores import normal_scores, standard_scores
from pit_ref.independence.general.features import scores_of
from pit_ref.independence.ordering import read_order
from pit_ref.independence.redundancy import CONSTANT
from pit_ref.learning.score import COPULA_SEARCH
from pit_ref.tables.assembly import as_table
from pit_ref.tables.matrices import Correlations, as_correlations
from pit_ref.tables.table import Table
from pit_ref.wording import some


class Reading(NamedTuple):
    names: Sequence[Hashable]  # In the user's order
    n_rows: int  # Those left out too
    test: DataTest  # Its columns are in an order that follows from the data.


def read_any(data: Any, options: dict[str, Any]) -> Reading:
    """Types are read as the test "auto" reads them."""
    if "rows" in options or isinstance(data, Correlations):
        return _read_matrix(as_correlations(data, **options))
    if isinstance(data, DataTest):
        if isinstance(data, CorrelationTest):
            return Reading(data.nodes, data.table.n_rows, data)
        table, originals = data.family.table, data.originals.tolist()
    else:
        table = as_table(data, **options)
        _require_rows(table.n_rows)
        table, originals = _typed(table)
    alike = [v if original == CONSTANT else original for v, original in enumerate(originals)]
    table = replace(_columns(table, alike), names=table.names)
    return Reading(table.names, table.n_rows, _test_on(_straightened(table)))


def read_copula(data: Any, options: dict[str, Any]) -> Reading:
    """The normal scores of the complete rows. Every column must be continuous, and its own."""
    if "rows" in options:
        raise InputError(
            f"{COPULA_SEARCH} needs rows of observations, which a matrix cannot replace"
        )
    table = data.table if isinstance(data, DataTest) else as_table(data, **options)
    complete = ~rows_with_gaps(table.columns)
    _require_rows(rows := int(complete.sum()), " without a missing value")
    columns, notes = [column[complete] for column in table.columns], list(table.notes)
    for name, column, levels in zip(table.names, columns, table.levels, strict=True):
        if column.min() == column.max():
            where = "" if complete.all() else f" in the {rows:,} complete rows"
            raise InputError(f"{name!r} is constant{where}, so it cannot be fitted: drop it")
        if levels:
            raise InputError(
                f"{COPULA_SEARCH} needs continuous columns, but {name!r} is categorical: drop it, "
                "declare it continuous, or use score-search"
            )
    if rows < table.n_rows:
        notes.append(
            "Values are missing, and scores must share their rows, so the search used the "
            f"{rows:,} complete rows of {table.n_rows:,}."
        )
    scores = tuple(map(normal_scores, columns))
    test = _test_on(replace(table, columns=scores, n_rows=rows, notes=notes))
    for copy, v in zip(test.nodes, test.originals.tolist(), strict=True):
        if copy != test.nodes[v]:
            raise InputError(
                f"in these {rows:,} rows, the ranks of {test.nodes[v]!r} follow exactly from those "
                f"of {copy!r}, so its likelihood has no maximum: drop one of these columns, or use "
                "more rows"
            )
    return Reading(table.names, table.n_rows, test)


def _require_rows(rows: int, which: str = "") -> None:
    if rows < MIN_ROWS:
        raise InputError(f"too few rows: a score needs {MIN_ROWS}{which}, and there are {rows}")


def _read_matrix(given: Correlations) -> Reading:
    order = _by_name(given.names)
    order = order[np.argsort((given.matrix[np.ix_(order, order)] ** 2).sum(axis=1), kind="stable")]
    names, matrix = tuple(given.names[v] for v in order), given.matrix[np.ix_(order, order)]
    test = CorrelationTest(replace(given, names=names, matrix=matrix))
    return Reading(given.names, given.n_rows, test)


def _typed(table: Table) -> tuple[Table, list[int]]:
    """With scales as measurements and 0/1 columns as their category; and whom each stands for."""
    originals, notes = list(range(len(table.names))), list(table.notes)
    groups = find_indicator_groups(table, originals)
    for group in groups:
        notes.append(f"Read as one category: {some([table.names[v] for v in group])}.")
        group.sort(key=lambda v: len(str(table.names[v])))  # As among copies, the shortest leads.
        for v in group:
            originals[v] = group[0]
    spelled = with_categories(table, groups)
    typed = read_order(spelled, table.declared)
    for kind, is_coded in (("ordered", False), ("categories", True)):
        types = zip(table.names, table.levels, typed.levels, strict=True)
        if changed := [name for name, old, new in types if bool(new) == is_coded != bool(old)]:
            notes.append(f"Read as {kind}, by how other columns follow them: {some(changed)}.")
    return replace(typed, notes=notes), originals


def _straightened(table: Table) -> Table:
    """Continuous columns as normal scores, unless they look normal, or are more linear raw."""
    measured = [v for v, levels in enumerate(table.levels) if not levels]
    if not measured:
        return table
    part = _columns(table, measured)
    scores, normal, _ = scores_of(part)
    if normal.all():
        return table
    if _linearity(standard_scores(part.columns)) > _linearity(scores):
        return table
    columns = list(table.columns)
    for v, line in zip(measured, scores, strict=True):
        columns[v] = line.astype(float)
    return replace(table, columns=tuple(columns))


def _linearity(scores: np.ndarray) -> float:
    """The sum of squared correlations, which a curve in any column lowers."""
    scores = np.nan_to_num(scores)
    scores /= np.linalg.norm(scores, axis=1, keepdims=True).clip(1e-9)
    products = scores @ scores.T
    np.fill_diagonal(products, 0)
    return float(np.square(products).sum(dtype=float))


def _test_on(table: Table) -> DataTest:
    """The search breaks ties by position, so the columns are sorted by a moment of their values."""
    order = _by_name(table.names)
    squares = np.nan_to_num(standard_scores([table.columns[v] for v in order]), copy=False) ** 2
    moments = np.einsum("vi,i->v", squares, squares.sum(axis=0, dtype=float))
    table = _columns(table, order[np.argsort(moments, kind="stable")].tolist())
    if all(table.levels):
        return DataTest(table, "g-square")
    return DataTest(table, "mixed" if max(table.levels) > 1 else "fisher-z")


def _by_name(names: Sequence[Hashable]) -> np.ndarray:
    return np.argsort([str(name) for name in names], kind="stable")


def _columns(table: Table, chosen: list[int]) -> Table:
    fields = "names", "columns", "levels", "numbers"
    picked: Any = {field: tuple(getattr(table, field)[v] for v in chosen) for field in fields}
    return replace(table, **picked)
