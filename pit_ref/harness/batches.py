"""Many problems of one size, with the facts of each algorithm's runs on them as columns.

A column is measured when a predicate first reads it, and then serves every claim.
"""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from pit_ref.algorithms.orientation import orient_with_knowledge
from pit_ref.compiling.foreign import NotCompilable
from pit_ref.graphs.classes import Shape, orders, shapes
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.meek import Pdag
from pit_ref.graphs.pag import HEAD, Pag
from pit_ref.harness import random_runs
from pit_ref.harness.problem import Problem
from pit_ref.harness.runs import (
    FACTS,
    MAX_TESTS,
    UNFINISHED,
    UNKNOWN,
    Setup,
    count_differences,
    count_flaws,
    problems_of,
    with_pags,
)
from pit_ref.harness.sweep import sweep
from pit_ref.independence.oracle import Oracle
from pit_ref.learning.catalogue import interpreted_note, is_ours
from pit_ref.learning.learn import learn
from pit_ref.learning.result import Result
from pit_ref.sets import node_set
from pit_ref.sets.pair_table import SetTable

Column = tuple[Setup, str] | str  # A fact of one kind of run; or "n", or "shape"

SOME_DAGS = "The sweep gave it only DAGs whose hidden nodes each have two children and no parent."


class Batch:
    """Each row is a problem. This kind measures nothing ahead: each run goes through `learn`."""

    shape = UNKNOWN  # A number for the unlabelled skeleton, if all the rows have the same
    has_pags = False  # Its compiled runs know the truth that FCI is held to.
    measured_at = 0.0  # The processor time at which compiled runs last ended; inf during them

    def __init__(self, n: int, count: int, problem: Callable[[int], Any]) -> None:
        self.n, self.count, self.problem = n, count, problem
        self.notes: set[str] = set()
        self._facts: dict[Setup, np.ndarray] = {}
        self._columns: dict[Column, np.ndarray] = {}

    def members(self, row: int) -> list[Any]:
        """The problems that a row stands for. No learner can tell them apart."""
        return [self.problem(row)]

    def column(self, column: Column) -> np.ndarray:
        if column not in self._columns:
            if isinstance(column, str):
                self._columns[column] = np.full(self.count, getattr(self, column))
            else:
                self._columns[column] = _fact(self._measured(column[0]), column[1])
        return self._columns[column]

    def learned(self, row: int, setup: Setup, fact: str) -> int:
        """A fact that its column has as UNKNOWN."""
        facts = self._measured(setup)
        if UNKNOWN in facts[:, row]:
            facts[:, row] = facts_of(self.problem(row), setup)
        return int(_fact(facts[:, row], fact))

    def _measured(self, setup: Setup) -> np.ndarray:
        if setup not in self._facts:
            self.measured_at, facts = math.inf, None
            try:
                if not (setup.algorithm.allows_hidden and setup != Setup(setup.algorithm)):
                    facts = self._measure(setup)
            except NotCompilable as reason:
                self.notes.add(interpreted_note(setup.algorithm, reason))
            finally:
                self.measured_at = time.process_time()
            unknown = np.full((len(FACTS), self.count), UNKNOWN) if facts is None else facts
            if setup.algorithm.allows_hidden and not self.has_pags:
                unknown[FACTS.index("wrong_arrows")] = UNKNOWN
            self._facts[setup] = unknown
        return self._facts[setup]

    def _measure(self, setup: Setup) -> np.ndarray | None:
        return None


def _fact(facts: np.ndarray, name: str) -> np.ndarray:
    if name != "correct":
        return facts[FACTS.index(name)].copy()
    least, most = facts[:3].min(axis=0), facts[:3].max(axis=0)
    return np.where((least < 0) & (most <= 0), least, most == 0)


class Swept(Batch):
    """Some problems of up to 7 nodes, each under several labellings."""

    def __init__(
        self,
        problems: np.ndarray,
        shape: Shape,
        members: Callable[[int], Sequence[Problem]],
    ) -> None:
        """`members(i)` lists what problems[i] stands for."""
        labellings = shape.labellings

        # Not a method: a batch that held itself would keep its facts until a full collection.
        def relabelled(row: int, most: int | None) -> list[Problem]:
            index, labelling = divmod(row, len(labellings))
            order = orders(shape.n)[labellings[labelling]].tolist()
            return [problem.reordered(order) for problem in members(index)[:most]]

        count = len(problems) * len(labellings)
        super().__init__(shape.n, count, lambda row: relabelled(row, 1)[0])
        self._problems, self._labellings, self._relabelled = problems, labellings, relabelled
        self.shape = 8 * shapes(shape.n).index(shape) + shape.n

    def members(self, row: int, most: int | None = None) -> list[Any]:
        return self._relabelled(row, most)

    def _measure(self, setup: Setup) -> np.ndarray:
        if setup.informed:
            return sweep(setup, self.n, self._problems, self._labellings)
        # Problems that differ only in their knowledge stand together, and need one run.
        parents = self._problems[:, 0]
        is_new = np.diff(parents, axis=0, prepend=-1).any(axis=1)
        facts = sweep(setup, self.n, self._problems[is_new], self._labellings)
        if is_new.all():
            return facts
        by_problem = facts.reshape(len(FACTS), -1, len(self._labellings))
        return by_problem[:, is_new.cumsum() - 1].reshape(len(FACTS), -1)


