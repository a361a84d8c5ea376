"""Lemma 4: every separator of one end separates a nonadjacent pair.

False: a separator may hold a node that opens a collider. It is true of sets that block every trail
through each component they touch.
"""

import networkx as nx
import pytest
from hypothesis import given

from pit_ref import Oracle
from pit_ref.graphs import definitions as paper
from pit_ref.graphs.dag import Dag
from pit_ref.sets import node_set
from pit_ref.strategies import dags

pytestmark = pytest.mark.claims("lemma-4")


def test_an_off_path_node_opens_a_collider():
    oracle = Oracle(nx.DiGraph(["XA", "AC", "YC", "CD"]))
    assert oracle.independent("X", "Y")
    assert not oracle.independent("X", "Y", {"D"})


def test_dropping_off_path_nodes_is_not_enough():
    """{A, B} is a connected blockable neighbourhood of X, and B lies below the collider D."""
    graph = nx.DiGraph(["XA", "AB", "YB", "XC", "CE", "ED", "YD", "DB", "YP", "PQ", "QX"])
    dag, (x, a, b, y, *_, q) = Dag.from_networkx(graph), range(len(graph))
    assert not paper.off_path_nodes(dag.skeleton, x, y)
    for neighbourhood in paper.blockable_neighbourhoods(dag.skeleton, x, y):
        assert node_set([q, a, b]) in paper.separators(dag, x, y, neighbourhood)
    assert not dag.separated(x, y, node_set([q, a, b]))
    assert not dag.separated(y, x, paper.essential_parents(dag, y, x))


@given(dags(max_nodes=7))
def test_essential_parents_with_a_blocking_set_separate(gate, dag):
    assert not gate.surprises("lemma-4", dag)


def test_verdict(claim, judge):
    judge(claim)
