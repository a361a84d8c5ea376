"""Proposition 1 and section 3.2: each algorithm tests no more than the one it refines.

True of PIT against PC. False of every BPIT, although on one graph, pair and level each proposes no
more sets than the one before.
"""

import pytest
from hypothesis import given

from pit_ref.strategies import dags

pytestmark = pytest.mark.claims("proposition-1")


@given(dags())
def test_pit_only_skips_questions_and_bpit_proposes_no_more_per_pair(gate, dag):
    assert not gate.surprises("proposition-1", dag)


def test_verdict(claim, judge):
    judge(claim)
