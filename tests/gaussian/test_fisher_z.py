"""Fisher z and the copula test."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import pit_ref
from pit_ref.algorithms.rules import ALGORITHMS
from pit_ref.experiments.networks import load_network
from pit_ref.independence.data import DataTest
from pit_ref.independence.gaussian import moments
from pit_ref.independence.gaussian.scores import normal_scores

seeded = settings(derandomize=True, deadline=None, max_examples=60)


@st.composite
def frames(draw, gaps=(0,)):
    """Columns 0 and 1 are tested given the rest. They are correlated, at any scale and offset."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows, n = draw(st.integers(80, 300)), draw(st.integers(2, 6))
    values = random.standard_normal((rows, n)) @ (np.eye(n) + random.uniform(0, 0.3, (n, n)))
    values = (values + random.uniform(-100, 100, n)) * 10.0 ** random.integers(-6, 7, n)
    return pd.DataFrame(values).mask(random.random((rows, n)) < draw(st.sampled_from(gaps)))


def outcome(frame, test="fisher-z"):
    return DataTest(frame, test).outcome(0, 1, frame.columns[2:])


def z_by_scipy(frame):
    values = stats.zscore(frame.dropna().to_numpy())
    conditions = values[:, 2:]
    x, y = (v - conditions @ np.linalg.lstsq(conditions, v)[0] for v in values.T[:2])
    return np.arctanh(stats.pearsonr(x, y).statistic) * np.sqrt(len(x) - conditions.shape[1] - 3)


@seeded
@given(frames(gaps=[0, 0.01, 0.15]))
def test_agrees_with_scipy_on_the_complete_rows(frame):
    found, z = outcome(frame), z_by_scipy(frame)
    assert found.rows == len(frame.dropna())
    assert found.df == found.rows - frame.shape[1] - 1
    assert found.statistic == pytest.approx(z, abs=1e-8)
    assert found.p == pytest.approx(2 * stats.norm.sf(abs(z)), rel=1e-6)


@seeded
@given(frames())
def test_agrees_with_causal_learn(frame):
    cit = pytest.importorskip("causallearn.utils.cit")
    theirs = cit.CIT(frame.to_numpy(), "fisherz")(0, 1, list(frame.columns[2:]))
    assert outcome(frame).p == pytest.approx(theirs, abs=1e-9)


def test_blocks_of_rows_add_up(monkeypatch, chain):
    frame = chain.set_axis(range(3), axis=1).mask(np.arange(1500).reshape(500, 3) % 7 == 0)
    monkeypatch.setattr(moments, "BLOCK_CELLS", 1)
    monkeypatch.setattr(moments, "BLOCK_ROWS", 70)
    assert outcome(frame).statistic == pytest.approx(z_by_scipy(frame))


@pytest.mark.parametrize(("test", "change"), [("fisher-z", np.negative), ("copula", np.exp)])
@pytest.mark.parametrize("gaps", [0, 0.1])
def test_a_true_null_is_rejected_at_about_alpha(test, change, gaps):
    random, p_values = np.random.default_rng(1), []
    for _ in range(20):
        values = random.standard_normal((300, 101))
        values[:, 1:] += values[:, :1]
        frame = pd.DataFrame(change(values)).mask(random.random(values.shape) < gaps)
        source = DataTest(frame, test)
        p_values += [source.outcome(v, v + 1, [0]).p for v in range(1, 101, 2)]
    assert 0.03 < np.mean(np.array(p_values) < 0.05) < 0.075


@seeded
@given(
    st.lists(st.floats(allow_infinity=False) | st.sampled_from([0, -0.0, 1, 1 + 2e-16, 1 - 1e-15]))
)
def test_normal_scores_follow_mean_ranks(values):
    column = np.array([*values, 1.0])
    ranks = stats.rankdata(column, nan_policy="omit")
    expected = stats.norm.ppf(ranks / (np.sum(~np.isnan(column)) + 1))
    np.testing.assert_allclose(normal_scores(column), expected, atol=1e-12)


