"""The generators reach the cases that matter, and shrink well."""

from collections import Counter
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import find, given, settings

from pit_ref import Oracle, learn, strategies
from pit_ref.graphs import meek
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.generators import plain as families
from pit_ref.harness.shrink import reductions, shrink


def features(graph):
    """Meek's rules are counted by watching them fire."""
    steps = learn(Oracle(graph), "bpit", orientation="paper", trace=True).trace
    if any(step.blockers and step.questions for step in steps):
        yield "B is not empty"
    by_pair = sorted(steps, key=lambda step: (step.x, step.y, step.level))
    if any(
        (a.x, a.y) == (b.x, b.y) and set(b.triggers) < set(a.triggers) for a, b in pairwise(by_pair)
    ):
        yield "W shrinks"
    if any(step.smallest < step.level and step.questions for step in steps):
        yield "the window opens"
    if any(step.removed and step.level >= 2 for step in steps):
        yield "a deep removal"
    if any(a > b for a, b in graph.edges):
        yield "the order is not topological"


def test_the_mixture_reaches_every_interesting_case(monkeypatch):
    seen = Counter()

    def is_forced(pdag, a, b, with_rule_4):
        fired = [f"rule {number}" for number in (1, 2, 3) if meek.RULES[number](pdag, a, b)]
        seen.update(fired[:1])
        return bool(fired)

    monkeypatch.setattr(meek, "is_forced", is_forced)

    @settings(max_examples=500)
    @given(strategies.dags())
    def run(graph):
        assert nx.is_directed_acyclic_graph(graph)
        seen.update(features(graph))

    run()
    assert len(seen) == 8, seen
    assert min(seen.values()) >= 3, seen


@pytest.mark.parametrize(
    ("family", "has_shape"),
    [
        (strategies.forests, nx.is_forest),
        (strategies.chains, lambda g: nx.is_tree(g) and max(d for _, d in g.degree) == 2),
        (strategies.stars, lambda g: max(d for _, d in g.in_degree) == g.size() == len(g) - 1),
        (
            strategies.naive_bayes,
            lambda g: max(d for _, d in g.out_degree) == g.size() == len(g) - 1,
        ),
        (strategies.cycles_with_tails, lambda g: nx.is_weakly_connected(g) and not nx.is_forest(g)),
    ],
)
def test_each_family_has_its_shape(family, has_shape):
    @settings(max_examples=30)
    @given(family(4, 9))
    def run(graph):
        assert list(graph) == list(range(len(graph)))
        assert 4 <= len(graph) <= 9
        assert has_shape(graph)

    run()


def has_collider(dag):
    return any(dag.compelled)


def test_hypothesis_shrinks_to_the_smallest_collider():
    found = find(strategies.sparse_dags(), lambda graph: has_collider(Dag.from_networkx(graph)))
    assert (len(found), found.size()) == (3, 2)


def test_shrinking_contracts_a_long_cycle():
    ring = Dag.from_edges(9, [*pairwise(range(9)), (0, 8)])
    assert shrink(ring, lambda dag: not nx.is_forest(dag.to_networkx())).n == 3


def test_shrinking_relabels_when_the_order_matters():
    start = Dag.from_edges(3, [(0, 1)])

    def fails(dag):
        return dag == start or dag.edges == ((1, 0),)

    assert shrink(start, fails, relabellings=0) == start
    assert shrink(start, fails).n == 2


@given(strategies.dags(max_nodes=7))
def test_reductions_are_smaller_dags(graph):
    dag = Dag.from_networkx(graph)
    for reduced in reductions(dag):
        assert (reduced.n, len(reduced.edges)) < (dag.n, len(dag.edges))
        assert nx.is_directed_acyclic_graph(reduced.to_networkx())


def test_random_batches_hold_dags_of_the_mean_degree():
    rows = families.random_parents(np.random.default_rng(0), 300, 12, np.array([2.5]))
    graphs = [Dag(tuple(row)).to_networkx() for row in rows.tolist()]
    assert all(map(nx.is_directed_acyclic_graph, graphs))
    assert np.mean([2 * graph.size() / 12 for graph in graphs]) == pytest.approx(2.5, abs=0.1)
