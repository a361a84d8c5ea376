"""What a claim's predicate is given, and a record of what it reads.

A predicate that has read only some columns of a batch would say the same of every row that agrees
on them. That is how one call can stand for a million DAGs, with no promise from its author.
"""

from functools import cached_property, lru_cache
from typing import Any

import networkx as nx

from pit_ref.algorithms.rules import Algorithm
from pit_ref.errors import require_choice
from pit_ref.graphs.classes import MAX_LISTED_NODES, Shape
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.knowledge import Knowledge
from pit_ref.graphs.undirected import edges_of
from pit_ref.harness.batches import Batch, Column, result_of
from pit_ref.harness.problem import Problem
from pit_ref.harness.runs import UNFINISHED, UNKNOWN, Setup
from pit_ref.learning.catalogue import algorithm_named
from pit_ref.learning.learn import ORIENTATIONS
from pit_ref.learning.result import Result


class Undecided(BaseException):
    """The predicate has read what this case cannot tell. `except Exception` does not swallow it."""


class Case:
    """One DAG on the nodes 0..n-1, which learners visit in that order. Any further are hidden."""

    def __init__(
        self, batch: Batch, row: int, informed: bool, problem: Problem | None = None
    ) -> None:
        """With no `problem`, it stands for every row that agrees with this one on what is read."""
        self._batch, self._row, self._informed, self._own = batch, row, informed, problem
        self._reads: dict[Column, int] = {}
        self._undecided = False  # Kept, in case the predicate swallows the exception

    @property
    def n(self) -> int:
        return self._read("n")

    @cached_property
    def dag(self) -> nx.DiGraph:
        return self._problem.graph

    @property
    def hidden(self) -> tuple[int, ...]:
        return self._problem.hidden

    @property
    def masks(self) -> Dag:
        """The DAG as bit masks: `parents`, `children`, `skeleton` and `separated(x, y, given)`."""
        return self._problem.dag

    @property
    def shape(self) -> nx.Graph:
        """The skeleton, under names that mean nothing. A whole sweep can share one."""
        if self._own is None:
            self._read("shape")
            return _shape_of_batch(self._batch)
        return _shape(self._own.skeleton)

    @property
    def knowledge(self) -> Knowledge:
        return self._problem.knowledge or Knowledge()

    def run(
        self, algorithm: str | Algorithm, *, orientation: str = "paper", knowledge: bool = True
    ) -> "Run":
        """The algorithm under this DAG's oracle. `knowledge=False` keeps the case's from it."""
        return Run(self, _setup(algorithm, orientation, knowledge and self._informed))

    def __repr__(self) -> str:
        return str(self._problem)

    @property
    def _problem(self) -> Problem:
        if self._own is None:
            self._undecided = True
            raise Undecided
        return self._own

    def _read(self, column: Column) -> int:
        value = self._reads[column] = self._batch.column(column).item(self._row)
        if value == UNKNOWN and self._own is not None:
            value = self._reads[column] = self._batch.learned(self._row, *column)
        if value in (UNKNOWN, UNFINISHED):
            self._undecided = True
            raise Undecided
        return value


def _fact(name: str, kind: type = int) -> Any:
    return property(lambda run: kind(run._case._read((run._setup, name))))


class Run:
    """What one run did. `pit_ref.Result` defines the counts."""

    __slots__ = ("_case", "_setup")

    def __init__(self, case: Case, setup: Setup) -> None:
        self._case, self._setup = case, setup

    correct: bool = _fact("correct", bool)  # No lost edge, false edge or wrong arrow
    lost_edges: int = _fact("lost_edges")
    false_edges: int = _fact("false_edges")
    wrong_arrows: int = _fact("wrong_arrows")  # In the result or in the truth, but not in both
    conflicts: int = _fact("conflicts")
    needed_rule_4: bool = _fact("needed_rule_4", bool)  # In the paper's orientation
    n_tests: int = _fact("n_tests")
    n_distinct_tests: int = _fact("n_distinct_tests")
    largest_set: int = _fact("largest_set")

    @property
    def result(self) -> Result:
        """All that `learn` returns. It is run for each DAG, and so far more slowly."""
        result = result_of(self._case._problem, self._setup)
        if result.cut_short:
            self._case._undecided = True
            raise Undecided
        return result


@lru_cache(maxsize=256)
def _setup(algorithm: str | Algorithm, orientation: str, informed: bool) -> Setup:
    require_choice("orientation", orientation, ORIENTATIONS)
    return Setup(algorithm_named(algorithm), orientation, informed)


@lru_cache(maxsize=1)
def _shape_of_batch(batch: Batch) -> nx.Graph:
    return _shape(batch.problem(0).skeleton)


@lru_cache(maxsize=256)
def _shape(skeleton: tuple[int, ...]) -> nx.Graph:
    shape = Shape(len(skeleton), tuple(edges_of(skeleton)))
    graph = nx.empty_graph(shape.n)
    graph.add_edges_from((shape.standard() if shape.n <= MAX_LISTED_NODES else shape).edges)
    return nx.freeze(graph)
