"""The stable algorithms give one graph in every node order, even when a symmetric test lies."""

import random

from liars import lied_to

from pit_ref import claim, definitions, evidence
from pit_ref.strategies import dags


def arcs_in_other_orders(dag, algorithm):
    """For the reverse order and two random ones: the arcs on which the result differs."""
    nodes, rng = range(dag.n), random.Random(str(dag))
    arcs = set(lied_to(dag, algorithm).to_networkx().edges)
    for order in (nodes[::-1], rng.sample(nodes, dag.n), rng.sample(nodes, dag.n)):
        yield order, arcs ^ set(lied_to(dag, algorithm, tuple(order)).to_networkx().edges)


@claim(
    id="stability/{algorithm}",
    each=["pc-stable", "pit-stable"],
    examples=dags(max_nodes=8),
    evidence=[evidence.small_classes],
    where=lambda case: case.n >= 3,
)
def ignores_the_order(case, algorithm):
    """Under a symmetric test that lies, {algorithm} gives one skeleton in every node order, and the
    default orientation gives it one set of arrows."""
    for order, arcs in arcs_in_other_orders(case.masks, algorithm):
        assert not arcs, f"in the order {list(order)}, it differs on the arcs {sorted(arcs)}"


def test_the_same_lies_do_expose_an_unstable_algorithm():
    chains = [
        definitions.Dag.from_edges(n, ((v, v + 1) for v in range(n - 1))) for n in range(4, 9)
    ]
    for algorithm in ("pc", "pit"):
        assert any(arcs for dag in chains for _, arcs in arcs_in_other_orders(dag, algorithm))
