"""Proposition 2: on a forest, the path-driven algorithms need O(N³) tests."""

import networkx as nx

from pit_ref import claim, evidence
from pit_ref.strategies import forests


@claim(
    id="proposition-2/{algorithm}",
    each=["pit", "pit-stable", "bpit", "opt-bpit", "bpit-printed", "opt-bpit-printed"],
    examples=forests(),
    evidence=[evidence.every_dag, evidence.large_adverse_forests],
    where=lambda case: nx.is_forest(case.shape),
    recorded="proved",
    theorem="forests_take_cubically_many_tests",
)
def forests_are_cubic(case, algorithm):
    """On a forest of N nodes, {algorithm} needs at most N(N − 1)² tests."""
    return case.run(algorithm).n_tests <= case.n * (case.n - 1) ** 2