@seeded
@given(frames(gaps=[0, 0.1]))
def test_copula_is_fisher_z_on_normal_scores(frame):
    tied = frame.apply(stats.zscore, nan_policy="omit").round(1)
    scores = (tied.rank() / (tied.count() + 1)).apply(stats.norm.ppf)
    assert outcome(tied, "copula").statistic == pytest.approx(z_by_scipy(scores), abs=1e-6)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_increasing_functions_do_not_change_a_copula_result(algorithm):
    frame = load_network("ecoli70").sample(300).iloc[:, :20].round(1)
    frame.iloc[::9, ::4] = np.nan
    plain, bent = (pit_ref.learn(f, algorithm, test="copula") for f in (frame, frame**3 + frame))
    assert plain.p_values
    assert plain.p_values == bent.p_values
    assert dict(plain.sepsets) == dict(bent.sepsets)
    assert plain.directed_edges == bent.directed_edges


@pytest.mark.parametrize("test", ["auto", "fisher-z", "copula", "mixed"])
def test_a_constant_and_an_empty_cell_leave_the_chain(test, chain, skeleton):
    chain.loc[3, "B"] = np.nan
    result = pit_ref.learn(chain.assign(K=2.5), test=test)
    assert skeleton(result) == {"AB", "BC"}
    assert result.settings["rows_used"] == [499, 500]


@pytest.mark.parametrize("test", ["auto", "fisher-z", "mixed"])
@pytest.mark.parametrize("law", ["normal", "lognormal"])
@pytest.mark.parametrize("decimals", [2, 15])
def test_a_sum_is_named_and_its_terms_keep_their_edges(test, law, decimals, skeleton):
    a, b, noise = getattr(np.random.default_rng(2), law)(size=(3, 500))
    frame = pd.DataFrame({"A": a, "B": b, "S": a + b, "Y": 2 * a - b + noise}).round(decimals)
    result = pit_ref.learn(frame, test=test)
    assert {"AS", "BS", "AY", "BY"} <= skeleton(result)
    assert any(note.startswith("Collinear: A, B, S.") for note in result.notes)


def test_collinear_conditions_count_once(chain):
    d, e = np.random.default_rng(3).standard_normal((2, 500))
    source = DataTest(chain.assign(D=d, E=e, S=d + e), "fisher-z")
    assert source.outcome("A", "C", "DES") == pytest.approx(source.outcome("A", "C", "DE"))


@pytest.mark.parametrize("test", ["fisher-z", "copula", "mixed"])
def test_columns_that_share_no_rows_keep_their_edge_with_a_note(test, chain, skeleton):
    chain.loc[:249, "A"] = chain.loc[250:, "C"] = np.nan
    result = pit_ref.learn(chain, test=test)
    assert {"AB", "BC"} <= skeleton(result)
    assert any("too little data" in note for note in result.notes)


def test_a_question_needs_four_rows_more_than_conditions():
    frame = pd.DataFrame(np.random.default_rng(4).standard_normal((6, 5)))
    assert outcome(frame.iloc[:, :4]).enough
    assert not outcome(frame).enough


def test_auto_is_fisher_z_only_for_normal_columns(chain):
    assert DataTest(chain).test == "fisher-z"
    assert DataTest(np.exp(chain / 2)).test == "general"
    assert DataTest(np.exp(chain / 2).assign(K=1.5, D=np.exp(chain.B / 2))).test == "general"


@pytest.mark.parametrize("test", ["fisher-z", "copula"])
def test_a_categorical_column_is_refused_by_name(test, chain):
    with pytest.raises(pit_ref.InputError, match="'T' is categorical"):
        pit_ref.learn(chain.assign(T=np.where(chain.A > 0, "up", "down")), test=test)


@pytest.mark.parametrize("test", ["fisher-z", "copula", "mixed"])
def test_threads_and_column_order_change_nothing(test):
    frame = load_network("magic-niab").sample(400)
    frame.iloc[::5, ::3] = np.nan
    one = pit_ref.learn(frame, test=test, threads=1)
    two = pit_ref.learn(frame.iloc[:, ::-1], test=test, threads=2)
    assert one.directed_edges
    assert set(one.to_networkx().edges) == set(two.to_networkx().edges)
