"""Proposition 2: on a forest, the path-driven algorithms need O(N³) tests."""

from collections.abc import Callable
from functools import partial

import networkx as nx

from pit_ref.algorithms.rules import ALGORITHMS, Rule
from pit_ref.graphs.dag import Dag
from pit_ref.harness.claim import Verdict
from pit_ref.harness.listings import adverse_forests
from pit_ref.harness.run_claim import RunClaim
from pit_ref.strategies import forests

EXAMPLES = forests()


def is_forest(dag: Dag) -> bool:
    return len(dag.edges) == dag.n - nx.number_weakly_connected_components(dag.to_networkx())


def cubic(dag: Dag) -> int:
    """Each ordered pair is asked about the empty set, and about N − 2 single nodes at most."""
    return dag.n * (dag.n - 1) ** 2


def bounded(name: str, bound: Callable[[Dag], int]) -> partial[RunClaim]:
    """A claim that the tests of an algorithm stay within a bound that depends on the skeleton."""
    return partial(
        RunClaim,
        searched=False,
        holds=lambda runs: runs[name].calls <= bound(runs.dag),
        difference=lambda runs: f"{name} needs {runs[name].calls} tests, over {bound(runs.dag)}",
    )


CLAIMS = [
    bounded(name, cubic)(
        id=f"proposition-2/{name}",
        statement=f"On a forest of N nodes, {name} needs at most N(N − 1)² tests.",
        expected=Verdict.PROVED,
        theorem="forests_take_cubically_many_tests",
        examples=EXAMPLES,
        where=lambda runs: is_forest(runs.dag),
        listings=(adverse_forests,),
    )
    for name, algorithm in ALGORITHMS.items()
    if algorithm.rule is not Rule.PC
]
