"""Theorem 1: under the oracle, each learner returns the CPDAG.

True of PC, PIT and the repaired BPITs. False of BPIT and Opt-BPIT as printed, which can keep a
false edge. That is too rare for Hypothesis to meet; the compiled search finds it.
"""

import pytest
from hypothesis import given

from pit_ref import Oracle, learn
from pit_ref.graphs.dag import Dag
from pit_ref.strategies import dags

pytestmark = pytest.mark.claims("theorem-1")


def test_the_repair_removes_the_edge_that_printed_bpit_keeps():
    edges = [(0, 5), (1, 0), (1, 4), (2, 0), (2, 3), (3, 5), (4, 0), (6, 4)]
    oracle = Oracle(Dag.from_edges(7, edges))
    assert (5, 6) not in learn(oracle, "bpit-printed").sepsets
    assert oracle.independent(5, 6, learn(oracle, "bpit").sepsets[5, 6])


@given(dags())
def test_learners_keep_true_edges_remove_false_ones_and_orient_the_rest(gate, dag):
    assert not gate.surprises("theorem-1", dag)


def test_verdict(claim, judge):
    judge(claim)
