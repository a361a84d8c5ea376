"""A traced run under the oracle."""

from collections.abc import Collection, Hashable
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from math import comb
from typing import NamedTuple

import networkx as nx

from pit_ref.algorithms.rules import Algorithm
from pit_ref.errors import InputError
from pit_ref.graphs.comparison import Flaw, Link, cpdag_of, flaws, pag_of
from pit_ref.graphs.knowledge import Knowledge
from pit_ref.independence.oracle import Oracle
from pit_ref.learning.catalogue import algorithm_named
from pit_ref.learning.learn import learn
from pit_ref.learning.trace import Step
from pit_ref.reports.explain.prose import braced
from pit_ref.wording import shown

MAX_TESTS = 100_000


def hidden_nodes(dag: nx.DiGraph) -> list[Hashable]:
    return [node for node, is_hidden in dag.nodes(data="hidden") if is_hidden]


class Round(NamedTuple):
    """A level of the loop, which FCI runs twice."""

    second_phase: bool
    level: int

    def __str__(self) -> str:
        return f"level {self.level}{' of the second phase' * self.second_phase}"


class Moment(NamedTuple):
    """When a search happens. Moments sort in the order of the loop."""

    round: Round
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
        self.hidden = hidden_nodes(dag)
        self.oracle = Oracle(dag, self.hidden)
        self.nodes = list(self.oracle.nodes)
        self.index = {node: v for v, node in enumerate(self.nodes)}
        if (pairs := comb(len(self.nodes), 2)) > max_tests:
            raise InputError(
                f"{len(self.nodes):,} nodes need {pairs:,} questions at level 0 alone, and the "
                f"limit is {max_tests:,} (--max-tests)"
            )
        self.result = learn(
            self.oracle,
            self.algorithm,
            knowledge=knowledge,
            orientation="paper",
            max_tests=max_tests,
            trace=True,
        )
        self.finished = not self.result.cut_short
        self.steps: dict[Moment, Step] = {}
        for step in (self.result.trace or [])[: None if self.finished else -1]:
            moment = Moment(
                Round(step.second_phase, step.level), self.index[step.x], self.index[step.y]
            )
            if earlier := self.steps.get(moment):  # A user's own search may come back to a pair.
                step = replace(step, questions=earlier.questions + step.questions)
            self.steps[moment] = step

    @property
    def is_held_to_pag(self) -> bool:
        return self.algorithm.allows_hidden or bool(self.hidden)

    @cached_property
    def expected(self) -> nx.DiGraph:
        if self.is_held_to_pag:
            return pag_of(self.dag, self.hidden)
        return cpdag_of(self.dag, self.knowledge)

    @cached_property
    def faults(self) -> dict[Link, Flaw]:
        return flaws(self.expected, self.result.to_networkx()) if self.finished else {}

    @cached_property
    def last_moment(self) -> Moment:
        return max(self.steps, default=Moment(Round(False, 0), 0, 0))

    @property
    def colliders(self) -> list[tuple[Hashable, Hashable, Hashable]]:
        """The unshielded triples of the result whose middle is not in the separating set."""
        skeleton = nx.Graph(self.result.edges)
        return [
            (x, z, y)
            for z in filter(skeleton.has_node, self.nodes)
            for x, y in combinations(self._in_order(skeleton[z]), 2)
            if not skeleton.has_edge(x, y) and z not in self.result.sepsets[x, y]
        ]

    def why_collider(self, x: Hashable, z: Hashable, y: Hashable) -> str:
        return f"as {shown(z)} is not in {braced(self._in_order(self.result.sepsets[x, y]))}"

    def separator(self, a: Hashable, b: Hashable) -> list[Hashable] | None:
        """A minimal set of observed nodes that separates the two in the DAG, if there is any."""
        found = nx.find_minimal_d_separator(self.dag, a, b, restricted=set(self.nodes))
        return None if found is None else self._in_order(found)

    def _in_order(self, nodes: Collection[Hashable]) -> list[Hashable]:
        return sorted(nodes, key=self.index.__getitem__)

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
