"""Correlations among a few columns, on the rows complete for those columns.

The products of all columns are summed once, with zeros for missing values. A question then takes
back out the rows that it cannot use, so it costs time only for the rows that have a gap.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from pit_ref.compiling.jit import HELPER, inlined, jitable
from pit_ref.independence.gaussian.scores import without_gaps
from pit_ref.memory import reserve
from pit_ref.sets import members

BLOCK_CELLS, BLOCK_ROWS = 1 << 20, 2048  # A block of rows is as large as either asks for.
NEGLIGIBLE = 1e-10  # A smaller share of a column's variance may be nothing but rounding.
DETERMINED = 1e-4  # Conditions that leave a smaller share determine the column.

# `jitable`, but free to add up in any order, which lets its sums use SIMD
vectorised = register_jitable(**HELPER, fastmath={"reassoc", "contract"})

# Sets [column, row] for a range of rows: each column centred, of moderate scale, NaN if missing.
Fill = Callable[[slice, np.ndarray], None]


class Moments(NamedTuple):
    products: np.ndarray  # [column, column], of centred columns of length 1
    n_rows: int
    values: np.ndarray  # [column, i]: those columns in the i-th row that has a gap
    gaps: np.ndarray  # [column, word]: bit i says that the i-th such row has no value here


class Submatrix(NamedTuple):
    """Scratch space for the columns of one question."""

    columns: np.ndarray
    matrix: np.ndarray  # Their correlations, in the lower triangle
    sums: np.ndarray  # If rows were taken out, this ends as 1 / the length left of each column.
    lost_rows: np.ndarray
    lost_values: np.ndarray


def sum_moments(fill: Fill, width: int, incomplete: np.ndarray) -> Moments:
    """`incomplete` marks the rows with a gap. Only those are kept."""
    n_rows, step = len(incomplete), max(BLOCK_CELLS // width, BLOCK_ROWS)
    values = np.empty((width, np.count_nonzero(incomplete)))
    room, kept = np.empty((width, min(step, n_rows))), 0
    for start in range(0, n_rows, step):
        rows, block = slice(start, start + step), room[:, : n_rows - start]
        fill(rows, block)
        if count := int(np.count_nonzero(incomplete[rows])):
            values[:, kept : kept + count] = block.compress(incomplete[rows], axis=1)
            for line in block:
                line[:] = without_gaps(line)
            kept += count
        if start == 0:
            products = block @ block.T
        else:
            products += block @ block.T

    missing = np.isnan(values)
    for line in values if kept else ():
        line[:] = without_gaps(line)
    lengths = np.sqrt(products.diagonal())
    lengths[lengths == 0] = 1
    values /= lengths[:, None]
    products /= lengths[:, None]
    products /= lengths
    gaps = np.packbits(np.pad(missing, ((0, 0), (0, -kept % 64))), axis=1, bitorder="little")
    return Moments(products, n_rows, values, np.ascontiguousarray(gaps).view(np.int64))


def new_submatrix(moments: Moments) -> Submatrix:
    width, rows = moments.values.shape
    room = width + 16  # Spare entries keep two threads off one cache line.
    return Submatrix(
        np.zeros(room, np.int64),
        reserve_matrix(room, room),
        np.zeros(room),
        np.zeros(rows + 16, np.uint32),
        reserve_matrix(room, rows + 16),
    )


def reserve_matrix(height: int, width: int) -> np.ndarray:
    return reserve(height * width, np.float64).reshape(height, width)


class Marginal(NamedTuple):
    """How to centre a continuous column, and scale it so that no product overflows."""

    mean: float
    reach: float  # The range of its values; infinite if it is constant, which makes it all zeros

    @classmethod
    def of(cls, column: np.ndarray) -> "Marginal":
        low, high = np.fmin.reduce(column), np.fmax.reduce(column)
        if not low < high:
            return cls(0.0, math.inf)
        total, count = column.sum(dtype=float), len(column)
        if math.isnan(total):
            total = without_gaps(column).sum(dtype=float)
            count -= int(np.count_nonzero(np.isnan(column)))
        return cls(total / count, high - low)

    def centre(self, values: np.ndarray, out: np.ndarray) -> None:
        np.subtract(values, self.mean, out=out)
        out *= 1 / self.reach


def rows_with_gaps(columns: Sequence[np.ndarray]) -> np.ndarray:
    incomplete = np.zeros(len(columns[0]), bool)
    for column in columns:
        incomplete |= np.isnan(column) if column.dtype.kind == "f" else column < 0
    return incomplete


@jitable
def correlate(moments: Moments, space: Submatrix, size: int) -> int:
    """Fill `space.matrix` for the first `size` of `space.columns`, and count the rows used.

    A column that is constant in those rows gets zeros, even on the diagonal.
    """
    columns, matrix = space.columns, space.matrix
    for i in range(size):
        for j in range(i + 1):
            matrix[i, j] = moments.products[columns[j], columns[i]]
    lost = _list_lost_rows(moments.gaps, columns[:size], space.lost_rows)
    if lost:
        _take_out(moments, space, size, lost)
    return moments.n_rows - lost


@inlined
def _list_lost_rows(gaps: np.ndarray, columns: np.ndarray, lost_rows: np.ndarray) -> int:
    lost = 0
    for word in range(gaps.shape[1]):
        rows = 0
        for column in columns:
            rows |= gaps[column, word]
        for bit in members(rows):
            lost_rows[lost] = 64 * word + bit
            lost += 1
    return lost


@vectorised
def _take_out(moments: Moments, space: Submatrix, size: int, lost: int) -> None:
    columns, matrix, sums, lost_rows, lost_values = space
    rows = max(moments.n_rows - lost, 1)
    for i in range(size):
        values, taken, total = moments.values[columns[i]], lost_values[i], 0.0
        for k in range(lost):
            taken[k] = values[lost_rows[k]]
        for k in range(lost):
            total += taken[k]
        sums[i] = total  # All rows sum to zero, so the rows that stay sum to minus this.
        for j in range(i + 1):
            other, product = lost_values[j], 0.0
            for k in range(lost):
                product += taken[k] * other[k]
            matrix[i, j] -= product + sums[i] * sums[j] / rows
    for i in range(size):
        sums[i] = 1 / math.sqrt(matrix[i, i]) if matrix[i, i] > NEGLIGIBLE else 0.0
        for j in range(i + 1):
            matrix[i, j] *= sums[i] * sums[j]


@jitable
def partial_out(matrix: np.ndarray, start: int, stop: int, size: int) -> int:
    """Regress the later columns on the columns from `start` to `stop`, leaving their residuals.

    A column that the earlier ones determine is skipped. Returns how many were not: the rank.
    """
    rank = 0
    for k in range(start, stop):
        if matrix[k, k] > NEGLIGIBLE:
            rank += 1
            for i in range(k + 1, size):
                slope = matrix[i, k] / matrix[k, k]
                for j in range(k + 1, i + 1):
                    matrix[i, j] -= slope * matrix[j, k]
    return rank


@jitable
def find_slopes(matrix: np.ndarray, known: int, i: int, slopes: np.ndarray) -> None:
    """Of column i, by back substitution, once the first `known` columns are partialled out."""
    for k in range(known - 1, -1, -1):
        rest = matrix[i, k]
        for j in range(k + 1, known):
            rest -= matrix[j, k] * slopes[j]
        slopes[k] = rest / matrix[k, k] if matrix[k, k] > NEGLIGIBLE else 0.0
