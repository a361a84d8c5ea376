"""What `DataTest` does for every family: its choices, its refusals, and redundant columns."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import pit_ref
from pit_ref.independence.data import DataTest
from pit_ref.independence.redundancy import CONSTANT

CHAIN = {frozenset("AB"), frozenset("BC")}


def chain(kind, rows=500):
    random = np.random.default_rng(1)
    if kind == "continuous":
        return pd.DataFrame(random.normal(size=(rows, 3)).cumsum(axis=1), columns=list("ABC"))
    steps = random.integers(0, 3, (rows, 3)) * (random.random((rows, 3)) < [1, 0.4, 0.4])
    return pd.DataFrame(steps.cumsum(axis=1) % 3, columns=list("ABC"))


def undirected(result):
    assert not result.directed_edges
    return set(map(frozenset, result.undirected_edges))


@pytest.fixture(params=["categorical", "continuous"])
def frame(request):
    return chain(request.param)


def test_auto_names_its_choice():
    assert pit_ref.learn(chain("categorical")).settings["test"] == "g-square"
    assert DataTest(chain("continuous")).test == "fisher-z"
    assert DataTest(chain("continuous").assign(D=["u", "v"] * 250)).test == "general"


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        *(("categorical", {"alpha": a}, "between 0 and 1") for a in (0, 1, -1, np.nan, "0.05")),
        ("categorical", {"test": "chisq"}, "choices are auto, chi-square"),
        ("categorical", {"alhpa": 0.1}, "unknown option 'alhpa'.*alpha"),
        ("categorical", {"max_sets": 0}, "at least 1"),
        ("continuous", {"test": "g-square"}, "'A' is continuous"),
    ],
)
def test_bad_options_are_refused(kind, options, message):
    with pytest.raises(pit_ref.InputError, match=message):
        pit_ref.learn(chain(kind), **options)


def test_too_few_rows_are_refused(frame):
    with pytest.raises(pit_ref.InputError, match="too few rows"):
        pit_ref.learn(frame[:4])


def test_a_meaningless_question_is_refused():
    data = DataTest(chain("categorical").assign(K=1))
    for question, message in [("AK", "constant"), ("AZ", "unknown"), ("ABA", "both tested")]:
        with pytest.raises(pit_ref.InputError, match=message):
            data.outcome(*question)


def test_a_constant_is_isolated_and_named(frame):
    result = pit_ref.learn(frame.assign(K=7))
    assert undirected(result) == CHAIN
    assert "K" in result.nodes
    assert "Constant, so left without edges: K." in result.notes


def test_constants_alone_give_no_edges():
    result = pit_ref.learn(pd.DataFrame({"J": [0.5] * 9, "K": "k"}))
    assert (undirected(result), result.settings["constant"]) == (set(), ["J", "K"])


@pytest.mark.parametrize("algorithm", ["pit-stable", "pc", "opt-bpit"])
@pytest.mark.parametrize(
    ("kind", "copy"),
    [
        ("categorical", lambda b: b),
        ("categorical", lambda b: b.map({0: "z", 1: "a", 2: "m"})),
        ("categorical", lambda b: b.mask(b.index % 10 == 0)),
        ("continuous", lambda b: b),
        ("continuous", lambda b: (32 - 1.8 * b).round(2)),
        ("continuous", lambda b: (1e9 + b).mask(b.index % 10 == 0)),
    ],
)
def test_a_copy_is_named_and_costs_no_edge(kind, copy, algorithm):
    frame = chain(kind).assign(B2=lambda frame: copy(frame.B))
    for columns in (frame.columns, frame.columns[::-1]):
        result = pit_ref.learn(frame[columns], algorithm)
        assert undirected(result) == {*CHAIN, frozenset(["B", "B2"])}
        assert any("B2 is a copy of B" in note for note in result.notes)


def test_a_column_that_differs_is_no_copy():
    codes, values = chain("categorical"), chain("continuous")
    codes = codes.assign(D=codes.B.mask(codes.index == 499, (codes.B + 1) % 3), E=codes.B > 0, K=0)
    assert DataTest(codes).originals.tolist() == [0, 1, 2, 3, 4, CONSTANT]
    assert DataTest(values.assign(D=values.B + values.C / 20)).originals.tolist() == [0, 1, 2, 3]


def test_missing_values_are_reported(frame):
    result = pit_ref.learn(frame.assign(A=frame.A.mask(frame.index == 3)))
    assert undirected(result) == CHAIN
    assert result.settings["rows_used"] == [499, 500]
    assert any("499 to 500 of 500" in note for note in result.notes)


def test_a_mostly_missing_column_costs_no_edge():
    frame = chain("categorical", 2000)
    noise = np.random.default_rng(0).random(2000) < 0.1
    frame["D"] = frame.B.mask(noise, frame.A).where(frame.index < 25)
    frame.loc[0, "D"] = (frame.B[0] + 1) % 3
    result = pit_ref.learn(frame, "pc-stable")
    assert set(map(frozenset, result.directed_edges + result.undirected_edges)) >= CHAIN
    assert result.settings["unanswered"] > 0


def test_a_trace_changes_nothing():
    data = DataTest(chain("categorical").assign(K=0))
    plain, traced, again = (pit_ref.learn(data, trace=trace) for trace in (False, True, True))
    assert sum(len(step.questions) for step in traced.trace) == plain.n_tests
    for result in (traced, again):
        assert (result.p_values, result.settings) == (plain.p_values, plain.settings)


def test_learning_imports_neither_scipy_stats_nor_networkx():
    script = """if True:
        import sys, pandas, pit_ref
        pit_ref.learn(pandas.DataFrame({"A": list("ab") * 9, "B": list("abb") * 6}))
        print(*sys.modules)"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"networkx", "scipy.stats", "scipy.special"}.intersection(loaded)


def test_a_copy_is_found_in_a_table_tall_enough_to_be_screened():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(np.sort(rng.normal(size=(120_000, 3)), axis=0), columns=list("ABC"))
    frame["D"] = 3 - 2 * frame["B"]
    frame.loc[::2, "C"] = frame["A"]  # Alike in the sampled rows only
    assert DataTest(frame, "fisher-z").originals.tolist() == [0, 1, 2, 1]
