"""Orientation from answers that disagree: one graph in every order, with no directed cycle."""

import os
import random
import subprocess
import sys
from itertools import combinations, permutations

import networkx as nx
import pytest

import pit_ref
from pit_ref.experiments.metrics import compare
from pit_ref.experiments.networks import load_network
from pit_ref.graphs.comparison import cpdag_of

STABLE = ["pc-stable", "pit-stable"]


def shape(result, name=lambda node: node):
    """The arrows, undirected edges and conflicts, free of node order."""
    assert nx.is_directed_acyclic_graph(nx.DiGraph(result.directed_edges))
    return (
        frozenset((name(a), name(b)) for a, b in result.directed_edges),
        frozenset(frozenset(map(name, edge)) for edge in result.undirected_edges),
        frozenset(frozenset(map(name, edge)) for edge in result.conflicts),
    )


def shapes_of_script(script, orders, algorithm):
    """`AB/C` says that A is independent of B given C."""
    facts = {tuple(map(frozenset, fact.split("/"))) for fact in script.split()}

    def independent(x, y, given):
        return (frozenset((x, y)), given) in facts

    return {shape(pit_ref.learn(pit_ref.CustomTest(o, independent), algorithm)) for o in orders}


def random_dag(seed):
    draw = random.Random(seed)
    nodes = range(draw.randint(3, 8))
    dag = nx.empty_graph(draw.sample(nodes, len(nodes)), nx.DiGraph)
    density = draw.uniform(0.2, 0.7)
    dag.add_edges_from(pair for pair in combinations(nodes, 2) if draw.random() < density)
    return dag


@pytest.mark.parametrize("algorithm", STABLE)
def test_a_triangle_of_independences_is_empty(algorithm):
    [(arrows, edges, _)] = shapes_of_script("AB/C AC/B BC/A", permutations("ABC"), algorithm)
    assert not arrows | edges


@pytest.mark.parametrize("algorithm", STABLE)
def test_opposed_colliders_are_a_conflict(algorithm):
    [(arrows, edges, conflicts)] = shapes_of_script("AC/ BD/ AD/", permutations("ABCD"), algorithm)
    assert arrows == {("A", "B"), ("D", "C")}
    assert edges == conflicts == {frozenset("BC")}


@pytest.mark.parametrize("algorithm", STABLE)
def test_random_answers_give_one_graph_in_every_order(algorithm):
    conflicted = 0
    for seed in range(60):
        draw, nodes = random.Random(seed), "ABCDEFG"
        script = " ".join(
            f"{x}{y}/{''.join(given)}"
            for x, y in combinations(nodes, 2)
            for count, chance in enumerate([0.35, 0.05, 0.02])
            for given in combinations([v for v in nodes if v not in (x, y)], count)
            if draw.random() < chance
        )
        orders = [draw.sample(nodes, len(nodes)) for _ in range(4)]
        [(_, _, conflicts)] = shapes_of_script(script, orders, algorithm)
        conflicted += bool(conflicts)
    assert conflicted > 20


@pytest.mark.parametrize("algorithm", STABLE)
def test_exact_answers_give_the_true_cpdag(algorithm):
    for dag in map(random_dag, range(150)):
        result = pit_ref.learn(pit_ref.CustomTest(dag, pit_ref.Oracle(dag).independent), algorithm)
        assert set(result.to_networkx().edges) == set(cpdag_of(dag).edges), dag.edges
        assert not result.conflicts


@pytest.mark.parametrize(("name", "rows"), [("insurance", 500), ("hailfinder", 2000)])
@pytest.mark.parametrize("options", [{}, {"algorithm": "pc-stable", "max_sets": 5}])
def test_data_give_one_graph_for_any_order_names_and_threads(name, rows, options):
    frame = load_network(name).sample(rows, 0)
    first = pit_ref.learn(frame, threads=1, **options)
    assert first.directed_edges
    for seed in range(4):
        # A common prefix changes every hash, and keeps the choice of a copy's original.
        changed = frame.sample(frac=1, axis=1, random_state=seed).add_prefix(str(seed))
        result = pit_ref.learn(changed, threads=1 + seed, **options)
        assert shape(result, lambda node: node[1:]) == shape(first)
    parallel = pit_ref.learn(frame, threads=3, **options)
    assert parallel == first


def test_data_give_one_graph_for_any_hash_seed():
    script = """if True:
        import pit_ref
        from pit_ref.experiments.networks import load_network
        print(pit_ref.learn(load_network("insurance").sample(500, 0)))"""
    expected = f"{pit_ref.learn(load_network('insurance').sample(500, 0))}\n"
    environment = {**os.environ, "PYTHONHASHSEED": "1", "PYTHONUTF8": "1"}
    command = [sys.executable, "-c", script]
    assert subprocess.check_output(command, env=environment, encoding="utf-8") == expected


def test_alarm_is_nearly_recovered():
    network = load_network("alarm")
    assert compare(pit_ref.learn(network.sample(10_000, 0)), network.dag).cpdag_shd <= 10
