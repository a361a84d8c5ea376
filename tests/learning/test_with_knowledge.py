"""`learn` with background knowledge, true and false."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from pit_ref import CustomTest, InputError, Knowledge, Oracle, learn
from pit_ref.experiments.networks import load_network
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.generators import plain

LEARNERS = ["pit-stable", "pc", "opt-bpit", "copula-search"]


def linear(edges, nodes="", rows=3000):
    dag, rng = nx.empty_graph(nodes, nx.DiGraph), np.random.default_rng(1)
    dag.add_edges_from(edges.split())
    columns = {}
    for v in nx.topological_sort(dag):
        columns[v] = rng.normal(size=rows) + 0.7 * sum(columns[p] for p in dag.pred[v])
    return pd.DataFrame(columns)[sorted(dag)]


def short(pairs):
    return " ".join(sorted(map("".join, pairs)))


@pytest.mark.parametrize("algorithm", LEARNERS)
def test_arrows_that_rest_on_knowledge_are_told_apart(algorithm):
    frame = linear("AB BC DF EF")
    result = learn(frame, algorithm, knowledge=Knowledge([["A"], ["B", "F"]]))
    assert short(result.directed_edges) == "AB BC DF EF"
    assert (short(result.known_edges), result.disagreements) == ("AB BC", [])


def test_a_pair_forbidden_both_ways_makes_no_collider():
    apart = Knowledge(forbidden=[("A", "C"), ("C", "A")])
    assert learn(Oracle(nx.DiGraph(["AB", "BC"])), knowledge=apart).directed_edges == []
    result = learn(linear("AB BC AC"), knowledge=apart)
    assert (short(result.undirected_edges), short(result.disagreements)) == ("AB BC", "AC")
    assert ("A", "C") not in result.sepsets


@pytest.mark.parametrize(
    ("edges", "knowledge", "disputed"),
    [
        ("AB BC", Knowledge(required=[("A", "C")]), "AC"),
        ("AC BC", Knowledge([["C"], ["A"]]), "AC"),
        ("AB BC", Knowledge([["A", "C"], ["B"]]), "AC"),
        ("AB BC AC", Knowledge(forbidden=[("B", "A"), ("C", "B"), ("A", "C")]), "AB AC BC"),
    ],
)
def test_data_that_contradict_the_knowledge_are_reported(edges, knowledge, disputed):
    result = learn(linear(edges), knowledge=knowledge)
    assert short(result.disagreements) == disputed
    assert any("disagree with the knowledge" in note for note in result.notes)


@pytest.mark.parametrize("algorithm", LEARNERS)
@pytest.mark.parametrize("options", [{}, {"max_size": 1}, {"seconds": 1e-9}])
def test_false_knowledge_is_still_never_violated(algorithm, options):
    frame, rng = linear("AB BC AD CD DE FE GF GB", rows=500).to_numpy(), np.random.default_rng(0)
    for _ in range(25):
        known = plain.random_knowledge(rng, plain.random_dag(rng, 7, 2))
        result = learn(frame, algorithm, knowledge=known, **options)
        assert set(known.required) <= set(result.directed_edges)
        assert not any(known.forbids(*arc) for arc in result.to_networkx().edges)
        Dag.from_networkx(result.to_dag())


def test_no_question_conditions_on_a_later_tier():
    dag = load_network("child").dag
    order, oracle, asked = list(nx.topological_sort(dag)), Oracle(dag), []

    def independent(x, y, given):
        asked.append(
            max(map(order.index, given), default=0) // 5 - max(map(order.index, (x, y))) // 5
        )
        return oracle.independent(x, y, given)

    tiers = Knowledge([order[start : start + 5] for start in range(0, 20, 5)])
    result = learn(CustomTest(dag, independent), knowledge=tiers)
    assert max(asked) == 0
    assert result.n_tests < learn(oracle).n_tests


def test_knowledge_gives_one_graph_for_any_column_order_and_threads():
    frame = load_network("insurance").sample(500, 0)
    names = sorted(frame)
    known = Knowledge([names[:8], names[8:16]], [(names[20], names[21])], [(names[1], names[22])])

    def essence(frame, threads):
        result = learn(frame, knowledge=known, threads=threads)
        pairs = (set(map(frozenset, each)) for each in (result.conflicts, result.disagreements))
        return set(result.to_networkx().edges), set(result.to_dag().edges), *pairs

    assert essence(frame, 1) == essence(frame[names[::-1]], 3)


def test_bad_knowledge_is_named():
    oracle = Oracle(nx.DiGraph(["AB"]))
    with pytest.raises(InputError, match="names 'Z'"):
        learn(oracle, knowledge=Knowledge([["Z"]]))
    with pytest.raises(InputError, match=r"must be a pit_ref\.Knowledge"):
        learn(oracle, knowledge=[["A"], ["B"]])
