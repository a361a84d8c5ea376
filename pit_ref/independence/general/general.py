"""Prepares a table for the general test."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from pit_ref.independence.categorical.contingency import GSquare
from pit_ref.independence.family import Family, Remote, Tester
from pit_ref.independence.gaussian.design import design_of
from pit_ref.independence.gaussian.fisher_z import PartialCorrelation
from pit_ref.independence.gaussian.mixed import Mixed
from pit_ref.independence.gaussian.moments import new_submatrix
from pit_ref.independence.gaussian.scores import standard_scores
from pit_ref.independence.general.bends import find_bends
from pit_ref.independence.general.checked import Checked, Doubts
from pit_ref.independence.general.features import DOUBTFUL, Scores, jarque_bera, scores_of
from pit_ref.independence.general.gaps import GapModel, find_gap_models
from pit_ref.independence.general.terms import MAX_TERMS, Variables
from pit_ref.sets import node_set
from pit_ref.sets.wide import to_sets
from pit_ref.tables.table import Table
from pit_ref.wording import some

LINKED = 5  # A correlation of so many standard errors is no accident.
TILT = 2  # Gaps induce a correlation of at most so many times the share of them that is explained.
SELECTED_BEND = 0.2  # The most that gaps bend a pair, if drivers explain them and the pair wholly


class General(Family):
    """A question about Gaussian columns alone is Fisher z's, and one about categories is G²'s."""

    name = "general"
    kinds = ("categorical", "continuous")
    tolerance = Mixed.tolerance
    too_little_data = Mixed.too_little_data

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        scores = scores_of(table)
        self.values, self.levels = scores.values, np.array(table.levels)
        self.gap_models = find_gap_models(table, scores.values)
        for model in self.gap_models:
            _spare_if_only_selected(table, scores, model)
        measured = self.levels == 0
        if (measured & ~scores.normal).any():
            self.columns = tuple(
                self.values[v] if measured[v] and not scores.normal[v] else column
                for v, column in enumerate(table.columns)
            )
        self.scored = replace(table, columns=tuple(self.columns))
        self.design = design_of(self.scored, curves=0)
        self.moments = self.design.moments
        r = self.moments.products
        if not measured.all():
            # Each variable's first column, so that Fisher z finds a score by its number
            firsts = self.design.starts[:-1].clip(max=len(r) - 1)  # A constant category has none.
            self.moments = self.moments.of_columns(firsts)
            r = self.moments.products[np.ix_(measured, measured)]
        self.bends = find_bends(table, scores, r)
        for model in self.gap_models:
            self._discount_bends(model)
        for v in np.flatnonzero(self.levels).tolist():  # The check takes categories by their codes.
            self.values[v] = np.where(table.columns[v] < 0, np.float32("nan"), table.columns[v])
        self.is_gaussian = not self.bends.irregular.any() and not self.gap_models
        if (self.levels > 1).any():
            self._choose_defaults()

    def _discount_bends(self, model: GapModel) -> None:
        """Gaps at one end bend a column against its drivers' relatives. That is no dependence."""
        closeness = (self.moments.products[model.drivers] ** 2).max(axis=0)
        closeness[model.drivers] = 0
        limits = SELECTED_BEND * model.explained**2 * closeness
        for v in model.columns:
            induced = self.bends.shares[v] < limits
            self.bends.degrees[v, induced] = self.bends.degrees[induced, v] = 1

    def _choose_defaults(self) -> None:
        """Columns that are related to no other have no say, so adding one changes nothing."""
        owners = np.repeat(range(len(self.levels)), np.diff(self.design.starts))
        strong = np.abs(self.design.moments.products) > LINKED / self.table.n_rows**0.5
        linked = self.bends.degrees.max(axis=1) > 1
        linked[owners[(strong & (owners[:, None] != owners)).any(axis=1)]] = True
        if linked[self.levels > 0].any():
            self.max_sets = GSquare.max_sets
        if not linked[self.levels == 0].any() and np.count_nonzero(self.levels > 1) > 1:
            self.alpha = GSquare.alpha

    def tester(self) -> Tester:
        linear = PartialCorrelation(self.moments, new_submatrix(self.moments))
        if self.is_gaussian:  # The same answers, with less to compile
            return linear
        n = len(self.levels)
        mixed = Remote.of(self._mixed.tester() if (self.levels > 1).any() else linear, n)
        return Checked.of(linear, mixed, *self._shared)

    def notes(self) -> list[str]:
        names = self.table.names
        listed = [
            f"{some(sorted(str(names[v]) for v in model.columns))} "
            f"(by {some([names[v] for v in model.drivers])})"
            for model in self.gap_models
        ]
        note = "Other columns predict where these are missing, so rows were weighted"
        return [f"{note}: {some(sorted(listed))}."] if listed else []

    @cached_property
    def _mixed(self) -> Mixed:
        return Mixed(self.scored, self.design)

    @cached_property
    def _shared(self) -> tuple[Doubts, Variables, np.ndarray]:
        n = len(self.levels)
        drivers, patterns = [0] * n, np.zeros(n, np.int64)
        roots = np.empty((len(self.gap_models), self.table.n_rows), np.float32)
        for i, model in enumerate(self.gap_models):
            roots[i] = np.sqrt(model.weights)
            for v in model.columns:
                drivers[v], patterns[v] = node_set(model.drivers), i
        tilts = np.array([TILT * model.explained for model in self.gap_models], float)
        doubts = Doubts(*self.bends, to_sets(drivers, n), patterns, tilts)
        widths = np.array(list(map(_width, self.values, self.levels)))
        gappy = np.isnan(self.values).any(axis=1)
        variables = Variables(self.values, self.levels, widths, gappy, roots)
        ranks = np.argsort(np.argsort([str(name) for name in self.table.names], kind="stable"))
        return doubts, variables, ranks


def _spare_if_only_selected(table: Table, scores: Scores, model: GapModel) -> None:
    """Gaps at one end skew a normal column, and its normal scores would bend its straight lines.

    It goes back to its standard scores if it is normal about a line in the drivers of its gaps.
    """
    for v in model.columns:
        if table.levels[v] or scores.normal[v]:
            continue
        lines = np.vstack([standard_scores([table.columns[v]]), scores.values[model.drivers]])
        complete = lines[:, ~np.isnan(lines).any(axis=0)]
        if complete.shape[1] <= len(lines):
            continue
        column, *drivers = complete - complete.mean(axis=1, keepdims=True)
        residuals = column - np.linalg.lstsq(np.transpose(drivers), column)[0] @ drivers
        if jarque_bera(standard_scores([residuals])).sum() < DOUBTFUL:
            scores.values[v], scores.normal[v] = lines[0], True


def _width(values: np.ndarray, levels: int) -> int:
    if levels:
        return levels - 1
    if len(np.unique(values[:100])) > 50:  # More than any degree, without sorting every row
        return MAX_TERMS
    return max(len(np.unique(values[~np.isnan(values)])) - 1, 1)
