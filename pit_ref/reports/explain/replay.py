"""A traced run under the oracle, and the graph that each of its searches saw."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice, permutations
from math import comb
from typing import NamedTuple

import networkx as nx

from pit_ref.algorithms.blocking import triggers_and_blockers
from pit_ref.algorithms.rules import ALGORITHMS, algorithm_named, propose
from pit_ref.errors import InputError
from pit_ref.graphs.comparison import Flaw, Link, cpdag_of, flaws
from pit_ref.graphs.undirected import find_branches, make_complete, remove_edge
from pit_ref.independence.oracle import Oracle
from pit_ref.learning.examiner import Halted
from pit_ref.learning.learn import learn
from pit_ref.learning.trace import Step
from pit_ref.sets import NodeSet, PairTable, members

MAX_TESTS = 100_000
MAX_SKIPPED = 10_000  # Sets to try in looking for one that a window skipped

Names = tuple[Hashable, ...]


@dataclass(frozen=True)
class Moment:
    """A search, and the sets behind its proposal."""

    step: Step
    neighbours: Names  # Adj(X)
    common: Names  # Adj(X) ∩ Adj(Y)
    on_paths: Names  # P: PIT's candidates
    old_triggers: Names  # W̄
    repaired_smallest: int  # Where the repaired window would start


class Turn(NamedTuple):
    """When a search happens. Turns sort in the order of the loop."""

    level: int
    x: int
    y: int


class Replay:
    """The run stops, unfinished, once it has asked `max_tests` distinct questions."""

    def __init__(self, dag: nx.DiGraph, name: str, max_tests: int = MAX_TESTS) -> None:
        self.dag, self.name, self.algorithm = dag, name, algorithm_named(name)
        if (pairs := comb(len(dag), 2)) > max_tests:
            raise InputError(
                f"{len(dag):,} nodes need {pairs:,} questions at level 0 alone, and the limit is "
                f"{max_tests:,} (--max-tests)"
            )
        self.result = learn(_Rationed(dag, max_tests), name, orientation="paper", trace=True)
        self.finished = not self.result.cut_short
        self.nodes = list(dag)
        self.index = {node: v for v, node in enumerate(dag)}
        steps = (self.result.trace or [])[: None if self.finished else -1]
        self.steps = {Turn(s.level, self.index[s.x], self.index[s.y]): s for s in steps}

    @cached_property
    def faults(self) -> dict[Link, Flaw]:
        return flaws(cpdag_of(self.dag), self.result.to_networkx()) if self.finished else {}

    def moments(self, a: Hashable, b: Hashable) -> dict[Turn, Moment]:
        """The searches of one pair, from either end."""
        pair, moments = {self.index[a], self.index[b]}, {}
        old_triggers = dict.fromkeys(permutations(pair, 2), 0)
        for turn, graph in self._graphs():
            if {turn.x, turn.y} == pair:
                moments[turn] = self._moment(turn, graph, old_triggers)
                old_triggers[turn.x, turn.y] = triggers_and_blockers(graph, turn.x, turn.y)[0]
        return moments

    def skipped_separator(self, moment: Moment) -> Names | None:
        """A U that separates the pair, and that only the repaired window would have tried."""
        step, oracle = moment.step, Oracle(self.dag)
        sizes = range(moment.repaired_smallest, step.smallest)
        subsets = (subset for size in sizes for subset in combinations(step.candidates, size))
        for subset in islice(subsets, MAX_SKIPPED):
            if oracle.independent(step.x, step.y, step.blockers + subset):
                return subset
        return None

    def _graphs(self) -> Iterator[tuple[Turn, list[NodeSet]]]:
        """Each search, with the graph that its line 7 read."""
        graph, level = [0] * len(self.nodes), -1
        make_complete(graph)
        for turn, step in self.steps.items():
            if turn.level > level:
                level, basis = turn.level, list(graph) if self.algorithm.stable else graph
            yield turn, basis
            if step.removed:
                remove_edge(graph, turn.x, turn.y)

    def _moment(self, turn: Turn, graph: list[NodeSet], old_triggers: PairTable) -> Moment:
        m, x, y = turn
        branches = [0] * len(graph)
        find_branches(graph, x, branches)
        by_pit, repaired = (
            propose(algorithm, graph, branches, old_triggers, x, y, m)
            for algorithm in (ALGORITHMS["pit"], self.algorithm._replace(printed=False))
        )
        sets = graph[x], graph[x] & graph[y], by_pit.candidates, old_triggers[x, y]
        neighbours, common, on_paths, old = (tuple(self.nodes[v] for v in members(s)) for s in sets)
        return Moment(self.steps[turn], neighbours, common, on_paths, old, repaired.smallest)


class _Rationed(Oracle):
    def __init__(self, dag: nx.DiGraph, answers: int) -> None:
        super().__init__(dag)
        self.answers = answers

    def p_value(self, x: int, y: int, given: NodeSet) -> float:
        self.answers -= 1
        if self.answers < 0:
            raise Halted
        return super().p_value(x, y, given)
