"""The copula supplement: each statement against quadrature or a direct fit."""

import pytest
from hypothesis import given

from pit_ref.harness.copulas import models, samples

pytestmark = pytest.mark.claims("copula")


@given(models())
def test_conditional_means_can_be_taken_through_the_copula(gate, model):
    assert not gate.surprises("copula/lemma-4.2", model)
    assert not gate.surprises("copula/lemma-4.4", model)


@given(samples())
def test_the_cosine_is_the_gain_of_one_coefficient_and_bounds_a_free_refit(gate, sample):
    assert not gate.surprises("copula/lemma-5.1", sample)
    assert not gate.surprises("copula/lemma-5.1-printed", sample)
    assert not gate.surprises("copula/corollary-5.2", sample)


@given(samples(max_parents=0))
def test_the_cosine_against_a_refit_held_to_a_copula(gate, sample):
    assert not gate.surprises("copula/corollary-5.2-finite", sample)


def test_verdict(claim, judge):
    judge(claim)
