"""The score of a linear model, and ideal parents.

Everything is read from the inner products of the columns, so no cost grows with the rows.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pit_ref.compiling.jit import inlined, jitable, record
from pit_ref.independence.gaussian.elimination import partial_out
from pit_ref.independence.gaussian.moments import reserve_matrix
from pit_ref.learning.score import MAX_CANDIDATES
from pit_ref.sets import NodeSet

RIDGE = 1e-9  # Each column has this share of noise of its own, so that no fit is perfect.


@record
class Linear(NamedTuple):
    """The BIC of a child's regression on its parents.

    Variable v has the columns from `starts[v]` to `starts[v + 1]`: several, if it is categorical.
    """

    products: np.ndarray  # [column, column], of columns of length 1
    starts: np.ndarray
    rows: float
    # Scratch space
    columns: np.ndarray
    matrix: np.ndarray
    lines: np.ndarray

    @classmethod
    def of(cls, products: np.ndarray, rows: int, starts: np.ndarray | None = None) -> "Linear":
        width = len(products)
        room = min(width, (MAX_CANDIDATES + 2) * (1 if starts is None else np.diff(starts).max()))
        starts = np.arange(width + 1) if starts is None else starts
        lines = reserve_matrix(MAX_CANDIDATES + 2, max(width, MAX_CANDIDATES))
        scratch = np.zeros(room, np.int64), reserve_matrix(room, room), lines
        return cls(products, starts, float(rows), *scratch)

    def gain(self, child: int, parents: np.ndarray) -> float:
        k, size = _regress(self, child, parents)
        left = 0.0
        for i in range(k, size):
            left += math.log(self.matrix[i, i])
        if size > k + 1:  # The columns of a category explain part of one another.
            _regress(self, child, parents[:0])
            for i in range(size - k):
                left -= math.log(self.matrix[i, i])
        return -(self.rows * left + math.log(self.rows) * k * (size - k)) / 2


@jitable
def gainful(
    linear: Linear, child: int, parents: np.ndarray, others: np.ndarray, least: float
) -> NodeSet:
    """The places in `others` of those that would gain over `least` as a further parent.

    They are all regressed on the parents at once. Each variable must have one column.
    """
    k, _ = _regress(linear, child, parents)
    matrix, shared, left = linear.matrix, linear.lines, linear.lines[k + 1]
    for i in range(k + 1):
        for j in range(len(others)):
            shared[i, j], left[j] = linear.products[linear.columns[i], others[j]], 1 + RIDGE
    for i in range(k):
        for later in range(i + 1, k + 1):
            slope = matrix[later, i] / matrix[i, i]
            for j in range(len(others)):
                shared[later, j] -= slope * shared[i, j]
        scale = 1 / matrix[i, i]
        for j in range(len(others)):
            left[j] -= scale * shared[i, j] * shared[i, j]
    needed = matrix[k, k] * (1 - math.exp(-(2 * least + math.log(linear.rows)) / linear.rows))
    found = 0
    for j in range(len(others)):
        found |= (shared[k, j] * shared[k, j] > needed * left[j]) << j
    return found


@jitable
def _regress(linear: Linear, child: int, parents: np.ndarray) -> tuple[int, int]:
    """List the columns of the parents, then the child's, and regress each on those before it.

    Returns how many the parents have, and how many there are in all.
    """
    columns, matrix, starts = linear.columns, linear.matrix, linear.starts
    k = size = 0
    for i in range(len(parents) + 1):
        v, k = parents[i] if i < len(parents) else child, size
        for column in range(starts[v], starts[v + 1]):
            columns[size] = column
            for j in range(size):
                matrix[size, j] = linear.products[column, columns[j]]
            matrix[size, size] = 1 + RIDGE
            size += 1
    partial_out(matrix, 0, size, size)
    return k, size


@inlined
def find_ideal_gains(linear: Linear, child: int, parents: np.ndarray, gains: np.ndarray) -> None:
    """For every variable W, (M/2) cos²∠(z*, z_w): the gain from fitting only its coefficient.

    z* is the child's residual, its ideal parent: it would explain all that the parents leave.
    That is Lemma 5.1. By Corollary 5.2 it is a lower bound on the gain from a full refit.
    A category gets the mean over its columns.
    """
    k, size = _regress(linear, child, parents)
    matrix, starts, with_ideal = linear.matrix, linear.starts, linear.lines[0]
    for w in range(len(gains)):
        gains[w] = 0
    for own in range(k, size):
        slopes, unexplained = matrix[own], 1 + RIDGE
        for i in range(k - 1, -1, -1):
            for later in range(i + 1, k):
                slopes[i] -= matrix[later, i] * slopes[later]
            slopes[i] /= matrix[i, i]
        for c in range(starts[-1]):
            with_ideal[c] = linear.products[linear.columns[own], c]
        for i in range(k):
            unexplained -= slopes[i] * linear.products[linear.columns[i], linear.columns[own]]
            for c in range(starts[-1]):
                with_ideal[c] -= slopes[i] * linear.products[linear.columns[i], c]
        scale = linear.rows / 2 / unexplained
        for w in range(len(gains)):
            for c in range(starts[w], starts[w + 1]):
                gains[w] += scale * with_ideal[c] * with_ideal[c] / (starts[w + 1] - starts[w])


class Regression:
    """The search's ideal parents of one child, for claims. `products` are those of all columns.

    >>> products = np.array([[1, 0.6], [0.6, 1]])
    >>> round(float(Regression(products, rows=100, child=0, parents=[]).ideal_gains()[1]))
    18
    """

    def __init__(self, products: np.ndarray, rows: int, child: int, parents: Sequence[int]) -> None:
        lengths = np.sqrt(products.diagonal())
        self._linear = Linear.of(products / np.outer(lengths, lengths), rows)
        self._family = child, np.array(parents, int)

    def ideal_gains(self) -> np.ndarray:
        """For every variable, the gain in log-likelihood from fitting only its coefficient."""
        gains = np.empty(len(self._linear.products))
        find_ideal_gains(self._linear, *self._family, gains)
        return gains
