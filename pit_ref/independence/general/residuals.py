"""A generalised covariance measure (Shah and Peters, 2020): are the residuals of X and Y related?

Both are regressed on flexible terms in the conditions. If they are independent, the products of
their residuals have mean zero, whatever the shape and the spread of the noise.
"""

import math
from typing import NamedTuple

import numpy as np

from pit_ref.compiling.jit import inlined, jitable
from pit_ref.compiling.kernel import Kernel
from pit_ref.independence.gaussian.elimination import partial_out
from pit_ref.independence.general.least_squares import (
    MAX_BINS,
    LeastSquares,
    add_products,
    add_ridge,
    clear,
    explained,
    find_indices,
    find_residuals,
    level_out,
    regress,
    share_left,
)
from pit_ref.independence.general.terms import (
    BLOCK,
    INDICES,
    MAX_TERMS,
    Plan,
    Sample,
    Variables,
    gather,
    multiply,
    plan_terms,
)
from pit_ref.independence.tails import chi_square_tail

INDEPENDENT, CONFIRMED = 0.1, 1e-4  # P-values beyond which a better regression would change nothing

# Given so many conditions, products cannot cover a curve of their sum, such as a logistic one. So
# X's and Y's linear fits become two more conditions.
INDEXED_FROM = 3
# If so many also leave less than this share of each, neither square is fitted well enough to be
# compared with the other.
MOSTLY_EXPLAINED = 0.5
ROWS_PER_BIN, FEWEST_BINS = 12, 6
LINEAR, FIRST, SECOND = range(3)  # The regressions. The linear one only finds the indices.


class CheckRequest(NamedTuple):
    columns: np.ndarray  # The `INDICES`, the conditions, then X and Y
    patterns: np.ndarray  # Those of gaps whose weights apply
    efforts: tuple[float, float]  # Each regression is no richer than so many rows would deserve.
    slack: float  # A correlation. If the first regression moves theirs by more, the second follows.


class CheckResult(NamedTuple):
    """Where the question is too large for its rows, the p-values are NaN."""

    statistic: float  # The χ² behind `p_curved`
    df: float
    p_linear: float  # Of the linear terms of X and Y
    p_curved: float  # Of those and any curves
    x_left: float
    y_left: float
    is_straight: bool  # Curves and products of the conditions moved the correlation within `slack`.
    unevenness: float  # By how many times uneven noise inflates a χ² that assumes even noise


@Kernel
def compare_residuals(
    variables: Variables, space: LeastSquares, question: CheckRequest, degree: int, step: int
) -> CheckResult:
    """On every `step`-th row, with curves of X and Y up to this degree.

    If the curves and products of the first regression mattered and a dependence remains, what they
    missed may matter too. A second regression then has more of them, and bins. A sample gets
    one only if it may still confirm the dependence.
    """
    sample = _list_rows(variables, space.room, question, step)
    columns = asked = question.columns[len(INDICES) :]
    rows, conditions = len(sample.rows), asked[:-2]
    found = CheckResult(math.nan, 0.0, math.nan, math.nan, 1.0, 1.0, False, 1.0)
    for stage in range(LINEAR if len(conditions) >= INDEXED_FROM else FIRST, SECOND + 1):
        effort = min(question.efforts[stage - FIRST], rows) if stage > LINEAR else 0.0
        plan = plan_terms(variables, space.terms, columns, rows, effort, degree)
        ends, count = plan.size - plan.x_start, _product_count(plan)
        too_large = plan.size == 0 or ends > len(space.residuals) or count >= MAX_TERMS
        if too_large or 2 * (plan.size + count) > rows:
            break
        rank = regress(variables, space, columns, plan, sample)
        if stage == LINEAR:
            find_indices(space, plan)
            columns = question.columns
            continue

        find_residuals(variables, space, columns, plan, sample)
        bins = int(min(rows / ROWS_PER_BIN / max(len(conditions), 1), 4 * effort**0.5, MAX_BINS))
        # A heavily weighted row would have a bin almost to itself, and lose its residual.
        if stage == SECOND and bins >= FEWEST_BINS and len(sample.roots) == 0:
            rank += _level_out_all(variables, space, asked, plan, sample.rows, bins)
        slack = question.slack if stage == FIRST and plan.has_pairs else 0.0
        found = _test_products(space, plan, rows, rank, slack, len(conditions))
        curves_matter = degree > 1 and found.p_curved < INDEPENDENT and found.p_linear > CONFIRMED
        is_open = found.p_linear < (INDEPENDENT if step == 1 else CONFIRMED)
        if (found.is_straight or not is_open) and not curves_matter:
            break
    return found


