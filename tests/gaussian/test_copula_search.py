"""The BIC search for copula networks."""

import json
import subprocess
import sys
from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import pit_ref
from bench.simulated import random_network
from pit_ref.cli.main import main
from pit_ref.experiments.networks import load_network


def test_a_third_of_the_fits_gains_as_much_at_100_variables():
    frame = random_network(100).sample(1000)
    few, every = (pit_ref.copula_search(frame, **o).settings for o in ({}, {"shortlist": None}))
    assert few["score_gain"] > 0.999 * every["score_gain"]
    assert few["exact_fits"] < 1 / 3 * every["exact_fits"]


@pytest.mark.parametrize("names", [*permutations("ABC")])
def test_a_collider_is_found_whatever_its_names(names):
    a, b, noise = np.random.default_rng(0).standard_normal((3, 500))
    frame = pd.DataFrame(np.exp([a, b, a + b + noise]).T, columns=names)
    result = pit_ref.learn(frame, algorithm="copula-search")
    assert result.directed_edges == [(names[0], names[2]), (names[1], names[2])]


def test_column_order_and_increasing_functions_change_nothing():
    frame = load_network("ecoli70").sample(300)
    plain, other = map(pit_ref.copula_search, (frame, frame.iloc[:, ::-1] ** 3))
    assert plain.settings == other.settings
    assert set(plain.to_networkx().edges) == set(other.to_networkx().edges)


def test_missing_values_leave_the_complete_rows(chain, skeleton):
    chain.loc[:9, "A"] = np.nan
    result = pit_ref.copula_search(chain)
    assert skeleton(result) == {"AB", "BC"}
    assert "490 complete rows of 500" in result.notes[0]
    assert (result.settings["rows"], result.settings["rows_used"]) == (500, [490, 490])


def test_limits_are_reported():
    frame = load_network("ecoli70").sample(300)
    forest = pit_ref.copula_search(frame, max_size=1)
    assert forest.cut_short == "max_size"
    assert nx.is_forest(forest.to_networkx().to_undirected())
    assert pit_ref.copula_search(frame, seconds=1e-9).cut_short == "seconds"


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda f: f.assign(K=1.5), {}, "'K' is constant"),
        (lambda f: f.assign(T=np.where(f.A > 0, "up", "down")), {}, "'T' is categorical"),
        (lambda f: f.assign(E=np.exp(f.B)), {}, "'B' follow exactly from those of 'E'"),
        (lambda f: f.head(4), {}, "too few rows"),
        (lambda f: load_network("arth150").sample(12), {}, "too few rows|more rows"),
        (lambda f: pit_ref.Oracle(nx.DiGraph()), {}, "needs a table"),
        (lambda f: f.corr(), {"rows": 500}, "needs rows of observations"),
        (lambda f: f, {"alpha": 0.05}, "alpha does not apply"),
        (lambda f: f, {"shortlist": 0}, "shortlist must be"),
        (lambda f: f, {"shortlst": 1}, "the choices are .*shortlist"),
    ],
)
def test_bad_input_names_its_cause(chain, change, options, message):
    with pytest.raises(pit_ref.InputError, match=message):
        pit_ref.learn(change(chain), "copula-search", **options)


def test_the_command_writes_every_text_format(chain, tmp_path, capsys):
    chain.to_csv(path := tmp_path / "chain.csv", index=False)
    outputs = [f"-o{tmp_path}/out.{kind}" for kind in ("json", "csv", "dot", "graphml")]
    assert main(["learn", str(path), "--algorithm", "copula-search", *outputs]) == 0
    assert "exact fits" in capsys.readouterr().out
    document = json.loads((tmp_path / "out.json").read_text())
    assert document["undirected_edges"] == [["A", "B"], ["B", "C"]]
    assert nx.read_graphml(tmp_path / "out.graphml").number_of_edges() == 4


def test_bench_runs_a_gaussian_network_apart_from_the_discrete(tmp_path, capsys):
    options = ["--rows", "200", "--repeats", "1", "--jobs", "1", "-o", str(tmp_path)]
    assert main(["bench", "ecoli70", "asia", *options]) == 2
    assert "ecoli70 is Gaussian" in capsys.readouterr().err
    assert main(["bench", "ecoli70", *options]) == 0
    runs = pd.read_csv(tmp_path / "runs.csv", index_col="method")
    assert runs.shd["copula"] < runs.shd["fisher-z"]
    assert runs.exact_fits["copula-search"] < runs.exact_fits["unscreened-search"]


def test_the_pc_core_does_not_import_it():
    code = "import sys, pit_ref.learning.learn, pit_ref.independence.data; print(*sys.modules)"
    assert b"pit_ref.learning.score." not in subprocess.check_output([sys.executable, "-c", code])
