"""Table 1: each cell as an inequality or a closed form, with its constants."""

import pytest
from hypothesis import given

from pit_ref.strategies import dags, forests, naive_bayes, stars

pytestmark = pytest.mark.claims("table-1")


@given(dags())
def test_degree_bounds_the_tests(gate, dag):
    assert not gate.surprises("table-1/pc/bounded-degree", dag)
    assert not gate.surprises("table-1/pit/bounded-degree", dag)


@given(stars(min_nodes=3))
def test_stars_take_exactly_the_closed_form(gate, star):
    assert not gate.surprises("table-1/pc/star", star)
    assert not gate.surprises("table-1/pit/star", star)


@given(naive_bayes(min_nodes=3))
def test_naive_bayes_takes_exactly_the_closed_form(gate, dag):
    assert not gate.surprises("table-1/pc/naive-bayes", dag)
    assert not gate.surprises("table-1/pit/naive-bayes", dag)


@given(forests(max_nodes=12))
def test_forests_stay_within_their_bounds(gate, forest):
    assert not gate.surprises("table-1/pc/forest", forest)
    assert not gate.surprises("table-1/pit/forest", forest)


def test_verdict(claim, judge):
    judge(claim)
