"""Example 1: with n parents of one node, PC tries 2ⁿ⁻¹ sets for each edge and PIT only one."""

import pytest
from hypothesis import given

from pit_ref.strategies import stars

pytestmark = pytest.mark.claims("example-1")


@given(stars(min_nodes=3))
def test_pc_tries_every_set_and_the_others_stop_after_level_0(gate, star):
    assert not gate.surprises("example-1", star)


def test_verdict(claim, judge):
    judge(claim)
