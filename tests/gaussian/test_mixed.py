"""The likelihood-ratio test for categorical and continuous columns."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import pit_ref
from bench.gaussian_figures import question
from pit_ref.independence.data import DataTest
from pit_ref.independence.gaussian import design


def outcome(frame, test="mixed"):
    return DataTest(frame, test).outcome(0, 1, frame.columns[2:])


def by_least_squares(frame):
    """Bartlett's statistic, and its degrees of freedom, from two fits on the complete rows."""
    frame = frame.dropna()
    x, y, *given = (
        pd.get_dummies(column.astype(int), drop_first=True, dtype=float).to_numpy()
        if column.dtype == "category"
        else column.to_numpy()[:, None]
        for _, column in frame.items()
    )
    conditions = np.hstack([np.ones((len(frame), 1)), *given])

    def log_spread(regressors):
        residuals = y - regressors @ np.linalg.lstsq(regressors, y)[0]
        return np.linalg.slogdet(residuals.T @ residuals)[1]

    p, q = x.shape[1], y.shape[1]
    factor = len(frame) - conditions.shape[1] - (p + q + 1) / 2
    return factor * (log_spread(conditions) - log_spread(np.hstack([conditions, x]))), p * q


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.sampled_from(["nn", "cn", "nc"]),
    st.text("cn", max_size=3),
    st.sampled_from([0, 0.1]),
    st.integers(0, 2**32),
)
def test_agrees_with_two_least_squares_fits(pair, conditions, gaps, seed):
    random = np.random.default_rng(seed)
    frame = question(pair + conditions, 150, 0.2, random)
    frame = frame.mask(random.random(frame.shape) < gaps)
    found, (statistic, df) = outcome(frame), by_least_squares(frame)
    assert (found.df, found.rows) == (df, len(frame.dropna()))
    assert found.statistic == pytest.approx(statistic, abs=1e-7)
    assert found.p == pytest.approx(stats.chi2.sf(statistic, df), rel=1e-5)


def test_categories_alone_get_g_square():
    frame = question("cccc", 2000, 0.2, np.random.default_rng(0))
    beside = DataTest(frame.assign(other=np.sin(np.arange(2000))), "mixed")
    assert beside.outcome(0, 1, [2, 3]) == pytest.approx(outcome(frame, "g-square"))


def test_the_order_of_categories_and_of_the_pair_is_immaterial():
    frame = question("ccnc", 300, 0.2, np.random.default_rng(1))
    swapped = frame.rename(columns={0: 1, 1: 0})
    swapped[0] = swapped[0].cat.rename_categories([*"zxy"]).astype(str)
    assert outcome(swapped)[:4] == pytest.approx(outcome(frame)[:4])


def test_a_category_absent_from_the_complete_rows_costs_no_freedom():
    frame = question("cn", 300, 0.2, np.random.default_rng(2))
    frame.loc[frame[0] == 0, 1] = np.nan
    found = outcome(frame)
    assert (found.statistic, found.df) == pytest.approx(by_least_squares(frame))
    assert found.df == 1


@pytest.mark.parametrize("kinds", ["nnc", "cnn", "ccn", "cnnc"])
def test_calibration_and_power(kinds):
    random = np.random.default_rng(3)

    def rate(effect, trials):
        frames = (question(kinds, 1000, effect, random) for _ in range(trials))
        return np.mean([outcome(frame).p < 0.05 for frame in frames])

    assert 0.02 < rate(0, 300) < 0.09
    assert rate(0.4, 30) > 0.9


def test_the_chain_with_a_column_as_text(chain, skeleton):
    result = pit_ref.learn(chain.assign(A=np.where(chain.A > 0, "high", "low")), test="mixed")
    assert skeleton(result) == {"AB", "BC"}


def test_a_measurement_fixed_by_a_category_is_named(chain, skeleton):
    group = pd.qcut(chain.A, 3, labels=[*"xyz"])
    dose = group.map({"x": 0.5, "y": 7.5, "z": 1.5}).astype(float)
    frame = pd.DataFrame({"G": group, "D": dose, "Y": dose + chain.C - chain.B})
    result = pit_ref.learn(frame, continuous="D")
    assert {"DG", "DY"} <= skeleton(result)
    assert any(note.startswith("Collinear: D, G.") for note in result.notes)


def test_too_many_categories_are_refused_by_name(chain, monkeypatch):
    monkeypatch.setattr(design, "MAX_WIDTH", 25)
    with pytest.raises(pit_ref.InputError, match="'T' needs the most"):
        pit_ref.learn(chain.assign(T=pd.Categorical(np.arange(500) % 25)))