@jitable
def _level_out_all(
    variables: Variables,
    space: LeastSquares,
    columns: np.ndarray,
    plan: Plan,
    rows: np.ndarray,
    bins: int,
) -> int:
    """By bins of each continuous condition, then of X's and Y's fits. Returns the rank added."""
    k, rank, gathered = len(columns) - 2, 0, space.gathered
    for i in range(k + 2):
        if i == k and (k == 1 or rank == 0):  # Bins of the fits would add nothing.
            break
        if variables.levels[columns[i]] == 0:
            gather(variables.values[columns[i]], rows, gathered)
            residuals = space.residuals[0 if i == k else plan.y_start - plan.x_start]
            for row in range(len(rows) if i >= k else 0):
                gathered[row] -= residuals[row]
            rank += level_out(space, bins, plan.size - plan.x_start, len(rows)) - 1
    return rank


@jitable
def _test_products(
    space: LeastSquares, plan: Plan, rows: int, rank: int, slack: float, conditions: int
) -> CheckResult:
    """Regress the constant 1 on the products of X's and Y's residuals.

    If their means are zero, the sum of squares that they explain is χ², whatever their variances.
    """
    fit, matrix, count = space.matrix, space.slopes, _product_count(plan)  # The slopes are done.
    known, x_stop, y_start, y_stop = plan[2:6]
    _multiply_residuals(space, plan, rows, matrix)
    # One more line has what curves and products took from each sum, to be put on the same scale.
    shifts, linear, unevenness = matrix[count + 1], 0, 1.0
    for t in range(count + 2):
        shifts[t] = 0
    for i in range(known, x_stop):
        for j in range(y_start, y_stop):
            shifts[linear] = explained(fit, i, j, plan.curves, known)
            unevenness = max(unevenness, matrix[linear, linear] * rows / (fit[i, i] * fit[j, j]))
            linear += 1

    x_left, y_left = share_left(fit, known, x_stop, known), share_left(fit, y_start, y_stop, known)
    has_squares = x_stop < y_start and y_stop < plan.size
    if has_squares and conditions >= INDEXED_FROM and max(x_left, y_left) < MOSTLY_EXPLAINED:
        squares = plan.size - y_start + 1  # After X's line with all of Y, and X's square with Y
        matrix[squares, squares] = 0

    shrinkage = 1 - rank / rows
    df = partial_out(matrix, 0, linear, count + 2)
    p_linear = chi_square_tail((rows - matrix[count, count]) * shrinkage, float(df))
    is_straight = -shifts[count + 1] < slack**2 * rows
    df += partial_out(matrix, linear, count, count + 1)
    statistic = (rows - matrix[count, count]) * shrinkage
    p_curved = chi_square_tail(statistic, float(df))
    return CheckResult(
        statistic, float(df), p_linear, p_curved, x_left, y_left, is_straight, unevenness
    )


@inlined
def _product_count(plan: Plan) -> int:
    """A linear term is paired with every term of the other end, and the two squares together."""
    x_curves, y_curves = plan.y_start - plan.x_stop, plan.size - plan.y_stop
    every = (plan.y_start - plan.x_start) * (plan.size - plan.y_start)
    return every - max(x_curves * y_curves - 1, 0)


@jitable
def _multiply_residuals(space: LeastSquares, plan: Plan, rows: int, matrix: np.ndarray) -> None:
    """Fill the matrix for the products of X's and Y's residuals, and last the constant 1.

    The products of linear terms come first.
    """
    x_start, x_stop, y_start, y_stop, size = plan[2:7]
    lines, count = space.terms.values, _product_count(plan)
    clear(matrix, count + 1)
    for start in range(0, rows, BLOCK):
        width = min(BLOCK, rows - start)
        linear, other = 0, (x_stop - x_start) * (y_stop - y_start)
        for i in range(x_start, y_start):
            for j in range(y_start, size):
                if i >= x_stop and j >= y_stop and (i, j) != (x_stop, y_stop):
                    continue
                is_linear = i < x_stop and j < y_stop
                xs, ys = space.residuals[i - x_start, start:], space.residuals[j - x_start, start:]
                multiply(xs, ys, lines[linear if is_linear else other], width)
                linear, other = linear + is_linear, other + (not is_linear)
        for row in range(width):
            lines[count, row] = 1
        add_products(lines, count + 1, width, matrix)
    add_ridge(matrix, count)


@jitable
def _list_rows(variables: Variables, room: Sample, question: CheckRequest, step: int) -> Sample:
    """Of every `step`-th row, those that have all the values and a weight."""
    count, weighted = len(range(0, variables.values.shape[1], step)), len(question.patterns) > 0
    rows, roots, keeps_all = room.rows, room.roots, not weighted
    for i in range(count):
        rows[i], roots[i] = i * step, 1
    for v in question.columns[len(INDICES) :]:
        if variables.gappy[v]:
            keeps_all, values = False, variables.values[v]
            for i in range(count):
                roots[i] *= not math.isnan(values[i * step])
    for pattern in question.patterns:
        for i in range(count):
            roots[i] *= variables.roots[pattern, i * step]
    kept = count * keeps_all
    for i in range(kept, count):
        root = roots[i]
        rows[kept], roots[kept] = i * step, root
        kept += root > 0
    return Sample(rows[:kept], roots[: kept * weighted])
