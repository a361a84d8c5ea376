"""The compiled loop is the interpreted loop, and it can be stopped."""

import networkx as nx
import numpy as np
import pytest

from pit_ref import InputError, Oracle, learn
from pit_ref.algorithms.rules import ALGORITHMS
from pit_ref.experiments.metrics import compare
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.generators import plain as families


def essence(result):
    edges = result.directed_edges, result.undirected_edges, dict(result.sepsets)
    return *edges, result.tests_by_size, result.n_distinct_tests


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(("n", "degree"), [(13, 3), (20, 2.5), (70, 1.7)])
def test_compiled_and_interpreted_runs_agree(algorithm, n, degree):
    oracle = Oracle(families.random_dag(np.random.default_rng(n), n, degree))
    interpreted = essence(learn(oracle, algorithm, trace=True))
    for threads in (1, 3):
        assert essence(learn(oracle, algorithm, threads=threads)) == interpreted


@pytest.mark.parametrize("algorithm", ["pit-stable", "opt-bpit"])
def test_more_nodes_than_the_narrowest_vector_holds(algorithm):
    dag = families.random_dag(np.random.default_rng(0), 600, 1.2)
    assert compare(learn(Oracle(dag), algorithm), dag.to_networkx()).cpdag_shd == 0


def test_a_hopeless_search_is_refused_and_can_be_bounded():
    oracle = Oracle(families.star(41, 40))
    with pytest.raises(InputError, match=r"would not end.*max_size"):
        learn(oracle, "pc")
    assert learn(oracle, "pc", seconds=0.2).cut_short == "seconds"
    bounded = learn(oracle, "pc", max_size=2)
    assert (bounded.cut_short, len(bounded.tests_by_size)) == ("max_size", 3)
    assert len(bounded.directed_edges) == 40
    assert learn(oracle, "pit", max_size=2).cut_short is None


def test_too_many_nodes_are_refused():
    with pytest.raises(InputError, match="limit is 10,000"):
        learn(Oracle(Dag((0,) * 10_001)))


def test_an_interrupt_stops_compiled_work():
    def press_ctrl_c(progress):
        if progress.n_tests > 100_000:
            raise KeyboardInterrupt

    complete = Dag.from_networkx(nx.transitive_closure_dag(nx.path_graph(40, nx.DiGraph)))
    with pytest.raises(KeyboardInterrupt):
        learn(Oracle(complete), "pc", max_size=30, progress=press_ctrl_c)
