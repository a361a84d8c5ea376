"""Proposition 2: on a forest, the path-driven algorithms need at most N(N − 1)² tests."""

import pytest
from hypothesis import given

from pit_ref.strategies import forests

pytestmark = pytest.mark.claims("proposition-2")


@given(forests())
def test_forests_take_cubically_many_tests(gate, forest):
    assert not gate.surprises("proposition-2", forest)


def test_verdict(claim, judge):
    judge(claim)
