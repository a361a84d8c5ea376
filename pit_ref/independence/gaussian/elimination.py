"""Regression by Gaussian elimination, on the lower triangle of a matrix of products."""

import numpy as np

from pit_ref.compiling.jit import jitable

NEGLIGIBLE = 1e-10  # A smaller share of a column's variance may be nothing but rounding.
DETERMINED = 1e-4  # Conditions that leave a smaller share determine the column.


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
