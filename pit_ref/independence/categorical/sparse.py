"""Counting any number of cells: sort the rows into strata, and visit only the cells that occur."""

from typing import NamedTuple

import numpy as np

from pit_ref.compiling.jit import inlined, jitable
from pit_ref.independence.categorical.statistics import NO_SUMS, Statistic, Sums, add


class Sparse(NamedTuple):
    """Scratch space, in proportion to the rows."""

    rows: np.ndarray  # Two lists: each pass of the sort reads one and writes the other.
    strata: np.ndarray  # The stratum of each of those rows
    places: np.ndarray
    counts: np.ndarray  # By category of y. All zero between uses, like `y_totals`.
    y_totals: np.ndarray


def new_sparse(rows: int, most_levels: int) -> Sparse:
    return Sparse(*np.empty((2, 2, rows), np.uint32), *np.zeros((3, most_levels + 16), np.int64))


@jitable
def count_sparsely(
    sparse: Sparse, statistic: Statistic, codes: np.ndarray, levels: np.ndarray, columns: np.ndarray
) -> Sums:
    """`columns` are the given ones, then x, then y."""
    xs, ys = codes[columns[-2]], codes[columns[-1]]
    side = count = 0
    for row in range(len(ys)):
        sparse.rows[0, count], sparse.strata[0, count] = row, 0
        count += ys[row] >= 0
    for k in range(len(columns) - 2, -1, -1):
        v = columns[k]
        count = _sort(sparse, side, count, codes[v], levels[v], k < len(columns) - 2)
        side = 1 - side

    rows, strata = sparse.rows[side], sparse.strata[side]
    sums, start = NO_SUMS, 0
    for end in range(1, count + 1):
        if end == count or strata[end] != strata[start]:
            sums = add(sums, _weigh(sparse, statistic, rows[start:end], xs, ys))
            start = end
    return sums


@inlined
def _sort(
    sparse: Sparse, side: int, count: int, column: np.ndarray, levels: int, splits: bool
) -> int:
    """A stable counting sort into the other list, less the rows that have no value."""
    rows, strata, places = sparse.rows[side], sparse.strata[side], sparse.places
    new_rows, new_strata = sparse.rows[1 - side], sparse.strata[1 - side]
    places[: levels + 1] = 0
    for i in range(count):
        places[np.uint64(column[rows[i]] + 1)] += 1
    kept = 0
    for code in range(levels):
        places[code] = kept
        kept += places[code + 1]
    for i in range(count):
        code = column[rows[i]]
        if code >= 0:
            place = np.uint64(places[code])
            new_rows[place], new_strata[place] = rows[i], strata[i]
            places[code] += 1
    if splits:
        stratum = start = old = 0
        for code in range(levels):
            for i in range(start, places[code]):
                stratum += (i == start) | (new_strata[i] != old)
                old, new_strata[i] = new_strata[i], stratum
            start = places[code]
    return kept


@inlined
def _weigh(
    sparse: Sparse, statistic: Statistic, rows: np.ndarray, xs: np.ndarray, ys: np.ndarray
) -> Sums:
    """One stratum, whose rows are sorted by x."""
    total = len(rows)
    if total == 1:
        return Sums(0.0, 0, 1, 0, 0)
    counts, y_totals = sparse.counts, sparse.y_totals
    value, height, width, start, x_most, y_most = 0.0, 0, 0, 0, 0, 0
    for i in range(total):
        y = np.uint64(ys[rows[i]])
        width += y_totals[y] == 0
        y_totals[y] += 1
        y_most = max(y_most, y_totals[y])
    for end in range(1, total + 1):
        counts[np.uint64(ys[rows[end - 1]])] += 1
        if end == total or xs[rows[end]] != xs[rows[end - 1]]:
            for i in range(start, end):  # A cell met again is empty, and adds nothing.
                y = np.uint64(ys[rows[i]])
                value += statistic.cell_term(counts[y], end - start, y_totals[y], total)
                counts[y] = 0
            height, start, x_most = height + 1, end, max(x_most, end - start)
    for i in range(total):
        y_totals[np.uint64(ys[rows[i]])] = 0
    value *= 1 - statistic.correction / total
    return Sums(value, (height - 1) * (width - 1), total, total - x_most, total - y_most)
