"""Chi-square and G² against scipy and causal-learn, by each way of counting."""

import math
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import stats

import pit_ref
from pit_ref.independence.data import DataTest
from pit_ref.independence.tails import chi_square_tail

TESTS = {"chi-square": ("pearson", "chisq"), "g-square": ("log-likelihood", "gsq")}
seeded = settings(max_examples=40, deadline=None, derandomize=True, database=None)

seeds = st.integers(0, 2**32 - 1)
shapes = st.lists(st.sampled_from([2, 2, 3, 5, 11, 30]), min_size=2, max_size=6)


def sample(levels, rows, seed, missing=0.0):
    """Skewed columns, each a little dependent on the one before, and none constant."""
    random = np.random.default_rng(seed)
    columns, previous = {}, np.zeros(rows, int)
    for v, k in enumerate(levels):
        codes = random.choice(k, rows, p=random.dirichlet(np.ones(k)))
        previous = np.where(random.random(rows) < 0.1, previous % k, codes)
        codes = np.where(random.random(rows) < missing, -1, previous)
        codes[:2] = 0, 1
        columns[v] = pd.Categorical.from_codes(codes, range(k))
    return pd.DataFrame(columns)


def by_scipy(frame, test):
    """The statistic, degrees of freedom and rows of column 0 against column 1, given the rest."""
    rows = frame.dropna().to_numpy(int)
    strata = np.unique(rows[:, 2:], axis=0, return_inverse=True)[1].ravel()
    statistic = df = 0
    for stratum in np.flatnonzero(np.bincount(strata) > 1):
        table = stats.contingency.crosstab(*rows[strata == stratum, :2].T).count
        result = stats.chi2_contingency(table, correction=False, lambda_=TESTS[test][0])
        statistic, df = statistic + result.statistic, df + result.dof
    return statistic, df, len(rows)


@pytest.mark.parametrize("test", TESTS)
@seeded
@given(shapes, st.integers(20, 300), seeds, st.sampled_from([0.0, 0.15]))
@example([3, 2, 3, 2], 5000, 0, 0.15)  # Bitmaps of several blocks
@example([11, 30, 5], 5000, 0, 0.15)  # A full table, filled in several batches
@example([30, 30, 30, 3], 500, 0, 0.15)  # Sorting
def test_agrees_with_scipy(test, levels, rows, seed, missing):
    frame = sample(levels, rows, seed, missing)
    statistic, df, complete = by_scipy(frame, test)
    data = DataTest(frame, test, categorical=frame.columns)
    for x, y in ((0, 1), (1, 0)):
        outcome = data.outcome(x, y, frame.columns[2:])
        assert (outcome.df, outcome.rows) == (df, complete)
        assert outcome.statistic == pytest.approx(statistic, rel=1e-9, abs=1e-9)
        assert outcome.p == pytest.approx(stats.chi2.sf(statistic, df) if df else 1, rel=1e-6)


@pytest.mark.parametrize("test", TESTS)
@seeded
@given(shapes.map(lambda levels: levels[:4]), st.integers(20, 2000), seeds)
def test_agrees_with_causal_learn(test, levels, rows, seed):
    cit = pytest.importorskip("causallearn.utils.cit")
    frame = sample(levels, rows, seed)
    others = list(frame.columns[2:])
    theirs = cit.CIT(frame.to_numpy(int), TESTS[test][1])(0, 1, others)
    ours = DataTest(frame, test, categorical=frame.columns).outcome(0, 1, others)
    assert ours.p == pytest.approx(theirs, rel=1e-6, abs=1e-250)


@settings(seeded, max_examples=300)
@given(st.integers(1, 40) | st.integers(1, 10**6), st.floats(-8, 40))
def test_the_tail_agrees_with_scipy(df, deviations):
    statistic = max(df + deviations * math.sqrt(2 * df), 0)
    expected = stats.chi2.sf(statistic, df)
    assert chi_square_tail(statistic, df) == pytest.approx(expected, rel=1e-7, abs=1e-290)


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize("missing", [0.0, 0.1])
def test_a_true_null_is_rejected_at_about_alpha(test, missing):
    """Sixty children of one parent: 1,770 pairs, each independent given it."""
    random = np.random.default_rng(0)
    parent = random.integers(0, 3, 3000)
    codes = np.where(random.random((60, 3000)) < 0.3, parent, random.integers(0, 3, (60, 3000)))
    codes[random.random(codes.shape) < missing] = -1
    columns = {v: pd.Categorical.from_codes(c, range(3)) for v, c in enumerate([*codes, parent])}
    data = DataTest(pd.DataFrame(columns), test)
    p_values = np.array([data.outcome(x, y, [60]).p for x in range(60) for y in range(x)])
    assert 0.035 < np.mean(p_values <= 0.05) < 0.065
    assert stats.kstest(p_values, "uniform").pvalue > 0.001


@pytest.mark.parametrize("test", TESTS)
def test_exact_independence_gives_exactly_zero(test):
    frame = pd.DataFrame({"A": list("aaaaaabbb") * 7, "B": list("xxy") * 21})
    assert DataTest(frame, test).outcome("A", "B")[:3] == (0, 1, 1)


def test_memory_follows_the_rows_and_not_the_cells():
    frame = pd.DataFrame(np.random.default_rng(0).integers(0, 20, (500, 8))).astype("category")
    DataTest(frame).outcome(0, 1)  # Compiles
    tracemalloc.start()
    outcome = DataTest(frame).outcome(0, 1, range(2, 8))  # 20⁸ cells
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (outcome.rows, outcome.enough) == (500, False)
    assert peak < 2_000_000


def test_too_little_data_is_counted_and_noted():
    frame = pd.DataFrame(np.random.default_rng(0).integers(0, 20, (500, 8))).astype("category")
    result = pit_ref.learn(frame)
    assert result.settings["too_little_data"] >= 28
    assert any("too little data" in note for note in result.notes)
    assert len(result.directed_edges + result.undirected_edges) <= 2


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize(("levels", "rows"), [(8, 300), (20, 500), (50, 2000)])
def test_a_learner_holds_its_level_with_too_little_data(test, levels, rows):
    codes = np.random.default_rng(0).integers(0, levels, (rows, 41))
    data = DataTest(pd.DataFrame(codes).astype("category"), test)
    p_values = np.array([data.p_value(x, y, 1 << 40) for x in range(40) for y in range(x)])
    assert np.mean(p_values <= 0.05) < 0.075


def test_a_chain_of_many_categories_survives_too_little_data():
    random = np.random.default_rng(0)
    steps = random.integers(0, 20, (500, 6)) * (random.random((500, 6)) < [1, *[0.4] * 5])
    result = pit_ref.learn(pd.DataFrame(steps.cumsum(axis=1) % 20).astype("category"))
    assert result.undirected_edges == [(v, v + 1) for v in range(5)]


def test_a_large_set_with_too_little_data_removes_no_edge():
    data = DataTest(pd.DataFrame(np.random.default_rng(0).integers(0, 3, (500, 5))))
    assert data.outcome(0, 1, [2, 3, 4]).p > 0
    assert np.isnan(data.p_value(0, 1, 0b11100))
    assert data.p_value(0, 1, 0b01100) > 0
    assert data.describe([])[0]["unanswered"] == 1
