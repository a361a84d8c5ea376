"""A generalised covariance measure (Shah and Peters, 2020): are the residuals of X and Y related?

Both are regressed on flexible terms in the conditions. If they are independent, the products of
their residuals have mean zero, whatever the shape and the spread of the noise.
"""

import math
from typing import NamedTuple

import numpy as np

from pit_ref.compiling.jit import inlined, jitable
from pit_ref.compiling.kernel import Kernel
from pit_ref.independence.gaussian.moments import partial_out
from pit_ref.independence.general.least_squares import (
    MAX_BINS,
    LeastSquares,
    add_products,
    add_ridge,
    clear,
    find_index,
    level_out,
    regress,
)
from pit_ref.independence.general.terms import (
    BLOCK,
    INDICES,
    MAX_TERMS,
    Plan,
    Variables,
    plan_terms,
)
from pit_ref.independence.tails import chi_square_tail

# Given so many conditions, products cannot cover a curve of their sum, such as a logistic one. So
# X's and Y's linear fits become two more conditions.
INDEXED_FROM = 3
ROWS_PER_BIN, FEWEST_BINS = 12, 6


class CheckRequest(NamedTuple):
    columns: np.ndarray  # The `INDICES`, the conditions, then X and Y
    patterns: np.ndarray  # Those of gaps whose weights apply
    degree: int | np.int64  # Of the curves of X and Y that are tested: 1 for none
    effort: float  # The regression is no richer than this many rows would deserve.


class CheckResult(NamedTuple):
    """Where the question is too large for its rows, the p-values are NaN."""

    statistic: float  # The χ² behind `p_curved`
    df: float
    p_linear: float  # Of the linear terms of X and Y
    p_curved: float  # Of those and any curves
    x_left: float
    y_left: float


@Kernel
def compare_residuals(
    variables: Variables, space: LeastSquares, question: CheckRequest, step: int
) -> CheckResult:
    """On every `step`-th row."""
    rows = _list_rows(variables, space, question, step)
    columns, effort = question.columns[len(INDICES) :], min(question.effort, rows)
    conditions = columns[:-2]
    needs_indices = len(conditions) >= INDEXED_FROM
    while True:
        richness = 0.0 if needs_indices else effort
        plan = plan_terms(variables, space.terms, columns, rows, richness, question.degree)
        ends = plan.size - plan.x_start
        count = _product_count(plan)
        too_large = plan.size == 0 or ends > len(space.residuals) or count >= MAX_TERMS
        if too_large or 2 * (plan.size + count) > rows:
            return CheckResult(math.nan, 0.0, math.nan, math.nan, 1.0, 1.0)
        rank, x_left, y_left = regress(variables, space, columns, plan, rows)
        if not needs_indices:
            break
        for end, line in ((-2, 0), (-1, plan.y_start - plan.x_start)):
            residuals = space.residuals[line, :rows]
            find_index(variables, space, columns[end], residuals, space.terms.indices[end])
        columns, needs_indices = question.columns, False

    bins = int(min(rows / ROWS_PER_BIN / max(len(conditions), 1), 4 * effort**0.5, MAX_BINS))
    for v in conditions:
        # A heavily weighted row would have a bin almost to itself, and lose its residual.
        if variables.levels[v] == 0 and bins >= FEWEST_BINS and len(question.patterns) == 0:
            rank += level_out(space, variables.values[v], bins, ends, rows) - 1

    # Regress the constant 1 on the products. If their means are zero, the sum of squares that they
    # explain is χ², whatever their variances.
    matrix, shrinkage = space.matrix, 1 - rank / rows
    linear = _multiply_residuals(space, plan, rows)
    df = partial_out(matrix, 0, linear, count + 1)
    p_linear = chi_square_tail((rows - matrix[count, count]) * shrinkage, float(df))
    df += partial_out(matrix, linear, count, count + 1)
    statistic = (rows - matrix[count, count]) * shrinkage
    p_curved = chi_square_tail(statistic, float(df))
    return CheckResult(statistic, float(df), p_linear, p_curved, x_left, y_left)


@inlined
def _product_count(plan: Plan) -> int:
    """A linear term is paired with every term of the other end, and the two squares together."""
    x_curves, y_curves = plan.y_start - plan.x_stop, plan.size - plan.y_stop
    every = (plan.y_start - plan.x_start) * (plan.size - plan.y_start)
    return every - max(x_curves * y_curves - 1, 0)


@jitable
def _multiply_residuals(space: LeastSquares, plan: Plan, rows: int) -> int:
    """Fill the matrix for the products of X's and Y's residuals, and last the constant 1.

    The products of linear terms come first. Returns how many those are.
    """
    x_start, x_stop, y_start, y_stop, size = plan
    lines, count = space.terms.values, _product_count(plan)
    clear(space.matrix, count + 1)
    for start in range(0, rows, BLOCK):
        width = min(BLOCK, rows - start)
        linear, other = 0, (x_stop - x_start) * (y_stop - y_start)
        for i in range(x_start, y_start):
            for j in range(y_start, size):
                if i >= x_stop and j >= y_stop and (i, j) != (x_stop, y_stop):
                    continue
                is_linear = i < x_stop and j < y_stop
                product = lines[linear if is_linear else other]
                xs, ys = space.residuals[i - x_start, start:], space.residuals[j - x_start, start:]
                for row in range(width):
                    product[row] = xs[row] * ys[row]
                linear, other = linear + is_linear, other + (not is_linear)
        for row in range(width):
            lines[count, row] = 1
        add_products(lines, count + 1, width, space.matrix)
    add_ridge(space.matrix, count)
    return (x_stop - x_start) * (y_stop - y_start)


@jitable
def _list_rows(variables: Variables, space: LeastSquares, question: CheckRequest, step: int) -> int:
    """Of every `step`-th row, those that have all the values and a weight. Returns how many."""
    count = len(range(0, variables.values.shape[1], step))
    for i in range(count):
        space.rows[i], space.roots[i] = i * step, 1
    keeps_all = len(question.patterns) == 0
    for v in question.columns[len(INDICES) :]:
        if variables.gappy[v]:
            keeps_all = False
            for i in range(count):
                space.roots[i] *= not math.isnan(variables.values[v, i * step])
    if keeps_all:
        return count
    for pattern in question.patterns:
        for i in range(count):
            space.roots[i] *= variables.roots[pattern, i * step]
    kept = 0
    for i in range(count):
        root = space.roots[i]
        space.rows[kept], space.roots[kept] = i * step, root
        kept += root > 0
    return kept
