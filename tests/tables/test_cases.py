"""Faults in data that users of PC libraries report, each with its right result."""

import subprocess
import sys
import tracemalloc

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from pit_ref import InputError, learn

CHAIN = {frozenset("AB"), frozenset("BC")}


@pytest.fixture
def chain():
    a, b, c = np.random.default_rng(0).normal(size=(3, 500))
    return pd.DataFrame({"A": a, "B": a + b, "C": a + b + c})


def lines(result):
    assert not result.directed_edges
    return set(map(frozenset, result.undirected_edges))


def notes(result):
    return " ".join(result.notes)


def test_a_result_without_arrows_says_why(chain):
    result = learn(chain)
    assert lines(result) == CHAIN
    assert "no collider" in notes(result)


@pytest.mark.parametrize("constant", [1, 0.1, "same"])
def test_a_constant_is_isolated_and_named(chain, constant):
    result = learn(chain.assign(K=constant))
    assert lines(result) == CHAIN
    assert "K" in result.nodes
    assert any("onstant" in note and "K" in note for note in result.notes)


def test_a_copy_is_named_and_hides_no_edge(chain):
    result = learn(chain.assign(B2=chain.B))
    assert lines(result) >= CHAIN
    assert "B2 is a copy of B" in notes(result)


def test_an_empty_cell_costs_one_row(chain):
    chain.loc[7, "B"] = np.nan
    result = learn(chain)
    assert lines(result) == CHAIN
    assert "499 to 500" in notes(result)


def test_a_column_as_text(chain):
    assert lines(learn(chain.assign(A=chain.A.astype(str)))) == CHAIN
    assert lines(learn(chain.assign(A=np.where(chain.A > 0, "high", "low")))) == CHAIN


def test_salaries_with_stars_are_numbers_with_gaps(chain):
    salary = (500 + 90 * chain.C).round().astype(int).astype(str).mask(chain.index % 6 == 0, "*")
    result = learn(chain.assign(C=salary))
    assert lines(result) == CHAIN
    assert result.settings["test"] in ("fisher-z", "copula")
    assert result.settings["rows_used"] == [416, 500]


def test_integer_codes_are_categories_unless_overridden(chain):
    codes = chain.apply(lambda column: pd.qcut(column, 3, labels=False) + 1)
    assert learn(codes).settings["test"] in ("g-square", "chi-square")
    assert learn(codes, continuous="A").settings["test"] == "general"


def test_a_category_called_none_carries_its_dependence(chain):
    result = learn(chain.assign(A=np.where(chain.A > 0, "Some", "None")))
    assert lines(result) == CHAIN
    assert result.settings["rows_used"] == [500, 500]


def test_many_levels_take_little_memory_and_get_a_word():
    random = np.random.default_rng(0)
    common = random.integers(0, 20, (500, 1))
    frame = pd.DataFrame((common + random.integers(0, 3, (500, 8))) % 20, dtype="category")
    learn(frame)  # Any compiling happens here.
    tracemalloc.start()
    try:
        result = learn(frame)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 100e6
    assert "too little data" in notes(result)


@pytest.mark.parametrize(
    ("options", "choice"),
    [
        ({"algorithm": "pit-stabel"}, "pit-stable"),
        ({"test": "fisher"}, "fisher-z"),
        ({"orientation": "robus"}, "robust"),
        ({"categorial": "A"}, "categorical"),
    ],
)
def test_a_misspelling_lists_the_choices(chain, options, choice):
    with pytest.raises(InputError, match=f"choices are .*{choice}"):
        learn(chain, **options)


SHUFFLES = """
import sys, numpy as np, pandas as pd, pit_ref
frame, random = pd.read_csv(sys.argv[1]), np.random.default_rng(int(sys.argv[2]))
for _ in range(5):
    result = pit_ref.learn(frame[random.permutation(frame.columns)])
    undirected, conflicts = (map(sorted, e) for e in (result.undirected_edges, result.conflicts))
    print(sorted(result.directed_edges), sorted(undirected), sorted(conflicts))
"""


def test_one_acyclic_graph_in_every_column_order_and_hash_seed(tmp_path, monkeypatch):
    """Skewed data with feedback and hidden causes, as in cytometry, so that the tests conflict."""
    random = np.random.default_rng(1)
    weights = (random.random((11, 11)) < 0.2) * random.uniform(0.2, 0.5, (11, 11))
    hidden = random.normal(size=(5000, 2)) @ random.normal(0, 0.4, (2, 11))
    values = (random.normal(size=(5000, 11)) + hidden) @ np.linalg.inv(np.eye(11) - weights)
    frame = pd.DataFrame(np.exp(values / 2)).add_prefix("protein ")
    result = learn(frame)
    assert result.conflicts
    assert nx.is_directed_acyclic_graph(nx.DiGraph(result.directed_edges))

    frame.to_csv(tmp_path / "data.csv", index=False)
    graphs = []
    for seed in "0123":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        command = [sys.executable, "-c", SHUFFLES, tmp_path / "data.csv", seed]
        graphs += subprocess.check_output(command, text=True).splitlines()
    assert graphs == [graphs[0]] * 20
