"""Some of a table's rows, as a table."""

from dataclasses import replace

import numpy as np

from pit_ref.tables.table import Table


def rows_of(table: Table, rows: np.ndarray) -> Table:
    """Each column keeps its type, as if declared. A category that these rows lack is left out.

    >>> from pit_ref.tables.assembly import as_table
    >>> part = rows_of(as_table({"size": ["large", "medium", "small"]}), np.array([0, 2]))
    >>> part.columns[0].tolist(), part.levels
    ([0, 1], (2,))
    """
    columns = [column[rows] for column in table.columns]
    levels, numbers = list(table.levels), list(table.numbers)
    for v in np.flatnonzero(levels).tolist():
        occurs = np.zeros(levels[v] + 1, bool)  # The code −1, of a missing value, picks the last.
        occurs[columns[v]] = True
        if 0 < len(kept := np.flatnonzero(occurs[:-1])) < levels[v]:
            new_codes = np.append(occurs[:-1].cumsum() - 1, -1).astype(columns[v].dtype)
            columns[v], levels[v] = new_codes[columns[v]], len(kept)
            numbers[v] = None if (old := numbers[v]) is None else old[kept]
    return replace(
        table,
        columns=tuple(columns),
        levels=tuple(levels),
        numbers=tuple(numbers),
        n_rows=len(rows),
        declared=frozenset(table.names),
    )
