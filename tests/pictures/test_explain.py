"""`pit explain`: what it reads, what it says, and what it refuses."""

import json
import re
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pit_ref
from pit_ref.algorithms.rules import ALGORITHMS
from pit_ref.cli.main import main
from pit_ref.graphs.reading.typed import parse_dag, typed
from pit_ref.harness.paper import select
from pit_ref.harness.witness import write_witness
from pit_ref.reports.explain.explanation import Explanation
from pit_ref.reports.explain.replay import Replay
from pit_ref.strategies import dags

WITNESS = "0>5 1>0 1>4 2>0 2>3 3>5 4>0 6>4"
REFUTED = [c.id for c in select(["theorem-1", "proposition-1"]) if c.recorded == "refuted"]


@pytest.fixture
def explain(capsys):
    def run(*words):
        """The output, with each run of white space as one space."""
        assert main(["explain", *words]) == 0
        return " ".join(capsys.readouterr().out.split())

    return run


@pytest.mark.parametrize(
    ("text", "nodes", "edges"),
    [
        ("B>A C", "BAC", ["BA"]),
        ("A -> B <- C; D → A,\nE ← D", "ABCDE", ["AB", "CB", "DA", "DE"]),
        ("C B A A>B>C", "CBA", ["AB", "BC"]),
        ("10>9 2", ["2", "9", "10"], [("10", "9")]),
        ("IL-6->'a > b' \"x-ray\"", ["IL-6", "a > b", "x-ray"], [("IL-6", "a > b")]),
    ],
)
def test_typed_edges(text, nodes, edges):
    dag = parse_dag(text)
    assert (list(dag), set(dag.edges)) == (list(nodes), set(map(tuple, edges)))


@pytest.mark.parametrize("name", ["a b", "<b>", 'say "x"', "it's", "CD4-", "-1", "体重"])
def test_a_printed_edge_can_be_typed_back(name):
    assert list(parse_dag(f"{typed(name)}>z y>{typed(name)}")) == [name, "z", "y"]


def test_the_witness_is_explained(explain):
    text = explain(WITNESS, "-a", "bpit-printed", "-a", "bpit")
    for fact in (
        "bpit-printed: WRONG, with the false edge 6 → 5, in 176 tests",
        "bpit: the true CPDAG, in 175 tests",
        "Why bpit-printed keeps 5 – 6",
        "with 6 – 0 and 5 – 4 gone, they have no common neighbour",
        "independent given B ∪ U = {0, 1, 2, 4}",
        "m − |B ∩ Adj(5)| = 2 − |{0}| = 1, so it is skipped",
        "overlooks 3,",
        "m − |P ∖ W| = 2 − |{0, 3}| = 0",
        "the same questions until level 2, 5 – 6 from 5",
    ):
        assert fact in text
    assert "Why bpit keeps" not in text


def test_the_order_decides_the_run(explain):
    text = explain(WITNESS, "-a", "bpit-printed", "--order", "6 5 4 3 2 1 0 new")
    assert "order: 6 5 4 3 2 1 0 new" in text
    assert "the true CPDAG" in text


def test_a_true_edge_is_followed(explain):
    text = explain("A>C B>C C>D", "--pair", "D", "C", "-a", "pc,pit")
    assert "The DAG has C → D, so no set separates them" in text
    assert "The edge stays, as C → D" in text
    assert "collider A → C ← B, as C is not in ∅ by Meek's rules: C → D" in text


def test_the_extra_test_is_located(explain):
    text = explain("1>3 1>2>0>4", "-a", "bpit,pc")
    assert "bpit runs more tests (1 more in all): level 1, 2 – 4 from 2: 2 against 1" in text
    assert "Nowhere" in explain("A>B", "-a", "pc,pit")


def test_all_shows_every_question(explain):
    levels = explain(WITNESS, "-a", "pc", "--all").split("Level by level")[1]
    assert len(re.findall("[{∅]", levels.split("Orientation")[0])) == 181


@pytest.mark.parametrize("claim", REFUTED)
def test_a_refuted_claim_runs_its_algorithms(explain, claim):
    text = explain(claim)
    assert text.startswith(f"Witness for {claim}")
    assert "They ask the same questions until" in text
    assert ("Why" in text) == claim.startswith("theorem-1")


def test_a_claim_about_no_run_shows_none(explain):
    text = explain("lemma-4")
    assert "X = 0 and Y = 3 are apart, yet dependent given the separator {4} of X" in text
    assert "Outcome" not in text


def test_a_witness_keeps_its_knowledge(explain):
    text = explain("knowledge/rules-1-3")
    assert "Knowledge(forbidden=[(2, 3)])" in text
    assert "pit: correct" in text


def test_a_users_algorithms_are_explained(explain):
    Path("mine.py").write_text(
        "import pit_ref\n"
        "common = pit_ref.algorithm(lambda graph, x, y: graph[x] & graph[y], name='common')\n"
        "lazy = pit_ref.algorithm(search=lambda search: search.independent(2, 0, 0), name='lazy')"
    )
    text = explain("0>3 1>0 2>1", "-a", "mine.py:common", "-a", "pit")
    assert "Why common keeps 2 – 3 No set that was tried separates them." in text
    text = explain("A>B C>B", "-a", "mine.py:lazy")
    assert "found independent given ∅, but the edge stayed" in text
    assert "edge removed" not in text


