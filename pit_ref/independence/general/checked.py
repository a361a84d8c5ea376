"""One question of the general test: the fast answer, and when it is checked.

The fast test is linear in the columns' scores, and reads only their matrix of products. Curves,
interactions and uneven noise can make it find a dependence that is not there, and so can values
missing at random. The check makes no such assumption, but reads the rows.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from pit_ref.compiling.jit import inlined, jitable, record
from pit_ref.independence.family import Outcome
from pit_ref.independence.gaussian.fisher_z import PartialCorrelation
from pit_ref.independence.general.least_squares import LeastSquares, new_least_squares
from pit_ref.independence.general.residuals import (
    CONFIRMED,
    INDEPENDENT,
    CheckRequest,
    compare_residuals,
)
from pit_ref.independence.general.terms import INDICES, WAVE_DEGREE, Variables
from pit_ref.independence.general.truncation import MOST_DRIVERS, Spreads, corrected_outcome
from pit_ref.independence.tails import chi_square_tail
from pit_ref.sets import Graph, NodeSet, is_empty, members, minus, no_nodes, plus, size

DEPENDENT = 1e-5  # A fast p-value below it stands, if the dependence is too strong to be made up.

# An artefact is about the product of what the fast test misses of X and of Y. Bends show only pairs
# of columns, and so only a fraction of a weak interaction: hence the margins.
BEND_MARGIN, INTERACTION_MARGIN, MOST_HIDDEN = 6.0, 14.0, 0.1
UNSEEN_BEND = 1.5  # As a χ²
FEW_VALUES, BOUNDED_BEND = 50, 0.08

# A strong dependence is confirmed on a sample of the rows, in which it should have about this χ².
SAMPLE_CHI_SQUARE, FEWEST_SAMPLED = 45.0, 400

# It is confirmed too if curves and products move the correlation by under this share of it. That
# shows on fewer rows: one of z standard errors is first tried on every (STEP_PER_ERROR z)-th.
SLACK, STEP_PER_ERROR = 1 / 8, 0.7

# An artefact of so few standard errors needs no check. One of z gets the terms of z² rows.
HARMLESS, LEAST_EFFORT = 0.4, 230.0

LINEAR_SHARE = 0.8  # Of α, where curves are tested too


class Doubts(NamedTuple):
    """Where the fast test may mislead."""

    irregular: np.ndarray  # [column]: it is not jointly Gaussian with the others.
    bends: np.ndarray  # [a, b]: the share of variance that is not Gaussian, less chance's share
    degrees: np.ndarray  # [a, b]: of the polynomials by which they are related; 1 for a line
    drivers: Graph  # [column]: the columns that predict where its values are missing
    patterns: np.ndarray  # [column]: its pattern of gaps, which columns missing together share
    tilts: np.ndarray  # [pattern]: the largest correlation that its gaps might induce


@record
class Checked(NamedTuple):
    partial_correlation: PartialCorrelation
    likelihood_ratio: Any  # For questions with a categorical column, if the table has one
    doubts: Doubts
    variables: Variables
    ranks: np.ndarray  # An order of the columns that does not depend on the table's
    # Scratch space
    columns: np.ndarray
    patterns: np.ndarray
    spreads: Spreads
    regression: LeastSquares
    compare: Any  # `compare_residuals`, compiled apart

    @classmethod
    def of(
        cls, linear: Any, mixed: Any, doubts: Doubts, variables: Variables, ranks: np.ndarray
    ) -> "Checked":
        columns, patterns = np.zeros((2, len(ranks) + 16), np.int64)
        columns[: len(INDICES)] = INDICES
        regression = new_least_squares(variables)
        arguments = variables, regression, CheckRequest(columns, patterns, (0.0, 0.0), 0.0), 1, 1
        compare = compare_residuals.callback_for(*arguments)
        scratch = columns, patterns, Spreads.for_columns(len(ranks)), regression
        return cls(linear, mixed, doubts, variables, ranks, *scratch, compare)

    def outcome(self, x: int, y: int, given: NodeSet) -> Outcome:
        doubts, levels = self.doubts, self.variables.levels
        categorical = int(levels[x] > 0) + int(levels[y] > 0)
        irregular = doubts.irregular[x] or doubts.irregular[y]
        x_bend = y_bend = 0.0
        wavy = False
        for v in members(given):
            categorical += levels[v] > 0
            irregular |= doubts.irregular[v]
            x_bend, y_bend = x_bend + doubts.bends[x, v], y_bend + doubts.bends[y, v]
            wavy |= max(doubts.degrees[x, v], doubts.degrees[y, v]) == WAVE_DEGREE
        # The artefact is the largest partial correlation that the fast test might make up.
        n_patterns, drivers, artefact = _list_patterns(doubts, x, y, given, self.patterns)
        if categorical:
            fast = self.likelihood_ratio.outcome(x, y, given)
        else:
            fast = self.partial_correlation.outcome(x, y, given)
        if n_patterns and not categorical and size(drivers) <= MOST_DRIVERS:
            better = corrected_outcome(self.partial_correlation, self.spreads, x, y, given, drivers)
            fast = fast if math.isnan(better.p) else better
        excess = fast.statistic - fast.df if categorical else fast.statistic**2
        degree = np.int64(doubts.degrees[x, y])
        curved = degree > 1
        if math.isnan(fast.p) or (fast.p > INDEPENDENT and not curved):
            return fast

        # Counting assumes nothing, and without conditions there is no regression to get wrong.
        if irregular and categorical < size(given) + 2 and not is_empty(given):
            x_bend = max(x_bend, _least_bend(self.variables, x, fast.x_left, fast.rows))
            y_bend = max(y_bend, _least_bend(self.variables, y, fast.y_left, fast.rows))
            bend = math.sqrt(x_bend * y_bend)
            hidden = min(INTERACTION_MARGIN * bend, MOST_HIDDEN) if size(given) > 1 else 0.0
            artefact += BEND_MARGIN * bend + hidden
        made_up = artefact**2 * fast.rows / (fast.x_left * fast.y_left)  # As a χ²
        if (fast.p < DEPENDENT and excess > made_up) or not (curved or made_up > HARMLESS**2):
            return fast

        k = len(INDICES) + _list_columns(self.ranks, x, y, given, self.columns[len(INDICES) :])
        effort = max(excess, LEAST_EFFORT)
        efforts = effort, math.inf if curved else max(made_up, 4 * effort)
        slack = 0.0 if wavy else SLACK * math.sqrt(max(excess, 0.0) / fast.rows)
        question = CheckRequest(self.columns[:k], self.patterns[:n_patterns], efforts, slack)
        return _check(self, x, question, degree, fast, excess)


@inlined
def _least_bend(variables: Variables, v: int, left: float, rows: int) -> float:
    """Few rows can hide a bend. So can many conditions, each with a little of it.

    A column of few values is sure to have one, if much of it is explained: it cannot follow a line.
    """
    bounded = BOUNDED_BEND * (1 - left) ** 2 if variables.widths[v] < FEW_VALUES else 0.0
    return max(UNSEEN_BEND / rows, bounded)


@inlined
def _check(
    test: Checked, x: int, question: CheckRequest, degree: Any, fast: Outcome, excess: float
) -> Outcome:
    """`excess` is the fast test's χ², less what chance would give."""
    columns, weighted = question.columns, len(question.patterns) > 0
    levels = test.variables.levels
    freedom = max(levels[columns[-2]] - 1, 1) * max(levels[columns[-1]] - 1, 1)
    sparsest = excess / (SAMPLE_CHI_SQUARE + 3 * freedom)
    if fast.p < DEPENDENT and not weighted:
        sparsest = max(sparsest, STEP_PER_ERROR * math.sqrt(excess))
    step = max(1, int(min(sparsest, fast.rows / FEWEST_SAMPLED)))
    while True:
        curves = degree if step == 1 else 1  # A sample confirms only the linear terms.
        found = test.compare(test.variables, test.regression, question, curves, step)
        if step == 1:
            break
        p_if_straight = chi_square_tail((excess + freedom) / found.unevenness, float(freedom))
        fast_is_sound = found.is_straight and not weighted and p_if_straight < CONFIRMED
        if found.p_linear < CONFIRMED or fast_is_sound:
            return fast
        step = max(1, step // 4)

    if math.isnan(found.p_linear):
        return fast
    p = max(fast.p, found.p_linear)  # A dependence needs both tests, so either's level holds.
    if degree > 1:
        p = min(p / LINEAR_SHARE, found.p_curved / (1 - LINEAR_SHARE), 1.0)
    left = (found.x_left, found.y_left) if columns[-2] == x else (found.y_left, found.x_left)
    statistic, df = (fast.statistic, fast.df) if p == fast.p else (found.statistic, found.df)
    return Outcome(statistic, df, p, fast.rows, fast.enough, left[0], left[1])


@inlined
def _list_patterns(
    doubts: Doubts, x: int, y: int, given: NodeSet, patterns: np.ndarray
) -> tuple[int, NodeSet, float]:
    """The patterns of gaps that could relate X and Y in the complete rows.

    Gaps that follow the conditions and just one of the two cannot. Returns the number of patterns,
    their drivers and their total tilt.
    """
    count, drivers, tilt = 0, no_nodes(doubts.drivers), 0.0
    if len(doubts.tilts) == 0:
        return count, drivers, tilt
    for v in members(plus(plus(given, x), y)):
        beyond, pattern = doubts.drivers[v] & ~given, doubts.patterns[v]
        needed = not is_empty(minus(beyond, x)) and not is_empty(minus(beyond, y))
        for i in range(count):
            needed &= patterns[i] != pattern
        if needed:
            patterns[count] = pattern
            count, drivers, tilt = (
                count + 1,
                drivers | doubts.drivers[v],
                tilt + doubts.tilts[pattern],
            )
    return count, drivers, tilt


@jitable
def _list_columns(ranks: np.ndarray, x: int, y: int, given: NodeSet, columns: np.ndarray) -> int:
    """The conditions, then X and Y, in an order that gives every table the same rounding."""
    k = 0
    for v in members(given):
        place = k
        while place > 0 and ranks[columns[place - 1]] > ranks[v]:
            columns[place] = columns[place - 1]
            place -= 1
        columns[place] = v
        k += 1
    columns[k], columns[k + 1] = (x, y) if ranks[x] < ranks[y] else (y, x)
    return k + 2
