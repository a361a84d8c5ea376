"""Counting a moderate number of cells: one pass over the rows, into a full table."""

from typing import NamedTuple

import numpy as np

from pit_ref.compiling.jit import inlined, jitable
from pit_ref.independence.categorical.statistics import NO_SUMS, Statistic, Sums, add

CELLS_PER_ROW = 8  # With more, scanning the empty cells costs more than sorting the rows.
MAX_CELLS = 1 << 22
_BATCH = 2048  # Rows whose places stay in the fastest cache


class Dense(NamedTuple):
    cells: np.ndarray  # All zero between tests. The last takes the rows with a missing value.
    places: np.ndarray
    x_totals: np.ndarray
    y_totals: np.ndarray


def new_dense(rows: int, most_levels: int) -> Dense:
    cells = np.zeros(min(CELLS_PER_ROW * rows, MAX_CELLS) + 1, np.int32)
    return Dense(cells, np.zeros(_BATCH, np.int32), *np.zeros((2, most_levels + 16), np.int32))


@jitable
def count_densely(
    dense: Dense, statistic: Statistic, codes: np.ndarray, levels: np.ndarray, columns: np.ndarray
) -> Sums:
    """`columns` are the given ones, then x, then y."""
    cells = dense.cells
    for start in range(0, codes.shape[1], _BATCH):
        places = dense.places[: codes.shape[1] - start]
        places[:] = 0
        for v in columns:
            _extend(places, codes[v, start:], levels[v])
        spare = np.uint32(len(cells) - 1)
        for row in range(len(places)):
            cells[min(np.uint32(places[row]), spare)] += 1

    size = 1
    for v in columns:
        size *= levels[v]
    x_totals, y_totals = (
        dense.x_totals[: levels[columns[-2]]],
        dense.y_totals[: levels[columns[-1]]],
    )
    area = len(x_totals) * len(y_totals)
    sums = NO_SUMS
    for start in range(0, size, area):
        stratum = cells[start : start + area]
        rows = _total(stratum)
        if rows:
            _find_margins(stratum, x_totals, y_totals)
            sums = add(sums, statistic.weigh(stratum, x_totals, y_totals, rows))
            stratum[:] = 0
    cells[-1] = 0
    return sums


@inlined
def _extend(places: np.ndarray, column: np.ndarray, levels: int) -> None:
    """Append a digit to each row's place. Once a value is missing, the place stays negative."""
    for row in range(len(places)):
        places[row] = np.int32(places[row] * levels + column[row]) | (column[row] >> 31)


@inlined
def _total(counts: np.ndarray) -> int:
    total = np.int32(0)
    for i in range(len(counts)):
        total = np.int32(total + counts[i])
    return int(total)


@inlined
def _find_margins(stratum: np.ndarray, x_totals: np.ndarray, y_totals: np.ndarray) -> None:
    width = len(y_totals)
    y_totals[:] = 0
    for i in range(len(x_totals)):
        total = 0
        for j in range(width):
            count = stratum[np.uint64(i * width + j)]
            total += count
            y_totals[j] += count
        x_totals[i] = total