def test_files_and_networks_are_read(explain, awkward):
    graph = {"nodes": list(awkward), "edges": list(awkward.edges)}
    Path("bare.json").write_text(json.dumps(graph))
    write_witness(Path("witness.json"), "theorem-1/bpit-printed", graph, "it \x1b[2Jfails")
    assert "pit-stable: the true CPDAG" in explain("bare.json")
    text = explain("witness.json")
    assert "keeps </svg><img src=x> – Давление]]><!--" in text
    assert r"it \x1b[2Jfails" in text
    assert "pc: the true CPDAG, in 156 tests" in explain("Asia", "-a", "pc")


def test_the_output_of_check_is_read(explain, capsys):
    Path("empty.py").write_text(
        "import networkx\nf = lambda v, _: networkx.empty_graph(v, networkx.DiGraph)"
    )
    assert main(["check", "empty.py:f", "--json", "--witness", "witness.json"]) == 1
    Path("report.json").write_text(capsys.readouterr().out)
    for path in ("witness.json", "report.json"):
        assert "The DAG: 2 nodes, 1 edge" in explain(path)


def test_a_run_that_would_explode_is_stopped(explain):
    star = " ".join(f"hub>{v}" for v in range(20))
    text = explain(star, "-a", "pc,pit", "--max-tests", "3000", "--pair", "hub", "7", "-o", "a.svg")
    assert "pc: stopped in level 2" in text
    assert "pit: the true CPDAG" in text
    assert "still there when the run was stopped" in text
    assert len(text) < 6000
    assert re.findall("<title>(p[a-z]+):", Path("a.svg").read_text(encoding="utf-8")) == ["pit"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["A>B>A"], "cycle: A → B → A"),
        (["A>B C>"], "cannot read '>' at character 6"),
        (["A>B B-C"], "'B-C' is not an arrow"),
        (["A>B B -- C"], "'--' is not an arrow"),
        (["A"], "edges in quotes"),
        (["theorem-1/pit"], "not a refuted claim; these are: theorem-1/bpit-printed"),
        (["copula/lemma-5.1-printed"], "not about DAGs"),
        (["A>B", "-a", "ges"], "unknown algorithm"),
        (["A>B", "-a", "pc,pit,bpit"], "at most two"),
        (["A>B", "--pair", "A", "Z"], "no node 'Z'"),
        (["A>B", "--pair", "A", "A"], "two different"),
        (["A>B", "--order", "B"], "leaves out 'A'"),
        (["A>B", "--order", "B A B"], "'B' twice"),
        (["A>B", "--max-tests", "0"], "at least 1"),
        (["A>B", "-o", "a.gif"], ".svg, .png or .pdf"),
        (["A>B", "-o", "missing/a.svg"], "cannot write"),
        ([" ".join(f"{v}>{v + 1}" for v in range(999))], "499,500 questions"),
    ],
)
def test_bad_arguments_are_refused(words, message, capsys):
    assert main(["explain", *words]) == 2
    out, error = capsys.readouterr()
    assert (out, message in error) == ("", True), error


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{", "not valid JSON"),
        ("[]", "must have the form"),
        ('{"verdict": "holds", "counterexample": null}', "no counterexample"),
        ('{"version": 2, "counterexample": {}}', "version 2"),
        ('{"nodes": ["A"], "edges": [["A", "B"]]}', "unknown node 'B'"),
    ],
)
def test_bad_files_are_refused(content, message, capsys):
    Path("bad.json").write_text(content)
    assert main(["explain", "bad.json"]) == 2
    assert message in capsys.readouterr().err


@settings(max_examples=60)
@given(dags(max_nodes=8), st.sampled_from(sorted(ALGORITHMS)))
def test_the_sets_shown_are_those_that_the_run_used(dag, name):
    graph, level = nx.complete_graph(dag), -1
    for step in Replay(dag, name).steps.values():
        if step.level > level:
            level, basis = step.level, graph.copy() if ALGORITHMS[name].stable else graph
        assert set(step.neighbours) == set(basis[step.x])
        assert set(step.common_neighbours) == set(nx.common_neighbors(basis, step.x, step.y))
        assert {*step.candidates, *step.credited} <= set(step.neighbours) - {step.y}
        assert step.smallest == max(0, step.level - len(step.credited))
        if step.removed:
            graph.remove_edge(step.x, step.y)


@pytest.mark.parametrize("names", [("pc", "opt-bpit"), ("bpit-printed", "pit-stable")])
def test_a_run_can_stop_anywhere(witness, names):
    needed = max(pit_ref.learn(pit_ref.Oracle(witness), name).n_distinct_tests for name in names)
    for limit in range(21, needed + 2, 3):
        text = Explanation(witness, names, (5, 6), limit).text()
        assert ("stopped" in text) == (limit < needed)


def test_the_empty_graph_is_explained():
    assert "the true CPDAG, in 0 tests" in Explanation(nx.DiGraph(), ["pc", "pit"]).text()


def test_the_manual_quotes_the_output(explain):
    manual = (Path(__file__).parents[2] / "docs" / "explain.md").read_text(encoding="utf-8")
    quoted = manual.split("```text")[1].split("```")[0]
    assert explain("theorem-1/bpit-printed").startswith(" ".join(quoted.split()))
    assert "Why" in quoted
