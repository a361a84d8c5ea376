"""Weighted least squares of X's and Y's terms on the conditions', a block of rows at a time."""

from typing import NamedTuple

import numpy as np

from pit_ref.compiling.jit import jitable
from pit_ref.independence.gaussian.elimination import NEGLIGIBLE, find_slopes, partial_out
from pit_ref.independence.gaussian.moments import vectorised
from pit_ref.independence.general.terms import (
    BLOCK,
    MAX_TERMS,
    WAVE_DEGREE,
    Expansion,
    Plan,
    Sample,
    Variables,
    combine,
    fill,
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
    room: Sample
    residuals: np.ndarray  # [term of X or Y, row used], times the root
    matrix: np.ndarray  # Sums of products, in the lower triangle
    slopes: np.ndarray  # [term of X or Y, term of the conditions]
    gathered: np.ndarray  # [row used]
    bins: np.ndarray  # [row used]
    bin_sums: np.ndarray  # [0, bin]: its rows. [1, bin]: of one line of residuals.


def new_least_squares(variables: Variables) -> LeastSquares:
    rows, room = variables.values.shape[1], MAX_TERMS + 4
    ends = min(2 * max(WAVE_DEGREE, int(variables.levels.max())), MAX_ENDS)
    return LeastSquares(
        new_terms(),
        Sample(np.zeros(rows, np.uint32), np.zeros(rows, np.float32)),
        reserve(ends * rows, np.float32).reshape(ends, rows),
        np.zeros((room, room)),
        np.zeros((room, room)),
        np.zeros(rows, np.float32),
        np.zeros(rows, np.uint32),
        np.zeros((2, MAX_BINS + 1), np.float32),
    )


@jitable
def regress(
    variables: Variables, space: LeastSquares, columns: np.ndarray, plan: Plan, sample: Sample
) -> int:
    """Partial the conditions' terms out of `space.matrix`, and return their rank."""
    terms, matrix = space.terms, space.matrix
    clear(matrix, plan.size)
    for start in range(0, len(sample.rows), BLOCK):
        width = fill(variables, terms, columns, plan, sample, start)
        add_products(terms.values, plan.size, width, matrix)
    add_ridge(matrix, plan.size)
    return partial_out(matrix, 0, plan.x_start, plan.size)


@jitable
def find_indices(space: LeastSquares, plan: Plan) -> None:
    """After a linear regression: for X and for Y, the fit of its term that has the best fit."""
    matrix, known = space.matrix, plan.x_start
    for end, start, stop in ((0, known, plan.x_stop), (1, plan.y_start, plan.y_stop)):
        best, most = start, NEGLIGIBLE
        for i in range(start, stop):
            squares = explained(matrix, i, i, 1, known)
            if squares > most:
                best, most = i, squares
        slopes = space.terms.indices[end]
        find_slopes(matrix, known, best, slopes)
        slopes[0] -= matrix[best, 0] / matrix[0, 0]  # Its mean
        for k in range(known):
            slopes[k] *= (matrix[0, 0] / most) ** 0.5


@jitable
def find_residuals(
    variables: Variables, space: LeastSquares, columns: np.ndarray, plan: Plan, sample: Sample
) -> None:
    """After a regression: fill `space.residuals`."""
    terms, slopes, known, rows = space.terms, space.slopes, plan.x_start, len(sample.rows)
    for i in range(known, plan.size):
        find_slopes(space.matrix, known, i, slopes[i])
    for start in range(0, rows, BLOCK):
        fill(variables, terms, columns, plan, sample, start)
        for i in range(known, plan.size):
            line, out = (
                terms.values[i],
                space.residuals[i - known, start : min(start + BLOCK, rows)],
            )
            combine(terms.values, slopes[i, :known], out)
            for row in range(len(out)):
                out[row] = line[row] - out[row]


@jitable
def explained(matrix: np.ndarray, i: int, j: int, start: int, stop: int) -> float:
    """What partialling out these terms took from the product of terms i and j."""
    total = 0.0
    for k in range(start, stop):
        if matrix[k, k] > NEGLIGIBLE:
            total += matrix[i, k] * matrix[j, k] / matrix[k, k]
    return total


@jitable
def share_left(matrix: np.ndarray, start: int, stop: int, known: int) -> float:
    """Of the variance of these terms, after a regression on the first `known`."""
    left = taken = 0.0
    for i in range(start, stop):
        left, taken = left + matrix[i, i], taken + explained(matrix, i, i, 1, known)
    return left / (left + taken)


@jitable
def level_out(space: LeastSquares, count: int, lines: int, rows: int) -> int:
    """Centre the residuals within each of `count` bins of `space.gathered`. Returns those in use.

    That takes out the steps, corners and quick waves that polynomials miss.
    """
    bins, gathered, sizes, sums = space.bins, space.gathered, space.bin_sums[0], space.bin_sums[1]
    for i in range(rows):
        bins[i] = np.int32((squash(gathered[i]) + np.float32(1)) * np.float32(count / 2))
    for b in range(count + 1):
        sizes[b] = 0
    used = 0
    for i in range(rows):
        used += sizes[bins[i]] == 0
        sizes[bins[i]] += 1
    for line in range(lines):
        residuals = space.residuals[line]
        for b in range(count + 1):
            sums[b] = 0
        for i in range(rows):
            sums[bins[i]] += residuals[i]
        for b in range(count + 1):
            sums[b] /= sizes[b]
        for i in range(rows):
            residuals[i] -= sums[bins[i]]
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
