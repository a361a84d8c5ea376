"""The test `auto` on data as people have them. bench/test_defaults.py has many more seeds."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit

import pit_ref
from bench.hard_nulls import rejected_share
from bench.models import MODELS
from bench.simulated import gaussian_sample, random_network, with_categories
from pit_ref.compiling.kernel import Kernel
from pit_ref.experiments.networks import load_network
from pit_ref.independence.data import DataTest
from pit_ref.independence.general import features
from pit_ref.independence.general.least_squares import find_residuals, regress
from pit_ref.independence.general.residuals import CheckRequest, compare_residuals
from pit_ref.independence.general.terms import INDICES, Sample, plan_terms
from pit_ref.independence.general.truncation import corrected_outcome

SKELETONS = [name for name, model in MODELS.items() if not model.causes]
BIASED = ["parabola", "effect modification", "missing at random"]


def arcs(result, without=()):
    return {arc for arc in result.to_networkx().edges if not set(arc) & set(without)}


@pytest.fixture(scope="module")
def messy():
    """Curves, skew, categories, a scale, and gaps that another column predicts."""
    frame = gaussian_sample(random_network(18, 3), 1500)
    names = frame.columns
    frame = frame.assign(**with_categories(frame[names[:6]]), **np.exp(frame[names[6:10]]))
    frame[names[10]] = frame[names[10]] ** 2
    frame[names[11]] = frame[names[11]].clip(-3, 3).round()
    gone = np.random.default_rng(0).random(len(frame)) < expit(frame[names[13]] - 1)
    return frame.assign(**{names[12]: frame[names[12]].mask(gone)})


@pytest.mark.parametrize("name", SKELETONS)
def test_a_model_gives_its_skeleton(name):
    model = MODELS[name]
    faults = [model.faults(pit_ref.learn(model.sample(seed)).to_networkx()) for seed in range(5)]
    assert sum(map(bool, faults)) <= 1, faults


@pytest.mark.parametrize("name", [*BIASED, "exponential noise", "measured below a threshold"])
def test_the_level_holds_where_the_linear_test_fails(name):
    (x, y, *given), frames = MODELS[name].null, [MODELS[name].sample(s, 4000) for s in range(60)]

    def rejected(test):
        return np.mean([DataTest(f, test).outcome(x, y, given).p < 0.05 for f in frames])

    named = "copula" if name == "exponential noise" else "mixed"
    assert rejected("auto") <= 0.1 < 0.5 < rejected(named)


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("z + w + zw / 2", 100),
        ("z + w + zw / 4", 1000),
        ("z + w + v + zwv / 2", 1000),
        ("z + 0.7 sin 5z", 1000),
        ("2 tanh(⅔ of the sum of five)", 2000),
    ],
)
def test_the_level_holds_where_no_pair_of_columns_shows_much(name, rows):
    assert rejected_share(name, rows) <= 0.1 < 0.2 < rejected_share(name, rows, "copula")


def test_features_in_blocks_give_the_same_doubts(messy, monkeypatch):
    whole = DataTest(messy).family
    monkeypatch.setattr(features, "KEPT_CELLS", 0)
    blocked = DataTest(messy).family
    assert (blocked.table.levels, blocked.notes()) == (whole.table.levels, whole.notes())
    for ours, theirs in zip(blocked.bends, whole.bends, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-4)


@pytest.mark.parametrize("name", BIASED)
def test_a_weak_edge_is_still_found(name):
    frame, (x, y, *given) = MODELS[name].sample(0, 4000), MODELS[name].null
    frame[x] += 0.2 * frame[y]
    assert DataTest(frame).outcome(x, y, given).p < 1e-3


@pytest.mark.parametrize("curved", [False, True])
@pytest.mark.parametrize("pair", ["ab", "ax", "xy"])
def test_the_check_on_categories_is_a_robust_test_within_their_strata(pair, curved):
    random = np.random.default_rng(1)
    z, w, x, y = random.normal(size=(4, 1500)).cumsum(axis=0)
    frame = pd.DataFrame({"z": np.digitize(z, [-1, 1]), "w": w > z, "x": x, "y": y})
    frame = frame.assign(a=np.digitize(x + y * z, [-1, 1]), b=y > z, z=frame.z.mask(w > 2))
    checked = DataTest(frame, "general").family.tester()
    columns = np.array([*INDICES, *frame.columns.get_indexer(["z", "w", *pair])])
    question = CheckRequest(columns, np.zeros(0, np.int64), (1500.0, 1500.0), 0.0)
    found = compare_residuals(checked.variables, checked.regression, question, 1 + 2 * curved, 1)

    def residuals(name):
        if name in "ab":
            terms = pd.get_dummies(frame[name], drop_first=True, dtype=float)
        else:
            score = (frame[name] - frame[name].mean()) / frame[name].std(ddof=0)
            t = score / np.sqrt(score**2 + 2)
            terms = pd.concat(
                [score, t**2, 4 * t**3 - 3 * t][: 3 if curved else 1], axis=1, ignore_index=True
            )
        return (terms - terms.groupby([frame.z, frame.w]).transform("mean")).dropna().to_numpy()

    products = np.einsum("ri,rj->rij", *map(residuals, pair)).reshape(frame.z.count(), -1)
    if curved and pair == "xy":  # Of the products of two curves, only that of the squares
        products = products[:, [0, 1, 2, 3, 4, 6]]
    sums = products.sum(axis=0)
    statistic = sums @ np.linalg.solve(products.T @ products, sums) * (1 - 6 / len(products))
    assert (found.statistic, found.df) == pytest.approx((statistic, len(sums)), rel=1e-3)
    assert found.p_curved == pytest.approx(stats.chi2.sf(found.statistic, found.df))


@pytest.mark.parametrize("step", [1, 2])
@pytest.mark.parametrize("conditions", [1, 2, 3, 4])
def test_the_regression_of_the_check_is_least_squares(conditions, step):
    """Its loops take terms in threes and fours, and rows in runs. These sizes leave every rest."""
    frame = pd.DataFrame(np.random.default_rng(7).exponential(size=(1200, 7)).cumsum(axis=1))
    checked = DataTest(frame, "general").family.tester()
    variables, space, rows = checked.variables, checked.regression, np.arange(0, 1200, step)
    columns, sample = np.arange(conditions + 2), Sample(rows, np.zeros(0))
    plan = plan_terms(variables, space.terms, columns, len(rows), 0.0, 1)
    regress(variables, space, columns, plan, sample)
    find_residuals(variables, space, columns, plan, sample)

    *given, x, y = variables.values[columns][:, rows].astype(float)
    design, ends = np.column_stack([np.ones(len(rows)), *given]), np.column_stack([x, y])
    expected = ends - design @ np.linalg.lstsq(design, ends)[0]
    np.testing.assert_allclose(space.residuals[:2, : len(rows)].T, expected, atol=1e-3)


@pytest.mark.parametrize("extra", ["sex", "income", "rating"])
@pytest.mark.parametrize("kind", ["Gaussian", "categorical", "messy"])
def test_an_unrelated_column_changes_nothing(kind, extra, messy):
    frame = {
        "Gaussian": lambda: gaussian_sample(random_network(20, 3), 1500),
        "categorical": lambda: load_network("child").sample(1500),
        "messy": lambda: messy,
    }[kind]()
    random = np.random.default_rng(5)
    column = {
        "sex": random.choice(["f", "m"], 1500),
        "income": random.lognormal(size=1500),
        "rating": random.integers(1, 8, 1500),
    }[extra]
    alone, beside = pit_ref.learn(frame), pit_ref.learn(frame.assign(extra=column))
    assert beside.settings["alpha"] == alone.settings["alpha"]
    assert set(map(frozenset, arcs(beside, ["extra"]))) == set(map(frozenset, arcs(alone)))


def test_column_order_threads_and_hash_seed_change_nothing(messy):
    messy = messy.assign(total=messy.iloc[:, 6] + messy.iloc[:, 7])
    messy = messy.join(pd.get_dummies(messy.pop(messy.columns[0]), prefix="is"))
    first = pit_ref.learn(messy, threads=1)
    assert first.directed_edges
    for seed in range(3):
        shuffled = messy.sample(frac=1, axis=1, random_state=seed)
        assert arcs(pit_ref.learn(shuffled, threads=seed + 1)) == arcs(first)
    script = """if True:
        import pickle, sys, pit_ref
        result = pit_ref.learn(pickle.load(sys.stdin.buffer))
        pickle.dump(set(result.to_networkx().edges), sys.stdout.buffer)"""
    environment = os.environ | {"PYTHONHASHSEED": "7", "OPENBLAS_NUM_THREADS": "2"}
    command = [sys.executable, "-c", script]
    output = subprocess.check_output(command, input=pickle.dumps(messy), env=environment)
    assert pickle.loads(output) == arcs(first)


@pytest.mark.parametrize(
    ("name", "group"),
    [
        ("rounded copy", "kg, lb"),
        ("transformation", "age, square"),
        ("bands", "age, band"),
        ("nested categories", "city, region"),
        ("rounded sum", "a, b, total"),
        ("one hot", "k0, k1, k2"),
    ],
)
def test_a_nearly_determined_group_is_named(name, group):
    notes = pit_ref.learn(MODELS[name].sample(0)).notes
    assert [note.split(".")[0] for note in notes if "Collinear" in note] == [f"Collinear: {group}"]


@pytest.mark.parametrize("test", ["auto", "fisher-z", "mixed"])
def test_a_sum_in_a_chain_is_named_with_both_its_terms(test):
    a, b, c = np.random.default_rng(0).normal(size=(3, 500)).cumsum(axis=0)
    result = pit_ref.learn({"A": a, "B": b, "C": c, "S": a + b}, test=test)
    assert result.settings["collinear"] == [["A", "B", "S"]]
    assert {frozenset("AB"), frozenset("BC")} <= set(map(frozenset, arcs(result)))


def test_two_sets_of_indicators_with_alike_categories_keep_their_edges():
    random = np.random.default_rng(2)
    job, town = random.integers(4, size=3000), random.integers(12, size=3000)
    frame = pd.get_dummies(pd.DataFrame({"job": job, "town": town}), columns=["job", "town"])
    result = pit_ref.learn(frame.assign(y=job // 2 + town % 2 + random.normal(size=3000)))
    assert [len(group) for group in result.settings["indicators"]] == [4, 12]
    assert {a for a, b in result.directed_edges if b == "y"} == {"job_0", "town_0"}


def test_a_measurement_taken_in_one_group_only_does_not_band_it():
    random = np.random.default_rng(6)
    male = random.random(600) < 0.5
    frame = {"male": male, "psa": np.where(male, random.normal(size=600), np.nan)}
    assert pit_ref.learn(frame).settings["collinear"] == []


def test_whole_numbers_are_read_by_how_other_columns_follow_them():
    assert pit_ref.learn(MODELS["scales"].sample(0)).settings["ordered"] == [*"abcy"]
    frame = MODELS["category codes"].sample(0)
    assert pit_ref.learn(frame).settings["codes"] == ["z"]
    assert pit_ref.learn(frame, continuous="z").settings["codes"] == []
    declared = pit_ref.learn(MODELS["scales"].sample(0), categorical=[*"abcy"])
    assert declared.settings["test"] == "g-square"


def test_columns_missing_together_are_weighted_once():
    random = np.random.default_rng(3)
    x, y, noise = random.normal(size=(3, 20_000))
    frame = pd.DataFrame({"x": x, "y": y, "w": x + y + noise})
    frame.loc[random.random(len(x)) < expit(0.8 * frame.w - 1), ["x", "y"]] = np.nan
    assert DataTest(frame).outcome("x", "y").p > 0.01
    assert any(note.endswith("x, y (by w).") for note in pit_ref.learn(frame).notes)


def test_the_correction_for_selected_rows_is_that_of_regression_on_the_drivers():
    frame = MODELS["measured below a threshold"].sample(0, 3000)
    frame["s"] = frame.w + frame.y + np.random.default_rng(1).normal(size=len(frame))
    checked, (x, y, w, s) = DataTest(frame).family.tester(), range(4)
    question = x, y, 1 << s, 1 << w
    found = Kernel(corrected_outcome)(checked.partial_correlation, checked.spreads, *question)

    seen = frame.dropna().cov(ddof=0).to_numpy()
    slopes, everywhere = seen[w] / seen[w, w], frame.w.var(ddof=0)
    whole = seen + np.outer(slopes, slopes) * (everywhere - seen[w, w])
    precision = np.linalg.inv(whole[np.ix_([x, y, s], [x, y, s])])
    r = -precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1])
    df = (frame.x.count() - 4) * seen[w, w] / everywhere
    assert found.statistic == pytest.approx(np.sqrt(df) * np.arctanh(r), rel=1e-4)


@pytest.mark.parametrize("kind", [float, bool])
def test_columns_never_filled_in_one_row_get_no_p_value(kind):
    a, b, c = np.random.default_rng(4).normal(size=(3, 600)).cumsum(axis=0)
    frame = pd.DataFrame({"a": a, "b": b, "c": c})
    frame = frame if kind is float else (frame > 0).astype(float)
    frame.loc[:299, "a"] = frame.loc[300:, "c"] = np.nan
    test = DataTest(frame)
    assert np.isnan(test.outcome("a", "c").p)
    assert np.isnan(test.p_value(0, 2, 0))
    assert test.p_value(0, 1, 0) < 1e-6
