"""Algorithm 4 against Definitions 2 and 3.

It finds W and C. Its B blocks every blockable path, but is not the minimal B of Definition 3.
"""

import pytest
from hypothesis import given

from pit_ref.strategies import dags

pytestmark = pytest.mark.claims("algorithm-4")


@given(dags(max_nodes=8))
def test_algorithm_4_finds_the_triggers_and_blocks_the_rest(gate, dag):
    assert not gate.surprises("algorithm-4", dag)


def test_verdict(claim, judge):
    judge(claim)
