"""A traced run under the oracle."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property
from math import comb
from typing import NamedTuple

import networkx as nx

from pit_ref.algorithms.rules import Algorithm
from pit_ref.errors import InputError
from pit_ref.graphs.comparison import Flaw, Link, cpdag_of, flaws
from pit_ref.graphs.knowledge import Knowledge
from pit_ref.independence.oracle import Oracle
from pit_ref.learning.catalogue import algorithm_named
from pit_ref.learning.learn import learn
from pit_ref.learning.trace import Step

MAX_TESTS = 100_000


class Moment(NamedTuple):
    """When a search happens. Moments sort in the order of the loop."""

    level: int
    x: int
    y: int


class Replay:
    """The run stops, unfinished, once it has asked `max_tests` distinct questions."""

    def __init__(
        self,
        dag: nx.DiGraph,
        algorithm: str | Algorithm,
        max_tests: int = MAX_TESTS,
        knowledge: Knowledge | None = None,
    ) -> None:
        self.dag, self.algorithm, self.knowledge = dag, algorithm_named(algorithm), knowledge
        self.name, self.max_tests = self.algorithm.name, max_tests
        if (pairs := comb(len(dag), 2)) > max_tests:
            raise InputError(
                f"{len(dag):,} nodes need {pairs:,} questions at level 0 alone, and the limit is "
                f"{max_tests:,} (--max-tests)"
            )
        self.result = learn(
            Oracle(dag),
            self.algorithm,
            knowledge=knowledge,
            orientation="paper",
            max_tests=max_tests,
            trace=True,
        )
        self.finished = not self.result.cut_short
        self.nodes = list(dag)
        self.index = {node: v for v, node in enumerate(dag)}
        self.steps: dict[Moment, Step] = {}
        for step in (self.result.trace or [])[: None if self.finished else -1]:
            moment = Moment(step.level, self.index[step.x], self.index[step.y])
            if earlier := self.steps.get(moment):  # A user's own search may come back to a pair.
                step = replace(step, questions=earlier.questions + step.questions)
            self.steps[moment] = step

    @cached_property
    def faults(self) -> dict[Link, Flaw]:
        if not self.finished:
            return {}
        return flaws(cpdag_of(self.dag, self.knowledge), self.result.to_networkx())

    def searches(self, a: Hashable, b: Hashable) -> dict[Moment, Step]:
        """Those of one pair, from either end."""
        pair = {self.index[a], self.index[b]}
        return {moment: step for moment, step in self.steps.items() if {moment.x, moment.y} == pair}

    def removal(self, step: Step) -> tuple[Hashable, ...] | None:
        """The set by which this search removed its edge, if it did."""
        recorded = self.result.sepsets.get((step.x, step.y))
        return next(
            (q.given for q in step.questions if q.independent and set(q.given) == recorded), None
        )
