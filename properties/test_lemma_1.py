"""Lemma 1: two nodes are not adjacent exactly when some set separates them."""

import pytest
from hypothesis import given

from pit_ref.strategies import dags

pytestmark = pytest.mark.claims("lemma-1")


@given(dags(max_nodes=7))
def test_some_set_separates_exactly_the_nonadjacent_pairs(gate, dag):
    assert not gate.surprises("lemma-1", dag)


def test_verdict(claim, judge):
    judge(claim)
