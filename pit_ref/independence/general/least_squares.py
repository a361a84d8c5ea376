"""Weighted least squares of X's and Y's terms on the conditions', a block of rows at a time."""

from typing import NamedTuple

import numpy as np

from pit_ref.compiling.jit import jitable
from pit_ref.independence.gaussian.moments import NEGLIGIBLE, partial_out, vectorised
from pit_ref.independence.general.terms import (
    BLOCK,
    MAX_TERMS,
    WAVE_DEGREE,
    Expansion,
    Plan,
    Variables,
    fill,
    gather,
    new_terms,
    squash,
)
from pit_ref.memory import reserve

RIDGE = 1e-6  # Outweighs the rounding of single precision, so that terms may be collinear.
MAX_ENDS, MAX_BINS = 64, 4096  # Terms of X and Y together; bins of one condition

Three = tuple[np.float32, np.float32, np.float32]


class LeastSquares(NamedTuple):
    """Scratch space for one question."""

    terms: Expansion
    rows: np.ndarray  # Those that it uses
    roots: np.ndarray  # The square root of each one's weight
    residuals: np.ndarray  # [term of X or Y, row used], times the root
    matrix: np.ndarray  # Sums of products, in the lower triangle
    slopes: np.ndarray  # [term of X or Y, term of the conditions]
    bins: np.ndarray  # [row used]
    bin_sums: np.ndarray  # [0, bin]: of the weights. [1, bin]: of one line of residuals.


def new_least_squares(variables: Variables) -> LeastSquares:
    rows, room = variables.values.shape[1], MAX_TERMS + 4  # `add_products` overshoots a little.
    ends = min(2 * max(WAVE_DEGREE, int(variables.levels.max())), MAX_ENDS)
    return LeastSquares(
        new_terms(rows),
        np.zeros(rows, np.uint32),
        np.zeros(rows, np.float32),
        reserve(ends * rows, np.float32).reshape(ends, rows),
        np.zeros((room, room)),
        np.zeros((room, room)),
        np.zeros(rows, np.uint32),
        np.zeros((2, MAX_BINS + 1)),
    )


@jitable
def regress(
    variables: Variables, space: LeastSquares, columns: np.ndarray, plan: Plan, rows: int
) -> tuple[int, float, float]:
    """Fill `space.residuals`. Returns the conditions' rank, and the shares left of X and Y."""
    terms, matrix, slopes = space.terms, space.matrix, space.slopes
    known, x_stop, y_start, y_stop, size = plan
    clear(matrix, size)
    for start in range(0, rows, BLOCK):
        block = slice(start, min(start + BLOCK, rows))
        width = fill(variables, terms, columns, size, space.rows[block], space.roots[block])
        add_products(terms.values, size, width, matrix)
    add_ridge(matrix, size)
    partial_out(matrix, 0, 1, size)
    x_total, y_total = _trace(matrix, known, x_stop), _trace(matrix, y_start, y_stop)
    rank = 1 + partial_out(matrix, 1, known, size)
    x_left, y_left = _trace(matrix, known, x_stop), _trace(matrix, y_start, y_stop)
    _find_slopes(matrix, known, size, slopes)

    for start in range(0, rows, BLOCK):
        block = slice(start, min(start + BLOCK, rows))
        fill(variables, terms, columns, size, space.rows[block], space.roots[block])
        for i in range(known, size):
            _subtract_fit(terms.values, i, slopes[i, :known], space.residuals[i - known, block])
    return rank, x_left / x_total, y_left / y_total


@jitable
def find_index(
    variables: Variables, space: LeastSquares, v: int, residuals: np.ndarray, index: np.ndarray
) -> None:
    """Standardise the fitted values of column v's first term, and put them in `index` by row."""
    total = squares = 0.0
    for i in range(len(residuals)):
        row = space.rows[i]
        value = variables.values[v, row]
        first = np.float32(value == 1) if variables.levels[v] else value
        fitted = first - residuals[i] / space.roots[i]
        index[row], total, squares = fitted, total + fitted, squares + fitted * fitted
    mean = total / len(residuals)
    scale = max(squares / len(residuals) - mean * mean, NEGLIGIBLE) ** -0.5
    for i in range(len(residuals)):
        index[space.rows[i]] = (index[space.rows[i]] - mean) * scale


