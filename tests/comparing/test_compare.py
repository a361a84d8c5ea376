"""`pit compare`, held to runs made one at a time through `learn`."""

import json
import shlex
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import pit_ref
from pit_ref.cli.main import main
from pit_ref.comparing import match
from pit_ref.comparing.duel import compare
from pit_ref.comparing.rivals import DISTINCT, rival_named
from pit_ref.comparing.scorecard import BEST, WORST
from pit_ref.graphs.classes import labelled_classes
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.generators.plain import random_dag
from pit_ref.graphs.reading.typed import parse_dag
from pit_ref.reports.savings import savings_text


@pytest.fixture(autouse=True)
def little_effort(monkeypatch):
    monkeypatch.setattr(match, "COMPILED", match.Effort(4, (8,), 40, 12, 100_000))
    monkeypatch.setattr(match, "INTERPRETED", match.Effort(4, (6,), 3, 2, 200))
    monkeypatch.setattr("pit_ref.comparing.duel.DEFAULT_SECONDS", 600)


def run(dag, algorithm):
    return pit_ref.learn(pit_ref.Oracle(dag), algorithm)


def pc_function(nodes, independent):
    return pit_ref.learn(pit_ref.CustomTest(nodes, independent), "pc").to_networkx()


def test_the_sweep_agrees_with_single_runs():
    size = compare("bpit", "pit", networks=[])["sizes"][2]
    runs = [[run(dag, name) for name in ("bpit", "pit")] for dag in labelled_classes(4)]
    distinct = np.array([[each.n_distinct_tests for each in pair] for pair in runs])
    a, b = distinct.T
    assert size["nodes"] == 4
    assert size["classes"] == size["dags"] == 185
    assert size["distinct"] == distinct.sum(axis=0).tolist()
    assert size["calls"] == [sum(pair[side].n_tests for pair in runs) for side in (0, 1)]
    assert [size["wins"], size["ties"], size["losses"]] == [sum(a < b), sum(a == b), sum(a > b)]
    assert np.divide(*size["best"]["questions"]) == min(a / b)
    assert np.divide(*size["worst"]["questions"]) == max(a / b)


@pytest.mark.parametrize(("by", "count"), [("distinct", "n_distinct_tests"), ("calls", "n_tests")])
def test_each_typed_dag_gives_its_counts_again(by, count):
    for size in compare("pit", "pc", by=by, networks=[])["sizes"]:
        for extreme in (size["best"], size["worst"]):
            dag = parse_dag(extreme["dag"])
            assert len(dag) == size["nodes"]
            assert extreme["questions"] == [getattr(run(dag, a), count) for a in ("pit", "pc")]


def test_a_climb_goes_either_way():
    game = match.Match([rival_named("pit"), rival_named("pc")], DISTINCT, seed=0)
    start = parse_dag("0>1 1>2 2>3 3>4 3>5 6>5 6>7")
    middle = run(start, "pit").n_distinct_tests / run(start, "pc").n_distinct_tests
    best, worst = (
        np.divide(*game.climb(8, 0, sign, Dag.from_networkx(start)).extremes[sign].questions)
        for sign in (BEST, WORST)
    )
    assert 2 * best < middle < worst == 1


def test_the_search_finds_the_star_and_stays_out_of_the_shares():
    found = compare("pit", "pc", networks=[])
    size = found["sizes"][-1]
    assert size["best"]["questions"][0] == 28  # Each pair once
    assert max(degree for _, degree in parse_dag(size["best"]["dag"]).in_degree) == 7
    assert size["dags"] == 3 * 40 < size["tried"]
    assert found == compare("pit", "pc", networks=[]) != compare("pit", "pc", networks=[], seed=1)


def test_a_mutated_dag_is_another_dag():
    rng = np.random.default_rng(0)
    dags = [random_dag(rng, 6, 3)]
    for _ in range(300):
        dags.append(match.mutated(rng, dags[-1]))
        assert nx.is_directed_acyclic_graph(dags[-1].to_networkx())
    assert len(set(dags)) > 150


def test_a_function_is_counted_as_the_algorithm_is():
    found = compare(pc_function, "pc", networks=[])
    assert [learner["wrong"] for learner in found["learners"]] == [0, 0]
    for size in found["sizes"]:
        assert size["ties"] == size["dags"] > 0
        assert len(set(size["largest_set"])) == 1
    assert "few and small" in savings_text(found)


def test_a_program_is_compared(capsys, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])
    program = shlex.join([sys.executable, "-m", "tests.checking.program"])
    assert main(["compare", "--command", program, "pc", "--json", "--networks"]) == 0
    assert json.loads(capsys.readouterr().out)["sizes"][2]["dags"] == 185


def test_a_wrong_learner_is_named_first(tmp_path, capsys):
    (tmp_path / "lazy.py").write_text(
        "import networkx as nx\n"
        "def lazy(nodes, independent):\n"
        "    print('noise')\n"
        "    return nx.complete_graph(nodes, nx.DiGraph)\n"
    )
    assert main(["compare", "pit", f"{tmp_path}/lazy.py:lazy", "--networks"]) == 1
    first, second = capsys.readouterr().out.splitlines()[:2]
    assert "never wrong" in first
    assert "WRONG" in second
    assert 'fails on "0 1"' in second


def test_a_learner_that_raises_is_wrong():
    found = compare(lambda nodes, independent: 1 / 0, "pit", networks=[])
    assert found["learners"][0]["wrong"] == found["learners"][0]["runs"] > 0
    assert "ZeroDivisionError" in found["notes"][0]


def test_an_algorithm_that_does_not_compile_runs_all_the_same():
    plain = pit_ref.algorithm(lambda graph, x, y: json.loads(str(graph[x])), name="plain")
    found = compare(plain, "pc", networks=[])
    assert "plain Python" in found["notes"][0]
    assert found["sizes"][2]["ties"] == 185


def test_a_learner_that_hangs_runs_out_of_time():
    def hang(nodes, independent):
        while True:
            pass

    found = compare(hang, "pit", seconds=0.5, networks=[])
    assert found["learners"][0]["runs"] == 0
    assert "Time ran out" in savings_text(found)


def test_a_costly_network_is_shown_and_left_out_of_the_mean():
    pytest.importorskip("pgmpy")
    found = compare("pit", "pc", networks=["asia", "hailfinder"])
    assert [run["status"] for run in found["networks"][1]["runs"]] == ["right", "too costly"]
    assert found["networks_mean"]["networks"] == 1
    assert found["networks_mean"]["distinct"] == pytest.approx(92 / 111)
    assert "too costly" in savings_text(found)


def test_a_wrong_run_is_marked_and_left_out_of_the_mean():
    pytest.importorskip("pgmpy")
    found = compare(lambda nodes, independent: independent(0, 0), "pit", networks="asia")
    assert found["networks_mean"] is None
    assert "WRONG 0" in savings_text(found)
    assert "tested against itself" in found["notes"][0]


@pytest.mark.parametrize(
    "words", ["pit nothing", "pit pc --seconds 0", "pit pc --seed -1", "pit pc --networks nowhere"]
)
def test_bad_input_is_refused(words, capsys):
    assert main(["compare", *words.split()]) == 2
    assert capsys.readouterr().err.startswith("pit: ")
