"""Support for edges, from resamples of the rows."""

import io
import itertools
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import pit_ref
from pit_ref.independence.data import DataTest
from pit_ref.learning import resampling
from pit_ref.learning.resampling import halves


@pytest.fixture
def frame():
    """A → C ← B and C → D, strongly, and E – F, faintly."""
    a, b, c, d, e, f = np.random.default_rng(0).normal(size=(6, 600))
    columns = {"A": a, "B": b, "C": a + b + c, "D": a + b + c + d, "E": e, "F": 0.13 * e + f}
    return pd.DataFrame(columns)


def splits(support):
    return {(a, b): support.marks(a, b) for a, b in itertools.permutations("ABCDEF", 2)}


@pytest.mark.parametrize(
    "algorithm", ["pit-stable", "pc", "fci-pit", "score-search", "copula-search"]
)
def test_support_is_the_share_of_halves_with_the_edge(frame, algorithm):
    result = pit_ref.learn(frame, algorithm, resamples=10)
    parts = [frame.iloc[rows] for rows in itertools.islice(halves(600, 0), 10)]
    found = [pit_ref.learn(part, algorithm) for part in parts]
    for a, b in itertools.permutations(frame, 2):
        assert result.support[a, b] == sum((a, b) in each.marks for each in found) / 10
        assert result.support.arrow(a, b) == sum((a, b) in r.directed_edges for r in found) / 10
    assert 0 < result.support["E", "F"] < result.support["C", "A"] == 1
    assert result.marks == pit_ref.learn(frame, algorithm).marks


def test_only_the_seed_changes_the_support(frame):
    def learn(data=frame, **options):
        return splits(pit_ref.learn(data, resamples=20, **options).support)

    assert learn(threads=1) == learn(threads=2) == learn(frame.iloc[:, ::-1]) != learn(seed=1)


def test_support_is_a_mapping(frame):
    result = pit_ref.learn(frame, resamples=4)
    support = result.support
    assert pickle.loads(pickle.dumps(result)) == result
    assert list(support)[:2] == [("A", "C"), ("B", "C")]
    assert len(support) == len(list(support))
    assert ("C", "A") in support
    assert ("A", "F") not in support
    assert support["A", "F"] == 0
    for pair in (("A", "Z"), ("A", "A"), "A"):
        with pytest.raises(KeyError):
            support[pair]
    assert pit_ref.learn(frame).support is None


def test_chance_edges_get_little_support():
    """With replacement, repeated rows would join about 7% of all pairs in each resample."""
    result = pit_ref.learn(np.random.default_rng(0).normal(size=(500, 40)), resamples=20)
    assert result.edges
    assert max(result.support.values()) < 0.9
    assert sum(result.support.values()) < 0.015 * 780


def test_a_resample_keeps_the_types_and_the_test_of_the_whole_table():
    random = np.random.default_rng(0)
    x = random.normal(size=400)
    scale = np.digitize(x + random.normal(size=400), [-1.5, -0.5, 0.5, 1.5])
    whole = DataTest({"x": np.where(np.arange(400) == 0, 99, x), "scale": scale}, alpha=0.003)
    part = whole.on_rows(np.arange(1, 9))  # Too few to show an order, and without the outlier
    assert (part.test, part.alpha, part.family.table.levels) == ("general", 0.003, (0, 0))


@pytest.mark.parametrize("algorithm", ["pit-stable", "score-search"])
def test_a_half_may_lack_a_category_or_a_whole_column(frame, algorithm):
    rare = ["a"] * 599 + ["b"]
    frame = frame.assign(rare=rare, kind=np.where(frame.A > 0, "c", rare), spike=np.eye(600)[0])
    support = pit_ref.learn(frame, algorithm, continuous=["spike"], resamples=4).support
    assert support["C", "D"] == 1
    assert support["spike", "D"] <= 0.5


def test_a_refused_half_is_left_out_and_loses_nothing(frame):
    result = pit_ref.learn(frame.assign(G=np.eye(600)[0] / 2), "copula-search", resamples=4)
    assert (result.support.resamples, result.support["C", "D"]) == (2, 1)
    assert "leaves out 2 resamples: 'G' is constant" in result.notes[-1]


def test_options_of_the_table_and_the_test_reach_the_resamples(frame):
    support = pit_ref.learn(frame, drop="A", test="copula", alpha=0.9, resamples=4).support
    assert support["E", "F"] == 1
    assert support.get(("A", "C")) is None


def test_an_untested_edge_has_no_support(frame):
    frame.loc[:299, "A"], frame.loc[300:, "E"] = np.nan, np.nan
    result = pit_ref.learn(frame, resamples=4)
    assert result.untested == [("A", "E")]
    assert result.support["A", "E"] == 0


def test_resamples_follow_the_knowledge(frame):
    knowledge = pit_ref.Knowledge(required=[("F", "E")])
    assert pit_ref.learn(frame, knowledge=knowledge, resamples=4).support.arrow("F", "E") == 1


def test_limits_are_reported(frame, monkeypatch):
    assert "cut short 4 resamples" in pit_ref.learn(frame, max_size=0, resamples=4).notes[-1]
    clock = itertools.count(0, 100)
    monkeypatch.setattr(resampling, "monotonic", lambda: next(clock))
    result = pit_ref.learn(frame, resamples=50, seconds=350)
    assert result.support.resamples == 3
    assert "only 3 resamples" in result.notes[-1]
    result = pit_ref.learn(frame, resamples=50, seconds=50)
    assert result.support is None
    assert "only 0 resamples" in result.notes[-1]


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_terminal_shows_progress(frame, monkeypatch, is_terminal):
    screen = io.StringIO()
    screen.isatty = lambda: is_terminal
    monkeypatch.setattr("sys.stderr", screen)
    monkeypatch.setattr(resampling, "PROGRESS_DELAY", 0)
    pit_ref.learn(frame, resamples=3)
    assert ("/3 resamples" in screen.getvalue()) == is_terminal


def test_refusals(frame):
    for data, options, message in [
        (pit_ref.Oracle(nx.DiGraph(["AB"])), {}, "not Oracle"),
        (frame.corr(), {"rows": 600}, "a matrix cannot"),
        (frame[:9], {}, "resamples need 10"),
        (frame, {"resamples": 0}, "resamples must be a whole number"),
        (frame, {"resamples": 2.5}, "resamples must be a whole number"),
        (frame, {"resamples": True}, "resamples must be a whole number"),
        (frame, {"seed": -1}, "seed must be a whole number"),
    ]:
        with pytest.raises(pit_ref.InputError, match=message):
            pit_ref.learn(data, **{"resamples": 5} | options)
