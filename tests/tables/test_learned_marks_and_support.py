"""What `pit learn` shows and writes of a PAG, and of resamples."""

import json
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pygraphviz
import pytest

import pit_ref
from pit_ref.cli.main import main
from pit_ref.graphs.comparison import marks_of
from pit_ref.graphs.reading.graph_files import read_dag
from pit_ref.graphs.support import Support
from pit_ref.reports.learned.exports import TEXTS, write
from pit_ref.reports.learned.findings import KINDS, Findings
from pit_ref.reports.learned.summary import summary
from pit_ref.tables.assembly import as_table

TRUTH = "A -> B\nU -> B\nU -> C\nD -> C\nB -> E\nF -> G\n"
PAG = {("B", "E"): "->", ("B", "C"): ">>", ("A", "B"): "o>", ("D", "C"): "o>", ("F", "G"): "oo"}
FCI = "data.csv", "--algorithm", "fci-pit"


@pytest.fixture(autouse=True)
def frame(tmp_path, monkeypatch):
    """Drawn from `TRUTH`, with U hidden."""
    monkeypatch.chdir(tmp_path)
    a, b, c, d, e, f, g, u = np.random.default_rng(0).normal(size=(8, 2000))
    b, c = a + u + b, d + u + c
    frame = pd.DataFrame({"A": a, "B": b, "C": c, "D": d, "E": b + e, "F": f, "G": f + g})
    frame.to_csv("data.csv", index=False)
    Path("truth.txt").write_text(TRUTH)
    return frame


@pytest.fixture
def run(capsys):
    def learn(*words, status=0):
        assert main(["learn", *words]) == status
        return " ".join(capsys.readouterr()[bool(status)].split())

    return learn


def test_the_summary_explains_each_kind_of_edge(run):
    text = run(*FCI)
    assert all(edge in text for edge in ("B → E", "B ↔ C", "A o→ B", "D o→ C", "F o–o G"))
    assert all(KINDS[marks] in text for marks in PAG.values())
    assert "hidden common cause" not in run("data.csv", "--drop", "C")


def test_every_format_keeps_the_marks(run):
    run(*FCI, *(word for extension in TEXTS for word in ("-o", f"pag{extension}")))
    document = json.loads(Path("pag.json").read_text())
    assert {tuple(each["edge"]): each["marks"] for each in document["marks"]} == PAG

    signs = {"tail": "-", "none": "-", "arrowhead": ">", "normal": ">", "circle": "o", "odot": "o"}
    rows = pd.read_csv("pag.csv").itertuples()
    assert {(r.source, r.target): signs[r.source_mark] + signs[r.target_mark] for r in rows} == PAG
    dot = pygraphviz.AGraph("pag.dot")
    assert {
        tuple(e): signs[e.attr["arrowtail"] or "none"] + signs[e.attr["arrowhead"] or "normal"]
        for e in dot.edges()
    } == PAG
    marks = marks_of(nx.read_graphml("pag.graphml"))
    assert {(a, b): marks[b, a] + marks[a, b] for a, b in PAG} == PAG
    assert len(marks) == 10
    lines = Path("pag.dagitty").read_text().replace('"', "").splitlines()
    assert {"pag {", "B -> E", "B <-> C", "A @-> B", "D @-> C", "F @-@ G"} < set(lines)


@pytest.mark.parametrize("extension", TEXTS)
@pytest.mark.parametrize("columns", ["A,B,C,D,E", "A,B,C", "F,G"])
def test_a_pag_is_not_read_back_as_a_dag(run, extension, columns):
    run(*FCI, "--columns", columns, "-o", f"pag{extension}")
    with pytest.raises(pit_ref.InputError, match="must be a DAG"):
        read_dag(f"pag{extension}")


@pytest.mark.parametrize("text", ["A o→ B", "A → B\nB o–o C", "digraph {A -> B [arrowhead=odot]}"])
def test_a_circle_is_not_read_as_a_name_or_an_arrow(text):
    Path("pag.txt").write_text(text, encoding="utf-8")
    with pytest.raises(pit_ref.InputError, match="must be a DAG"):
        read_dag("pag.txt")


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--dag=out.dot", "a DAG cannot hold the marks of fci's graph"),
        ("--tier=A", "fci does not support knowledge"),
        ("--knowledge=absent.txt", "fci does not support knowledge"),
    ],
)
def test_refusals_come_before_the_table_is_read(run, option, message):
    assert message in run("absent.csv", "--algorithm", "fci", option, status=2)


def test_nodes_of_the_truth_that_are_not_columns_are_hidden(run):
    text = run(*FCI, "--truth", "truth.txt", "-o", "out.svg")
    assert "distance: 0 (PAG)" in text
    assert "U as hidden" in text
    assert "hidden node" in Path("out.svg").read_text()
    Path("truth.txt").write_text(TRUTH.replace("D -> C", "C -> D"))
    scores = json.loads(run(*FCI, "--truth", "truth.txt", "--json"))["comparison"]
    assert (scores["pag_shd"], scores["misdirected_edges"]) == (2, [["B", "C"], ["D", "C"]])


def test_resamples_on_the_command_line(run, frame):
    listed = json.loads(run(*FCI, "--resamples", "6", "--seed", "3", "--json"))["support"]
    support = pit_ref.learn(frame, "fci-pit", resamples=6, seed=3).support
    assert len(listed) == len(support)
    assert all(each["marks"] == support.marks(*each["edge"]) for each in listed)


@pytest.fixture
def findings(frame):
    """The graph is F – G. Three of four resamples have that edge, and two have A → F."""
    table, support = as_table(frame[["A", "F", "G"]]), Support("AFG")
    for arcs in (["FG", "AF"], ["FG", "AF"], ["FG", "GF"], ["AG"]):
        support.count(marks_of(nx.DiGraph(arcs)))
    return Findings(replace(pit_ref.learn(table), support=support), table)


def test_the_summary_shows_support_and_likely_edges(findings):
    text = " ".join(" ".join(summary(findings)).split())
    assert "0.75 (→ 0.50, – 0.25)" in text
    assert "or more: 1 A, F 0.50 (→ 0.50)" in text


def test_files_show_support_and_likely_edges(findings):
    for extension in TEXTS:
        write(findings, Path(f"out{extension}"))
    columns = ["support", "support_as_shown", "support_forward", "support_backward", "missed"]
    rows = pd.read_csv("out.csv", index_col=[0, 1])[columns]
    assert rows.T.to_dict("list") == {
        ("F", "G"): [0.75, 0.25, 0.5, 0, False],
        ("A", "F"): [0.5, 0, 0.5, 0, True],
    }
    listed = json.loads(Path("out.json").read_text())["support"]
    assert [(e["share"], e["missed"]) for e in listed] == [(0.75, False), (0.5, True), (0.25, True)]
    assert nx.read_graphml("out.graphml").edges["G", "F"]["support_backward"] == 0.5
    dot = pygraphviz.AGraph("out.dot")
    assert [edge.attr["support"] for edge in dot.edges()] == ["0.75"]
    assert all("missed: A" in Path(f"out.{e}").read_text("utf-8") for e in ("dot", "graphml"))


@pytest.mark.parametrize("extension", TEXTS)
def test_a_dag_gains_no_edge_from_its_support(findings, extension):
    write(findings.as_dag(), path := Path(f"dag{extension}"))
    assert [sorted(edge) for edge in read_dag(path).edges] == [["F", "G"]]
