"""A likelihood-ratio test for categorical and continuous columns together.

Categories become indicators, and the test asks whether X improves the multivariate regression of
Y on the conditions: Wilks' Λ, with Bartlett's factor. Categories alone go to G², which is the
likelihood ratio that also sees their interactions, or in a sparse table to chi-square.
"""

import math
from typing import NamedTuple

import numpy as np

from pit_ref.compiling.jit import inlined, jitable, record
from pit_ref.independence.categorical.contingency import Contingency, GSquare
from pit_ref.independence.family import Family, Outcome, no_answer
from pit_ref.independence.gaussian.design import CURVES, Design, design_of
from pit_ref.independence.gaussian.elimination import DETERMINED, NEGLIGIBLE, partial_out
from pit_ref.independence.gaussian.moments import (
    Submatrix,
    correlate,
    new_submatrix,
    reserve_matrix,
)
from pit_ref.independence.tails import chi_square_tail
from pit_ref.sets import NodeSet, members
from pit_ref.tables.table import Table


class Wilks(NamedTuple):
    design: Design
    space: Submatrix
    without_x: np.ndarray  # Room for the residuals of Y on the conditions alone


@record
class LikelihoodRatio(NamedTuple):
    wilks: Wilks
    counter: Contingency

    def outcome(self, x: int, y: int, given: NodeSet) -> Outcome:
        design, columns = self.wilks.design, self.wilks.space.columns
        # If X or Y is linear in the conditions, their residuals are uncorrelated. Two
        # probabilities are both curved, so only then do the conditions need their curves.
        curved = only_categories = design.levels[x] > 0 and design.levels[y] > 0
        x_start = 0
        for v in members(given):
            only_categories &= design.levels[v] > 0
            x_start = _append(design, v, curved, columns, x_start)
        if only_categories:
            return self.counter.outcome(x, y, given)
        y_start = _append(design, x, False, columns, x_start)
        size = _append(design, y, False, columns, y_start)
        return _compare_fits(self.wilks, x_start, y_start, size)


@inlined
def _append(design: Design, v: int, curved: bool, columns: np.ndarray, size: int) -> int:
    start = design.starts[v]
    width = design.starts[v + 1] - start if curved or design.levels[v] else 1
    for i in range(width):
        columns[size + i] = start + i
    return size + width


@jitable
def _compare_fits(wilks: Wilks, x_start: int, y_start: int, size: int) -> Outcome:
    """The submatrix lists the columns of the conditions, then of X, then of Y."""
    design, space, without_x = wilks
    matrix, y_width = space.matrix, size - y_start
    rows = correlate(design.moments, space, size)
    varies = min(_most_left(matrix, x_start, y_start), _most_left(matrix, y_start, size)) > 0
    if rows <= size + 1 or not varies:
        return no_answer(rows)

    conditions = partial_out(matrix, 0, x_start, size)
    x_left, y_left = _most_left(matrix, x_start, y_start), _most_left(matrix, y_start, size)

    for i in range(y_width):
        for j in range(i + 1):
            without_x[i, j] = matrix[y_start + i, y_start + j]
    y_rank = partial_out(without_x, 0, y_width, y_width)
    x_rank = partial_out(matrix, x_start, y_start, size)
    partial_out(matrix, y_start, size, size)
    log_lambda = 0.0
    for i in range(y_width):
        if without_x[i, i] > NEGLIGIBLE:
            left = max(matrix[y_start + i, y_start + i], NEGLIGIBLE**2)
            log_lambda += math.log(left / without_x[i, i])
    statistic = -(rows - 1 - conditions - (x_rank + y_rank + 1) / 2) * log_lambda
    df = float(x_rank * y_rank)
    return Outcome(statistic, df, chi_square_tail(statistic, df), rows, True, x_left, y_left)


@jitable
def _most_left(matrix: np.ndarray, start: int, stop: int) -> float:
    """The largest share of variance that one of these columns still has."""
    most = 0.0
    for i in range(start, stop):
        most = max(most, matrix[i, i])
    return most


class Mixed(Family):
    name = "mixed"
    tolerance = DETERMINED
    kinds = ("categorical", "continuous")
    max_sets = GSquare.max_sets
    too_little_data = "too few rows for the coefficients or cells, or a column constant in them"

    def __init__(self, table: Table, design: Design | None = None) -> None:
        super().__init__(table)
        self.design = design or design_of(table, CURVES)
        self.counts = GSquare(table)

    def tester(self) -> LikelihoodRatio:
        widest = max(self.table.levels) + 16
        scratch = new_submatrix(self.design.moments), reserve_matrix(widest, widest)
        wilks = Wilks(self.design, *scratch)
        return LikelihoodRatio(wilks, self.counts.tester())

    def insistent_tester(self) -> LikelihoodRatio:
        return self.tester()._replace(counter=self.counts.insistent_tester())
