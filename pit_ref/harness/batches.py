"""Many problems of one size, with the facts of each algorithm's runs on them as columns.

A column is measured when a predicate first reads it, and then serves every claim.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from pit_ref.algorithms.orientation import orient_with_knowledge
from pit_ref.compiling.foreign import NotCompilable
from pit_ref.graphs.classes import orders
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.meek import Pdag
from pit_ref.harness import random_runs
from pit_ref.harness.problem import Problem
from pit_ref.harness.runs import (
    FACTS,
    MAX_TESTS,
    UNFINISHED,
    UNKNOWN,
    Setup,
    count_flaws,
    problems_of,
)
from pit_ref.harness.sweep import sweep
from pit_ref.independence.oracle import Oracle
from pit_ref.learning.catalogue import interpreted_note, is_ours
from pit_ref.learning.learn import learn
from pit_ref.learning.result import Result
from pit_ref.sets import node_set
from pit_ref.sets.pair_table import SetTable

Column = tuple[Setup, str] | str  # A fact of one kind of run; or "n", or "shape"


class Batch:
    """Each row is a problem. This kind measures nothing ahead: each run goes through `learn`."""

    shape = UNKNOWN  # A number for the unlabelled skeleton, if all the rows have the same
    measuring = False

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
            self.measuring, facts = True, None
            try:
                facts = self._measure(setup)
            except NotCompilable as reason:
                self.notes.add(interpreted_note(setup.algorithm, reason))
            finally:
                self.measuring = False
            unknown = np.full((len(FACTS), self.count), UNKNOWN) if facts is None else facts
            self._facts[setup] = unknown
        return self._facts[setup]

    def _measure(self, setup: Setup) -> np.ndarray | None:
        return None


def _fact(facts: np.ndarray, name: str) -> np.ndarray:
    if name != "correct":
        return facts[FACTS.index(name)].copy()
    least = facts[:3].min(axis=0)
    return np.where(least < 0, least, facts[:3].max(axis=0) == 0)


class Swept(Batch):
    """Some problems of up to 7 nodes, each under several labellings."""

    def __init__(
        self,
        problems: np.ndarray,
        labellings: np.ndarray,
        members: Callable[[int], Sequence[Problem]],
        shape: int,
    ) -> None:
        """`members(i)` lists what problems[i] stands for."""
        super().__init__(problems.shape[-1], len(problems) * len(labellings), self._first)
        self._problems, self._labellings, self._members = problems, labellings, members
        self.shape = shape

    def members(self, row: int, most: int | None = None) -> list[Any]:
        index, labelling = divmod(row, len(self._labellings))
        order = orders(self.n)[self._labellings[labelling]].tolist()
        return [problem.reordered(order) for problem in self._members(index)[:most]]

    def _first(self, row: int) -> Problem:
        return self.members(row, 1)[0]

    def _measure(self, setup: Setup) -> np.ndarray:
        if setup.informed:
            return sweep(setup, self._problems, self._labellings)
        # Problems that differ only in their knowledge stand together, and need one run.
        parents = self._problems[:, 0]
        is_new = np.append(True, (parents[1:] != parents[:-1]).any(axis=1))
        facts = sweep(setup, self._problems[is_new], self._labellings)
        if is_new.all():
            return facts
        by_problem = facts.reshape(len(FACTS), -1, len(self._labellings))
        return by_problem[:, is_new.cumsum() - 1].reshape(len(FACTS), -1)


class Drawn(Batch):
    """DAGs that come as rows of parent sets."""

    def __init__(self, parents: np.ndarray) -> None:
        super().__init__(parents.shape[1], len(parents), lambda row: _problem(parents[row]))
        self._parents = parents

    @cached_property
    def _problems(self) -> np.ndarray:
        return problems_of(self._parents)

    def _measure(self, setup: Setup) -> np.ndarray:
        return random_runs.run_each(setup, self._problems)


def _problem(parents: np.ndarray) -> Problem:
    return Problem(Dag(tuple(parents.tolist())))


class Listed(Batch):
    """Any problems of one size."""

    def __init__(self, problems: Sequence[Problem], compiles_any: bool = True) -> None:
        """Unless `compiles_any`, a user's algorithm runs as the plain Python that they wrote."""
        super().__init__(problems[0].n, len(problems), problems.__getitem__)
        self._listed, self._compiles_any = problems, compiles_any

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
        if compiles and 0 < self.n <= random_runs.MAX_NODES:
            return random_runs.run_each(setup, self._problems)
        return None


def by_size(examples: Iterable[Any], compiles_any: bool = True) -> Iterator[Batch]:
    def kind(problem: Problem) -> tuple[int, bool]:
        return problem.n, problem.knowledge is None

    for _, problems in groupby(sorted(map(Problem.of, examples), key=kind), key=kind):
        yield Listed(list(problems), compiles_any)


def result_of(problem: Problem, setup: Setup) -> Result:
    oracle = Oracle(problem.dag)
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
    result, dag = result_of(problem, setup), problem.dag
    if result.cut_short:
        return [UNFINISHED] * len(FACTS)
    arrows = Dag.from_edges(dag.n, result.directed_edges).parents
    graph = Dag.from_edges(dag.n, result.directed_edges + result.undirected_edges).skeleton
    truth, needed_rule_4 = dag.compelled, False
    if setup.informed and problem.knowledge:
        truth, possible = problem.true_arrows, problem.knowledge.on(range(dag.n)).possible
        sepsets = SetTable({pair: node_set(s) for pair, s in result.sepsets.nonempty().items()})
        needed_rule_4 = setup.orientation == "paper" and orient_with_knowledge(
            Pdag.undirected(graph), sepsets, possible
        )
    counts = result.n_tests, result.n_distinct_tests, max(len(result.tests_by_size) - 1, 0)
    return [
        *count_flaws(graph, arrows, dag.skeleton, truth),
        len(result.conflicts),
        needed_rule_4,
        *counts,
    ]
