"""Lemma 3: a long covering path can be blocked without knowing where its colliders are."""

import pytest
from hypothesis import given

from pit_ref.strategies import dags

pytestmark = pytest.mark.claims("lemma-3")


@given(dags(max_nodes=7))
def test_two_consecutive_nodes_block_a_long_path(gate, dag):
    assert not gate.surprises("lemma-3", dag)


def test_verdict(claim, judge):
    judge(claim)
