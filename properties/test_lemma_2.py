"""Lemma 2: the parents of one end separate a nonadjacent pair, as do the essential ones alone."""

import pytest
from hypothesis import given

from pit_ref.strategies import dags

pytestmark = pytest.mark.claims("lemma-2")


@given(dags(max_nodes=8))
def test_parents_separate_exactly_the_nonadjacent_pairs(gate, dag):
    assert not gate.surprises("lemma-2", dag)


def test_verdict(claim, judge):
    judge(claim)
