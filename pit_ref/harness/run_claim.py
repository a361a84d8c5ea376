"""Claims about the learners, whose predicates serve for one run or for a compiled batch."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from pit_ref.graphs.dag import Dag
from pit_ref.harness.claim import DagClaim
from pit_ref.harness.runs import Facts, count_faults
from pit_ref.independence.oracle import Oracle
from pit_ref.learning.learn import learn
from pit_ref.learning.result import Result


class Runs(dict[str, Facts]):
    """The `Facts` of each algorithm, measured when first read.

    If all the DAGs share one unlabelled skeleton, `dag` is one of them.
    """

    def __init__(self, measure: Callable[[str], Facts], dag: Any = None) -> None:
        self.measure, self.dag = measure, dag

    def __missing__(self, algorithm: str) -> Facts:
        self[algorithm] = self.measure(algorithm)
        return self[algorithm]


@lru_cache(maxsize=64)
def result_of(algorithm: str, dag: Dag) -> Result:
    return learn(Oracle(dag), algorithm, orientation="paper")


def facts_of(result: Result, dag: Dag) -> Facts:
    arrows = Dag.from_edges(dag.n, result.directed_edges)
    graph = Dag.from_edges(dag.n, result.directed_edges + result.undirected_edges).skeleton
    faults = count_faults(graph, arrows.parents, dag.skeleton, dag.compelled)
    return Facts(*faults, result.n_tests, result.n_distinct_tests)


@lru_cache(maxsize=8)
def runs_on(dag: Dag) -> Runs:
    """Through `learn`, as a user would get them."""
    return Runs(lambda algorithm: facts_of(result_of(algorithm, dag), dag), dag)


@dataclass(frozen=True, kw_only=True, eq=False)
class RunClaim(DagClaim):
    """`holds` must be true `where` the hypothesis is met. Both are written to work on arrays."""

    holds: Callable[[Runs], Any]
    where: Callable[[Runs], Any] = lambda runs: True
    difference: Callable[[Runs], str]  # Of one run that fails
    searched: bool = True  # False if the predicates read `runs.dag`, which a random batch lacks
    violation: Callable[[Dag], str | None] = field(init=False)
    applies: Callable[[Dag], bool] = field(init=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "violation", self._violation)
        object.__setattr__(self, "applies", lambda dag: bool(self.where(runs_on(dag))))

    def _violation(self, dag: Dag) -> str | None:
        return None if self.holds(runs_on(dag)) else self.difference(runs_on(dag))

    def judge(self, runs: Runs, count: int) -> tuple[int, np.ndarray]:
        """How many of a batch meet the hypothesis, and which of those fail."""
        met = np.zeros(count, bool) | self.where(runs)
        if not met.any():
            return 0, np.flatnonzero(met)
        return int(np.count_nonzero(met)), np.flatnonzero(met & np.logical_not(self.holds(runs)))
