"""The limit on the sets proposed for one pair at one level."""

import math

import networkx as nx
import pytest

import pit_ref
from pit_ref.experiments.networks import load_network
from pit_ref.independence.data import DataTest


def edges(result):
    return set(map(frozenset, result.directed_edges + result.undirected_edges))


def test_a_star_is_searched_from_its_leaves():
    star = nx.DiGraph(("hub", leaf) for leaf in range(40))
    test = pit_ref.CustomTest(star, pit_ref.Oracle(star).independent)
    result = pit_ref.learn(test, "pc-stable", max_sets=100)
    assert edges(result) == set(map(frozenset, star.edges))
    assert result.cut_short == "max_sets"
    assert result.notes[0].startswith("Cut short at hub:")
    assert pit_ref.learn(test, "pit-stable", max_sets=100).cut_short is None


def test_an_edge_between_two_hubs_stays_until_the_limit_is_lifted():
    dag = nx.DiGraph(edge for m in range(6) for edge in [("A", m), (m, "B")])
    limited, lifted = (pit_ref.learn(pit_ref.Oracle(dag), max_sets=k) for k in (19, math.inf))
    assert edges(limited) - edges(lifted) == {frozenset("AB")}
    assert (limited.cut_short, lifted.cut_short) == ("max_sets", None)


def test_an_unstable_algorithm_takes_no_limit():
    with pytest.raises(pit_ref.InputError, match="stable"):
        pit_ref.learn(pit_ref.Oracle(nx.DiGraph(["AB"])), "pc", max_sets=10)


def test_skipping_searches_with_too_little_data_changes_no_edge():
    test = DataTest(load_network("hailfinder").sample(3000, 0))
    skipping = pit_ref.learn(test, "pc-stable", max_sets=math.inf, max_size=5)
    test.always_answers = math.inf
    asking = pit_ref.learn(test, "pc-stable", max_sets=math.inf, max_size=5)
    assert skipping.settings["skipped_searches"] > 0
    assert skipping.n_tests < asking.n_tests
    assert set(skipping.to_networkx().edges) == set(asking.to_networkx().edges)
    assert skipping.sepsets == asking.sepsets