class SweptPags(Swept):
    """Classes of ancestral graphs. Infinitely many DAGs have each, so it cannot list them all."""

    has_pags = True

    def members(self, row: int, most: int | None = None) -> list[Any]:
        if most is None:
            self.notes.add(SOME_DAGS)
        return super().members(row, most)


class Drawn(Batch):
    """DAGs that come as rows of parent sets."""

    def __init__(self, parents: np.ndarray) -> None:
        super().__init__(parents.shape[1], len(parents), lambda row: _problem(parents[row]))
        self._parents = parents

    @cached_property
    def _problems(self) -> np.ndarray:
        return problems_of(self._parents)

    def _measure(self, setup: Setup) -> np.ndarray:
        return random_runs.run_each(setup, self.n, self._problems)


def _problem(parents: np.ndarray) -> Problem:
    return Problem(Dag(tuple(parents.tolist())))


class Listed(Batch):
    """Any problems of one size."""

    has_pags = True

    def __init__(self, problems: Sequence[Problem], compiles_any: bool = True) -> None:
        """Unless `compiles_any`, a user's algorithm runs as the plain Python that they wrote."""
        super().__init__(problems[0].n, len(problems), problems.__getitem__)
        self._listed, self._compiles_any = problems, compiles_any
        self._width = max(problem.dag.n for problem in problems)

    @cached_property
    def _pags(self) -> np.ndarray:
        parents = [[*p.dag.parents, *[0] * (self._width - p.dag.n)] for p in self._listed]
        pags = np.array([problem.pag for problem in self._listed], np.int64).swapaxes(0, 1)
        return with_pags(np.array(parents, np.int64), Pag(*pags))

    @cached_property
    def _problems(self) -> np.ndarray:
        parents = np.array([problem.dag.parents for problem in self._listed], np.int64)
        if self._listed[0].knowledge is None:
            return problems_of(parents)
        nodes = range(self.n)
        rows = [(p.true_arrows, *p.knowledge.on(nodes)) for p in self._listed if p.knowledge]
        return problems_of(parents, list(np.array(rows, np.int64).swapaxes(0, 1)))

    def _measure(self, setup: Setup) -> np.ndarray | None:
        compiles = self._compiles_any or is_ours(setup.algorithm)
        if not (compiles and self.n and self._width <= random_runs.MAX_NODES):
            return None
        needs_pags = setup.algorithm.allows_hidden or self._width > self.n
        return random_runs.run_each(setup, self.n, self._pags if needs_pags else self._problems)


def by_size(examples: Iterable[Any], compiles_any: bool = True) -> Iterator[Batch]:
    def kind(problem: Problem) -> tuple[int, bool]:
        return problem.n, problem.knowledge is None

    for _, problems in groupby(sorted(map(Problem.of, examples), key=kind), key=kind):
        yield Listed(list(problems), compiles_any)


def result_of(problem: Problem, setup: Setup) -> Result:
    oracle = Oracle(problem.dag, problem.hidden)
    oracle.exact = False  # So that the robust orientation treats it as it would any other test
    return learn(
        oracle,
        setup.algorithm,
        orientation=setup.orientation,
        knowledge=problem.knowledge if setup.informed else None,
        max_tests=max(MAX_TESTS, problem.n**3 // 2),
    )


def facts_of(problem: Problem, setup: Setup) -> list[int]:
    """Through `learn`, as a user would get them."""
    result, n = result_of(problem, setup), problem.n
    if result.cut_short:
        return [UNFINISHED] * len(FACTS)
    graph = Dag.from_edges(n, result.marks).parents
    arrows = Dag.from_edges(n, result.directed_edges).parents
    needed_rule_4 = False
    if result.is_pag or problem.n_hidden:
        heads = Dag.from_edges(n, (pair for pair, m in result.marks.items() if m == HEAD)).parents
        pag = problem.pag
        lost, false, wrong = count_flaws(graph, heads, pag.graph, pag.heads)
        wrong += count_differences(arrows, pag.parents) if result.is_pag else 0
    else:
        truth = problem.true_arrows if setup.informed else problem.dag.compelled
        lost, false, wrong = count_flaws(graph, arrows, problem.skeleton, truth)
    if setup.informed and problem.knowledge and setup.orientation == "paper":
        possible = problem.knowledge.on(range(n)).possible
        sepsets = SetTable({pair: node_set(s) for pair, s in result.sepsets.nonempty().items()})
        needed_rule_4 = orient_with_knowledge(Pdag.undirected(graph), sepsets, possible)
    counts = result.n_tests, result.n_distinct_tests, max(len(result.tests_by_size) - 1, 0)
    return [lost, false, wrong, len(result.conflicts), needed_rule_4, *counts]
