"""Answers from a table of data, by a statistical test."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from inspect import signature
from numbers import Real
from typing import Any

import numpy as np

from pit_ref.errors import InputError, require_choice
from pit_ref.independence.categorical.contingency import ChiSquare, GSquare
from pit_ref.independence.collinear import (
    find_bands,
    find_indicator_groups,
    find_sums,
    named_groups,
    with_categories,
)
from pit_ref.independence.determined import Determination
from pit_ref.independence.family import Family, Outcome, Remote, Tester, one_outcome
from pit_ref.independence.gaussian.fisher_z import Copula, FisherZ
from pit_ref.independence.gaussian.mixed import Mixed
from pit_ref.independence.general.gaps import find_gap_models
from pit_ref.independence.general.general import General
from pit_ref.independence.ordering import read_order
from pit_ref.independence.redundancy import CONSTANT, find_originals
from pit_ref.independence.screened import (
    ASKED,
    FEWEST_ROWS,
    MOST_ROWS,
    TOO_LITTLE_DATA,
    UNANSWERED,
    Screened,
    one_p_value,
)
from pit_ref.independence.source import Source
from pit_ref.sets import NodeSet, members
from pit_ref.sets.wide import empty_sets, from_sets, to_sets
from pit_ref.tables.assembly import as_table
from pit_ref.tables.sampling import rows_of
from pit_ref.wording import counted, some

FAMILIES = {family.name: family for family in (ChiSquare, GSquare, FisherZ, Copula, Mixed, General)}
TESTS = ("auto", *FAMILIES)

# Under "auto", conditions that leave a smaller share of a column's variation nearly determine it.
NEARLY_DETERMINED = 0.15

MIN_ROWS = 5
MOST_GROUPS = 5  # Collinear ones that get a note each


class DataTest(Source):
    """A test of independence on a pandas or Polars frame, or a 2-D array.

    test: one of `TESTS`. "auto" is the general test, or the classical one to which that comes
        down on this table. `.test` names its choice.
    alpha: a p-value above it means independent. Each test has a default.
    table_options: `categorical`, `continuous`, `columns` and `drop`, as for `as_table`.
    """

    statistical = True
    family: Family

    def __init__(
        self, data: Any, test: str = "auto", alpha: float | None = None, **table_options: Any
    ) -> None:
        require_choice("test", test, TESTS)
        if alpha is not None and not (isinstance(alpha, Real) and 0 < float(alpha) < 1):
            raise InputError(f"alpha must be a number between 0 and 1, exclusive, not {alpha!r}")
        for option in table_options:
            require_choice(
                "option", option, ["test", "alpha", *[*signature(as_table).parameters][1:]]
            )
        self.table = table = as_table(data, **table_options).compact()
        if table.n_rows < MIN_ROWS:
            raise InputError(f"too few rows: a test needs {MIN_ROWS}, and there are {table.n_rows}")
        self.nodes, self.unused = tuple(table.names), table.unused

        self.originals = find_originals(table.names, table.columns, table.levels)
        self.indicator_groups: list[list[int]] = []
        self.sources = [0] * len(self.nodes)
        distinct = np.flatnonzero(self.originals == range(len(self.nodes))).tolist()
        if test == "auto":
            self._choose(distinct)
        else:
            self._require_kinds(FAMILIES[test])
            self.family = FAMILIES[test](table)
            self.test, self.tolerance = test, self.family.tolerance
            if self.tolerance:
                tested = replace(table, columns=tuple(self.family.columns))
                self.sources = find_sums(tested, distinct, self.tolerance)
        if self.family.columns is not self.family.table.columns:  # Ranks may show more copies.
            self._find_more_copies()
        self.alpha = self.family.alpha if alpha is None else float(alpha)
        self.max_sets, self.always_answers = self.family.max_sets, self.family.always_answers

    def on_rows(self, rows: np.ndarray) -> "DataTest":
        """This test on some of the rows, with the types, test and alpha that all of them gave."""
        part, table = copy(self), rows_of(self.family.table, rows)
        for cached in ("_own", "_insistent"):
            vars(part).pop(cached, None)
        part.table, part.family = table, FAMILIES[self.test](table)
        part._find_more_copies()
        return part

    def _find_more_copies(self) -> None:
        """And constants, among the columns as the family tests them."""
        again = find_originals(self.nodes, self.family.columns, self.family.table.levels)
        self.originals = np.where(self.originals == CONSTANT, CONSTANT, again[self.originals])

    def _choose(self, distinct: list[int]) -> None:
        """The test "auto", which also reads 0/1 columns, scales and sums for what they are."""
        self.indicator_groups = find_indicator_groups(self.table, distinct)
        for group in self.indicator_groups:
            self.originals[np.isin(self.originals, group)] = group[0]
        table = with_categories(self.table, self.indicator_groups)
        table = read_order(table, self.table.declared)
        distinct = [v for v in distinct if self.originals[v] == v]
        if all(table.levels[v] for v in distinct) and not find_gap_models(table):
            self.family = GSquare(table)
            self.test = GSquare.name
        else:
            self.family = general = General(table)
            self.test = FisherZ.name if general.is_gaussian else General.name
        found = zip(find_sums(table, distinct), find_bands(table, distinct), strict=True)
        self.sources = [terms or measurement for terms, measurement in found]
        self.tolerance = NEARLY_DETERMINED

    def _require_kinds(self, family: type[Family]) -> None:
        for name, levels, original in zip(
            self.nodes, self.table.levels, self.originals, strict=True
        ):
            kind = "categorical" if levels else "continuous"
            if original != CONSTANT and kind not in family.kinds:
                raise InputError(
                    f"the test {family.name} needs {family.kinds[0]} columns, but {name!r} is "
                    f"{kind}: use the test auto, or declare the column {family.kinds[0]}"
                )

    def outcome(self, x: Hashable, y: Hashable, given: Iterable[Hashable] = ()) -> Outcome:
        """The statistic, degrees of freedom, p-value and rows of one test, by column names."""
        a, b, others = self.question(x, y, given)
        for v in (a, b, *members(others)):
            if self.originals[v] == CONSTANT:
                raise InputError(f"{self.nodes[v]!r} is constant, so it cannot be tested")
        return one_outcome(self._insistent, a, b, to_sets([others], len(self.nodes)))

    def p_value(self, x: int, y: int, given: NodeSet) -> float:
        return one_p_value(self._own, x, y, to_sets([given], len(self.nodes)))

    def declines(self, x: int, y: int, candidates: NodeSet, m: int) -> bool:
        return self.family.declines(x, y, candidates, m)

    def compiled_test(self) -> Screened:
        return self.screened(self.family.tester())

    def screened(self, tester: Tester) -> Screened:
        n = len(self.nodes)
        known = Determination(
            self.tolerance, self.alpha, to_sets(self.sources, n), empty_sets(n, n)
        )
        return Screened.around(tester, self.originals, known)

    def describe(self, tests: Sequence[Any]) -> tuple[dict[str, Any], list[str]]:
        if not tests:  # The interpreted loop asked `p_value`. The next run counts afresh.
            tests = [self._own]
            del self._own
        tally = np.array([test.tally for test in tests])
        totals, n_rows = tally.sum(axis=0).tolist(), self.table.n_rows
        rows = [int(tally[:, FEWEST_ROWS].min()), int(tally[:, MOST_ROWS].max())]
        named = list(zip(self.nodes, self.originals.tolist(), strict=True))
        spelled = {v for group in self.indicator_groups for v in group}
        types = list(zip(self.nodes, self.table.levels, self.family.table.levels, strict=True))
        ties = list(self.sources)
        for test in tests:
            ties = [a | b for a, b in zip(ties, from_sets(test.determination.found), strict=True)]
        settings = {
            "test": self.test,
            "alpha": self.alpha,
            "rows": n_rows,
            "rows_used": rows if totals[ASKED] > totals[UNANSWERED] else [n_rows, n_rows],
            "too_little_data": totals[TOO_LITTLE_DATA],
            "unanswered": totals[UNANSWERED],
            "constant": [name for name, v in named if v == CONSTANT],
            "copies": [
                (name, self.nodes[v])
                for i, (name, v) in enumerate(named)
                if v not in (CONSTANT, i) and i not in spelled
            ],
            "indicators": [[self.nodes[v] for v in group] for group in self.indicator_groups],
            "collinear": named_groups(self.nodes, ties),
            "ordered": [name for name, old, new in types if old and not new],
            "codes": [name for name, old, new in types if new and not old],
        }
        notes = _notes(settings, totals[ASKED], self.family.too_little_data)
        return settings, [*self.table.notes, *notes, *self.family.notes()]

    @cached_property
    def _insistent(self) -> Tester:
        return Remote.of(self.family.insistent_tester(), len(self.nodes))

    @cached_property
    def _own(self) -> Screened:
        return self.compiled_test()


def redundancy_notes(settings: dict[str, Any]) -> Iterator[str]:
    if settings["constant"]:
        yield f"Constant, so left without edges: {some(settings['constant'])}."
    if settings["copies"]:
        copies = some([f"{name} is a copy of {original}" for name, original in settings["copies"]])
        yield f"{copies}. A copy is joined only to its original, whose edges may belong to either."


def _notes(settings: dict[str, Any], asked: int, rule: str) -> Iterator[str]:
    yield from redundancy_notes(settings)
    for group in settings["indicators"]:
        yield (
            f"Collinear: {some(group)}. They spell out one category, which was tested whole. "
            f"{group[0]} has its edges, and the others are joined only to {group[0]}."
        )
    for group in settings["collinear"][:MOST_GROUPS]:
        yield (
            f"Collinear: {some(group)}. Some of these nearly determine another. Where the data "
            "cannot tell whose an edge is, each keeps it, so some of their edges may be false."
        )
    if (more := len(settings["collinear"]) - MOST_GROUPS) > 0:
        yield f"So are {counted(more, 'more group')}, which the setting `collinear` lists."
    if ordered := some(settings["ordered"]):
        yield f"Tested as ordered, since other columns follow them smoothly: {ordered}."
    if codes := some(settings["codes"]):
        yield f"Tested as categories, since other columns do not follow their order: {codes}."
    fewest, most = settings["rows_used"]
    if fewest < settings["rows"]:
        used = f"{fewest:,}" if fewest == most else f"{fewest:,} to {most:,}"
        yield (
            "Values are missing, so each test used the rows complete for its own variables: "
            f"{used} of {settings['rows']:,}."
        )
    if too_little := settings["too_little_data"]:
        note = f"{too_little:,} of {asked:,} tests had too little data ({rule})."
        if unanswered := settings["unanswered"]:
            note += f" {unanswered:,} of them gave no answer, and removed no edge."
        if doubtful := too_little - unanswered:
            note += f" {doubtful:,} of them had little power, and may have missed a dependence."
        yield note
