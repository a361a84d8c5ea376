"""Fisher z on rows that other columns have selected, by the correction of Pearson and Aitken.

Where a value is missing at random, the complete rows still have the right regression on the
columns that drive its gaps. Only the spread of those drivers is wrong, and all rows show the right
one. This needs linear relations, but unlike weights it holds where some rows have no chance of
being complete, as when a value is measured only above a threshold.
"""

import math
from typing import NamedTuple

import numpy as np

from pit_ref.compiling.jit import jitable
from pit_ref.independence.family import Outcome, no_answer
from pit_ref.independence.gaussian.elimination import find_slopes, partial_out
from pit_ref.independence.gaussian.fisher_z import PartialCorrelation, fisher_z
from pit_ref.independence.gaussian.moments import correlate
from pit_ref.sets import NodeSet, members

MOST_DRIVERS = 12  # A `Submatrix` has room for so many beside all the columns.


class Spreads(NamedTuple):
    """Scratch space."""

    covariances: np.ndarray  # [driver, driver], over all the rows that have the drivers
    slopes: np.ndarray  # [column of the question, driver]

    @classmethod
    def for_columns(cls, n: int) -> "Spreads":
        return cls(
            np.zeros((MOST_DRIVERS, MOST_DRIVERS)), np.zeros((n + MOST_DRIVERS, MOST_DRIVERS))
        )


@jitable
def corrected_outcome(
    test: PartialCorrelation, spreads: Spreads, x: int, y: int, given: NodeSet, drivers: NodeSet
) -> Outcome:
    """No answer if too few rows have the drivers as well as the question's columns."""
    (moments, space), (covariances, slopes) = test, spreads
    columns, matrix, scales = space[:3]
    d = 0
    for v in members(drivers):
        columns[d], scales[d], d = v, 1.0, d + 1
    all_rows = correlate(moments, space, d)
    for i in range(d):
        for j in range(i + 1):
            covariances[i, j] = covariances[j, i] = matrix[i, j] / (
                scales[i] * scales[j] * all_rows
            )

    size = d
    for v in members(given):
        columns[size], size = v, size + 1
    columns[size], columns[size + 1], size = x, y, size + 2
    rows = correlate(moments, space, size)
    if rows <= size + 1 or matrix[size - 2, size - 2] == 0 or matrix[size - 1, size - 1] == 0:
        return no_answer(rows)
    partial_out(matrix, 0, d, size)
    for i in range(d, size):
        find_slopes(matrix, d, i, slopes[i])
    widening = 1.0  # Slopes from a narrow range are less sure over a wide one.
    for a in range(d):
        for b in range(d):
            covariance = covariances[a, b] * scales[a] * scales[b] * rows
            widening *= max(covariance, 1.0) if a == b else 1.0
            for i in range(d, size):
                for j in range(d, i + 1):
                    matrix[i, j] += slopes[i, a] * covariance * slopes[j, b]
    x_total, y_total = matrix[size - 2, size - 2], matrix[size - 1, size - 1]
    df = rows - 3 - partial_out(matrix, d, size - 2, size)
    xx, yy = matrix[size - 2, size - 2] / x_total, matrix[size - 1, size - 1] / y_total
    xy = matrix[size - 1, size - 2] / math.sqrt(x_total * y_total)
    return fisher_z(xy, xx, yy, df / widening, rows)