@jitable
def level_out(space: LeastSquares, scores: np.ndarray, count: int, lines: int, rows: int) -> int:
    """Centre the residuals within each of `count` bins of a condition. Returns the bins in use.

    That takes out the steps and the quick waves that polynomials miss.
    """
    bins, roots, weights, sums = space.bins, space.roots, space.bin_sums[0], space.bin_sums[1]
    gathered = space.terms.indices[0]  # Free, once the regression is done
    gather(scores, space.rows[:rows], gathered)
    for i in range(rows):
        bins[i] = np.int32((squash(gathered[i]) + np.float32(1)) * np.float32(count / 2))
    for b in range(count + 1):
        weights[b] = 0
    for i in range(rows):
        weights[bins[i]] += roots[i] * roots[i]
    used = 0
    for line in range(lines):
        residuals, used = space.residuals[line], 0
        for b in range(count + 1):
            sums[b] = 0
        for i in range(rows):
            sums[bins[i]] += roots[i] * residuals[i]
        for b in range(count + 1):
            sums[b] /= max(weights[b], NEGLIGIBLE)
            used += weights[b] > 0
        for i in range(rows):
            residuals[i] -= roots[i] * sums[bins[i]]
    return used


@jitable
def clear(matrix: np.ndarray, size: int) -> None:
    for i in range(size):
        for j in range(i + 1):
            matrix[i, j] = 0.0


@jitable
def add_ridge(matrix: np.ndarray, size: int) -> None:
    for i in range(size):
        matrix[i, i] *= 1 + RIDGE


@jitable
def _trace(matrix: np.ndarray, start: int, stop: int) -> float:
    total = 0.0
    for i in range(start, stop):
        total += matrix[i, i]
    return total


@vectorised
def add_products(lines: np.ndarray, size: int, width: int, matrix: np.ndarray) -> None:
    """Three lines by three at once, which share their loads. More would not fit in the registers.

    Some sums land above the diagonal or beyond `size`, and are never read.
    """
    zero = np.float32(0)
    for i in range(0, size, 3):
        x, y, z = lines[i], lines[i + 1], lines[i + 2]
        for j in range(0, i + 1, 3):
            a, b, c = lines[j], lines[j + 1], lines[j + 2]
            with_x = with_y = with_z = (zero, zero, zero)
            for row in range(width):
                others = a[row], b[row], c[row]
                with_x = _add_multiples(with_x, x[row], others)
                with_y = _add_multiples(with_y, y[row], others)
                with_z = _add_multiples(with_z, z[row], others)
            for k in range(3):
                matrix[i, j + k] += with_x[k]
                matrix[i + 1, j + k] += with_y[k]
                matrix[i + 2, j + k] += with_z[k]


@vectorised
def _add_multiples(sums: Three, factor: np.float32, values: Three) -> Three:
    return sums[0] + factor * values[0], sums[1] + factor * values[1], sums[2] + factor * values[2]


@jitable
def _find_slopes(matrix: np.ndarray, known: int, size: int, slopes: np.ndarray) -> None:
    """Back substitution, once the first `known` terms have been partialled out."""
    for i in range(known, size):
        for k in range(known - 1, -1, -1):
            rest = matrix[i, k]
            for j in range(k + 1, known):
                rest -= matrix[j, k] * slopes[i, j]
            slopes[i, k] = rest / matrix[k, k] if matrix[k, k] > NEGLIGIBLE else 0.0


@vectorised
def _subtract_fit(lines: np.ndarray, i: int, slopes: np.ndarray, residuals: np.ndarray) -> None:
    """Four terms at once while there are so many, since storing is what takes the time."""
    for row in range(len(residuals)):
        residuals[row] = lines[i, row]
    in_fours = len(slopes) // 4 * 4
    for k in range(0, in_fours, 4):
        a, b, c, d = lines[k], lines[k + 1], lines[k + 2], lines[k + 3]
        of_a, of_b = np.float32(slopes[k]), np.float32(slopes[k + 1])
        of_c, of_d = np.float32(slopes[k + 2]), np.float32(slopes[k + 3])
        for row in range(len(residuals)):
            residuals[row] -= of_a * a[row] + of_b * b[row] + of_c * c[row] + of_d * d[row]
    for k in range(in_fours, len(slopes)):
        term, slope = lines[k], np.float32(slopes[k])
        for row in range(len(residuals)):
            residuals[row] -= slope * term[row]
