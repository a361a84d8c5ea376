"""Answers from a table of data, by a statistical test."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from importlib import import_module
from inspect import signature
from numbers import Real
from typing import Any

import numpy as np

from pit_ref.errors import InputError, require_choice
from pit_ref.independence.family import Family, Outcome, Tester
from pit_ref.independence.gaussian.choice import continuous_test
from pit_ref.independence.redundancy import CONSTANT, find_originals
from pit_ref.independence.screened import (
    ASKED,
    FEWEST_ROWS,
    MOST_ROWS,
    TOO_LITTLE_DATA,
    UNANSWERED,
    Screened,
    one_outcome,
    one_p_value,
)
from pit_ref.independence.source import Source
from pit_ref.sets import NodeSet, members
from pit_ref.sets.wide import to_sets
from pit_ref.tables.assembly import as_table
from pit_ref.wording import some

# Each test's `Family`, as a module of this package and a class, imported only when it is used.
FAMILIES = {
    "chi-square": ("categorical.counter", "ChiSquare"),
    "g-square": ("categorical.counter", "GSquare"),
    "fisher-z": ("gaussian.fisher_z", "FisherZ"),
    "copula": ("gaussian.fisher_z", "Copula"),
    "mixed": ("gaussian.mixed", "Mixed"),
}
TESTS = ("auto", *FAMILIES)

# What "auto" means, by the kinds of column.
AUTOMATIC = {
    ("categorical",): "g-square",
    ("continuous",): "fisher-z",
    ("categorical", "continuous"): "mixed",
}

MIN_ROWS = 5


class DataTest(Source):
    """A test of independence on a pandas or Polars frame, or a 2-D array.

    test: one of `TESTS`. "auto" chooses by the kinds of column, and `.test` names its choice.
    alpha: a p-value above it means independent. Each test has a default.
    table_options: `categorical`, `continuous`, `columns` and `drop`, as for `as_table`.
    """

    statistical = True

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
        self.table = table = as_table(data, **table_options)
        if table.n_rows < MIN_ROWS:
            raise InputError(f"too few rows: a test needs {MIN_ROWS}, and there are {table.n_rows}")
        self.nodes = tuple(table.names)

        self.originals = find_originals(table.names, table.columns, table.levels)
        kinds = {
            name: "categorical" if levels else "continuous"
            for name, levels, original in zip(self.nodes, table.levels, self.originals, strict=True)
            if original != CONSTANT
        }
        self.test = _automatic(kinds) if test == "auto" else test
        if test == "auto" and self.test == "fisher-z":
            distinct = [column for v, column in enumerate(table.columns) if self.originals[v] == v]
            self.test = continuous_test(distinct)
        self.family = _family_for(self.test, kinds)(table)
        if self.family.columns is not table.columns:
            self.originals = find_originals(table.names, self.family.columns, table.levels)
        self.alpha = self.family.alpha if alpha is None else float(alpha)
        self.max_sets, self.always_answers = self.family.max_sets, self.family.always_answers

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
        return Screened.around(self.family.tester(), self.originals)

    def describe(self, tests: Sequence[Any]) -> tuple[dict[str, Any], list[str]]:
        if not tests:  # The interpreted loop asked `p_value`. The next run counts afresh.
            tests = [self._own]
            del self._own
        tally = np.array([test.tally for test in tests])
        totals, n_rows = tally.sum(axis=0).tolist(), self.table.n_rows
        rows = [int(tally[:, FEWEST_ROWS].min()), int(tally[:, MOST_ROWS].max())]
        named = list(zip(self.nodes, self.originals.tolist(), strict=True))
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
                for name, v in named
                if v != CONSTANT and self.nodes[v] is not name
            ],
        }
        notes = _notes(settings, totals[ASKED], self.family.too_little_data)
        testers = [test.tester for test in tests]
        return settings, [*self.table.notes, *notes, *self.family.notes(testers)]

    @cached_property
    def _insistent(self) -> Tester:
        return self.family.insistent_tester()

    @cached_property
    def _own(self) -> Screened:
        return self.compiled_test()


def _automatic(kinds: dict[Hashable, str]) -> str:
    return AUTOMATIC[tuple(sorted(set(kinds.values()))) or ("categorical",)]


def _family_for(test: str, kinds: dict[Hashable, str]) -> type[Family]:
    module, name = FAMILIES[test]
    family = getattr(import_module(f"pit_ref.independence.{module}"), name)
    for column, kind in kinds.items():
        if kind not in family.kinds:
            raise InputError(
                f"the test {test} needs {family.kinds[0]} columns, but {column!r} is {kind}: "
                f"use the test {_automatic(kinds)}, or declare the column {family.kinds[0]}"
            )
    return family


def _notes(settings: dict[str, Any], asked: int, rule: str) -> Iterator[str]:
    if settings["constant"]:
        yield f"Constant, so left without edges: {some(settings['constant'])}."
    if settings["copies"]:
        listed = some([f"{copy} is a copy of {original}" for copy, original in settings["copies"]])
        yield f"{listed}. A copy is joined only to its original, whose edges may belong to either."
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
