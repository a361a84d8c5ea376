"""Correlations among a few columns, on the rows complete for those columns.

The products of all columns are summed once, with zeros for missing values. A question then takes
back out the rows that it cannot use, so it costs time only for the rows that have a gap. On a tall
table the rows that each column lacks are summed once too, which leaves those with several gaps.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from pit_ref.compiling.jit import HELPER, inlined, jitable
from pit_ref.independence.gaussian.elimination import NEGLIGIBLE
from pit_ref.independence.gaussian.scores import without_gaps
from pit_ref.memory import reserve
from pit_ref.sets import members
from pit_ref.sets.narrow import popcount

BLOCK_CELLS, BLOCK_ROWS = 1 << 20, 2048  # A block of rows is as large as either asks for.
MAX_TABLED = 256  # Columns. `Moments.lacking` grows with their cube.

# `jitable`, but free to add up in any order, which lets its sums use SIMD
vectorised = register_jitable(**HELPER, fastmath={"reassoc", "contract"})

# Sets [column, row] for a range of rows: each column centred, of moderate scale, NaN if missing.
Fill = Callable[[slice, np.ndarray], None]


class Moments(NamedTuple):
    products: np.ndarray  # [column, column], of centred columns of length 1
    n_rows: int
    values: np.ndarray  # [column, i]: those columns in the i-th row that has a gap
    gaps: np.ndarray  # [column, word]: bit i says that the i-th such row has no value here
    # [c, a, b]: the products over the rows that lack column c. The last column is a constant 1.
    lacking: np.ndarray  # Empty unless the table is tall

    def of_columns(self, chosen: np.ndarray) -> "Moments":
        products, lacking = self.products[np.ix_(chosen, chosen)], self.lacking
        if lacking.size:
            with_constant = np.append(chosen, -1)
            lacking = lacking[np.ix_(chosen, with_constant, with_constant)]
        return Moments(products, self.n_rows, self.values[chosen], self.gaps[chosen], lacking)


class Submatrix(NamedTuple):
    """Scratch space for the columns of one question."""

    columns: np.ndarray
    matrix: np.ndarray  # Their correlations, in the lower triangle
    sums: np.ndarray  # If rows were taken out, this ends as 1 / the length left of each column.
    listed_rows: np.ndarray
    listed_values: np.ndarray
    seen: np.ndarray  # The rows that the columns so far lack, as bits


def sum_moments(fill: Fill, width: int, incomplete: np.ndarray) -> Moments:
    """`incomplete` marks the rows with a gap. Only those are kept."""
    n_rows, step = len(incomplete), max(BLOCK_CELLS // width, BLOCK_ROWS)
    values = np.empty((width, np.count_nonzero(incomplete)))
    missing, room, kept = np.empty(values.shape, bool), np.empty((width, min(step, n_rows))), 0
    for start in range(0, n_rows, step):
        rows, block = slice(start, start + step), room[:, : n_rows - start]
        fill(rows, block)
        if count := int(np.count_nonzero(incomplete[rows])):
            gappy, places = np.flatnonzero(incomplete[rows]), slice(kept, kept + count)
            for v, line in enumerate(block):
                np.isnan(line).take(gappy, out=missing[v, places], mode="clip")
                line[:] = without_gaps(line)
                line.take(gappy, out=values[v, places], mode="clip")
            kept += count
        if start == 0:
            products = block @ block.T
        else:
            products += block @ block.T

    lengths = np.sqrt(products.diagonal())
    lengths[lengths == 0] = 1
    values /= lengths[:, None]
    products /= lengths[:, None]
    products /= lengths
    gaps = np.packbits(np.pad(missing, ((0, 0), (0, -kept % 64))), axis=1, bitorder="little")
    words = np.ascontiguousarray(gaps).view(np.int64)
    return Moments(products, n_rows, values, words, _sum_lacking(values, missing))


def _sum_lacking(values: np.ndarray, missing: np.ndarray) -> np.ndarray:
    """Only if that takes about as little memory as the values do."""
    width, rows = values.shape
    if width > MAX_TABLED or width**2 > 2 * rows:
        return np.zeros((0, 0, 0))
    lacking, step = np.zeros((width, width + 1, width + 1)), max(BLOCK_CELLS // width, BLOCK_ROWS)
    room = np.ones((min(step, rows), width + 1))
    for start in range(0, rows, step):
        block = room[: rows - start]
        block[:, :width] = values[:, start : start + step].T
        for sums, lacks in zip(lacking, missing[:, start : start + step], strict=True):
            some = block.compress(lacks, axis=0)
            sums += some.T @ some
    return lacking


def new_submatrix(moments: Moments) -> Submatrix:
    width, rows = moments.values.shape
    room = width + 16  # Spare entries keep two threads off one cache line.
    return Submatrix(
        np.zeros(room, np.int64),
        reserve_matrix(room, room),
        np.zeros(room),
        np.zeros(rows + 16, np.uint32),
        reserve_matrix(room, rows + 16),
        np.zeros(rows // 64 + 16, np.int64),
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
    if moments.gaps.shape[1] == 0:
        return moments.n_rows
    lost, listed = _list_rows(moments, space, size)
    if lost:
        _take_out(moments, space, size, lost, listed)
    return moments.n_rows - lost


@inlined
def _list_rows(moments: Moments, space: Submatrix, size: int) -> tuple[int, int]:
    """How many rows are lost, and how many it lists.

    It lists the lost rows. Or if they are fewer, it lists those that `lacking` would take out too
    often: a row once for each gap after its first.
    """
    seen, lost, n_gaps = space.seen[: moments.gaps.shape[1]], 0, 0
    seen[:] = 0
    for column in space.columns[:size]:
        gaps = moments.gaps[column]
        for word in range(len(seen)):
            lost += popcount(gaps[word] & ~seen[word])
            n_gaps += popcount(gaps[word])
            seen[word] |= gaps[word]
    by_tables, count = len(moments.lacking) > 0 and n_gaps < 2 * lost, 0
    seen[:] = 0
    for column in space.columns[:size]:
        gaps = moments.gaps[column]
        for word in range(len(seen)):
            for bit in members(gaps[word] & (seen[word] if by_tables else ~seen[word])):
                space.listed_rows[count] = 64 * word + bit
                count += 1
            seen[word] |= gaps[word]
    return lost, count


@vectorised
def _take_out(moments: Moments, space: Submatrix, size: int, lost: int, listed: int) -> None:
    columns, matrix, sums, listed_rows, listed_values, _ = space
    rows, lacking = max(moments.n_rows - lost, 1), moments.lacking
    tabled, sign = (columns[:size], -1.0) if listed < lost else (columns[:0], 1.0)
    for i in range(size):
        values, taken, total = moments.values[columns[i]], listed_values[i], 0.0
        for k in range(listed):
            taken[k] = values[listed_rows[k]]
        for k in range(listed):
            total += taken[k]
        sums[i] = sign * total  # All rows sum to zero, so the rows that stay sum to minus this.
        for c in tabled:
            sums[i] += lacking[c, columns[i], -1]
        for j in range(i + 1):
            other, product = listed_values[j], 0.0
            for k in range(listed):
                product += taken[k] * other[k]
            matrix[i, j] -= sign * product + sums[i] * sums[j] / rows
            for c in tabled:
                matrix[i, j] -= lacking[c, columns[i], columns[j]]

    for i in range(size):
        sums[i] = 1 / math.sqrt(matrix[i, i]) if matrix[i, i] > NEGLIGIBLE else 0.0
        for j in range(i + 1):
            matrix[i, j] *= sums[i] * sums[j]
