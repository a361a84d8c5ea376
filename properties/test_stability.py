"""The stable algorithms give one graph in every node order, even when a symmetric test lies."""

import pytest
from hypothesis import given

from pit_ref.graphs.classes import labelled_classes
from pit_ref.harness.claims.stability import depends_on_order
from pit_ref.strategies import dags

pytestmark = pytest.mark.claims("stability")


@given(dags(max_nodes=8))
def test_lies_do_not_make_a_stable_algorithm_depend_on_order(gate, dag):
    assert not gate.surprises("stability", dag)


@pytest.mark.parametrize("algorithm", ["pc", "pit"])
def test_the_same_lies_do_expose_an_unstable_one(algorithm):
    assert any(depends_on_order(algorithm, dag) for dag in labelled_classes(4))


def test_verdict(claim, judge):
    judge(claim)
