"""Fisher's z test of a partial correlation, on the columns or on their normal scores."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pit_ref.compiling.jit import inlined, record
from pit_ref.independence.family import Family, Outcome, no_answer
from pit_ref.independence.gaussian.elimination import DETERMINED, NEGLIGIBLE, partial_out
from pit_ref.independence.gaussian.moments import (
    Marginal,
    Moments,
    Submatrix,
    correlate,
    new_submatrix,
    rows_with_gaps,
    sum_moments,
)
from pit_ref.independence.gaussian.scores import normal_scores
from pit_ref.sets import NodeSet, is_empty, members
from pit_ref.tables.table import Table

LARGEST_CORRELATION = 1 - 1e-15


@record
class PartialCorrelation(NamedTuple):
    moments: Moments
    space: Submatrix

    def outcome(self, x: int, y: int, given: NodeSet) -> Outcome:
        moments, space = self
        xx = yy = 1.0  # The variances that the conditions leave
        if is_empty(given) and moments.gaps.shape[1] == 0:  # Most questions of a wide table
            xy, rows, df = moments.products[x, y], moments.n_rows, moments.n_rows - 3
        else:
            k, matrix = 0, space.matrix
            for v in members(given):
                space.columns[k] = v
                k += 1
            space.columns[k], space.columns[k + 1] = x, y
            rows = correlate(moments, space, k + 2)
            if rows <= k + 3 or matrix[k, k] == 0 or matrix[k + 1, k + 1] == 0:
                return no_answer(rows)
            df = rows - 3 - partial_out(matrix, 0, k, k + 2)
            xy, xx, yy = matrix[k + 1, k], matrix[k, k], matrix[k + 1, k + 1]
        return fisher_z(xy, xx, yy, float(df), rows)


@inlined
def fisher_z(xy: float, xx: float, yy: float, df: float, rows: int) -> Outcome:
    """From what the conditions leave of a correlation, and of two variances of 1."""
    r = xy / math.sqrt(xx * yy) if min(xx, yy) > NEGLIGIBLE else 0.0
    z = math.sqrt(df) * math.atanh(max(-LARGEST_CORRELATION, min(r, LARGEST_CORRELATION)))
    return Outcome(z, df, math.erfc(abs(z) * math.sqrt(0.5)), rows, True, xx, yy)


class FisherZ(Family):
    name = "fisher-z"
    kinds = ("continuous",)
    tolerance = DETERMINED
    too_little_data = "under four rows more than conditions, or a column constant in those rows"

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        columns = self.columns = self.transformed(table.columns)
        marginals = [Marginal.of(column) for column in columns]

        def fill(rows: slice, block: np.ndarray) -> None:
            for column, marginal, out in zip(columns, marginals, block, strict=True):
                marginal.centre(column[rows], out)

        self.moments = sum_moments(fill, len(columns), rows_with_gaps(columns))

    @staticmethod
    def transformed(columns: Sequence[np.ndarray]) -> Sequence[np.ndarray]:
        return columns

    def tester(self) -> PartialCorrelation:
        return PartialCorrelation(self.moments, new_submatrix(self.moments))


class Copula(FisherZ):
    """Right whenever some increasing function of each column makes them jointly Gaussian."""

    name = "copula"

    @staticmethod
    def transformed(columns: Sequence[np.ndarray]) -> Sequence[np.ndarray]:
        # A categorical column here is a constant. Single precision is ample for a rank's score.
        return [normal_scores(c).astype(np.float32) if c.dtype.kind == "f" else c for c in columns]
