"""`pit learn`, as its user meets it."""

import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from pit_ref.algorithms.rules import ALGORITHMS
from pit_ref.cli.main import main
from pit_ref.graphs.reading.graph_files import read_dag
from pit_ref.independence.data import TESTS
from pit_ref.learning.learn import ORIENTATIONS
from pit_ref.reports.learned import exports

ARROWS = [["A", "C"], ["B", "C"], ["C", "D"]]


@pytest.fixture(autouse=True)
def frame(tmp_path, monkeypatch):
    """A → C ← B, C → D, and E – F, in data.csv."""
    monkeypatch.chdir(tmp_path)
    a, b, c, d, e, f = np.random.default_rng(0).normal(size=(6, 600))
    frame = pd.DataFrame({"A": a, "B": b, "C": a + b + c, "D": a + b + c + d, "E": e, "F": e + f})
    frame.to_csv("data.csv", index=False)
    return frame


@pytest.fixture
def pit(capsys):
    def run(*words, status=0):
        assert main(["learn", *words]) == status
        output = capsys.readouterr()
        return output.err if status else json.loads(output.out) if "--json" in words else output.out

    return run


def test_summary(pit, frame):
    frame.assign(id=range(600), G=np.arange(600) // 200).to_csv("data.csv", index=False)
    text = " ".join(pit("data.csv").split())
    for part in ("general test", "600 rows", "continuous: A, B", "G (3)", "id (a row number)"):
        assert part in text
    for part in ("A → C", "E – F", "A, B ∅", "A, D {C}", "Without edges: G"):
        assert part in text


def test_json(pit):
    document = pit("data.csv", "--json", "--alpha", "0.02", "-o", "out.json")
    assert document == json.loads(Path("out.json").read_text())
    assert (document["version"], document["settings"]["alpha"]) == (1, 0.02)
    assert (document["directed_edges"], document["undirected_edges"]) == (ARROWS, [["E", "F"]])
    assert [entry["largest"] <= 0.02 for entry in document["p_values"]] == [True] * 4
    assert len(document["sepsets"]) == 15 - 4


def test_json_of_a_wide_table_lists_only_the_sets_that_are_not_empty(pit, monkeypatch):
    expected = [entry for entry in pit("data.csv", "--json")["sepsets"] if entry["given"]]
    monkeypatch.setattr(exports, "MAX_LISTED_PAIRS", 5)
    document = pit("data.csv", "--json")
    assert (document["sepsets_listed"], document["sepsets"]) == ("nonempty", expected)
    assert {"pair": ["A", "D"], "given": ["C"]} in expected


def test_columns_and_types(pit):
    document = pit(
        "data.csv", "--json", "--columns", "[A-D]", "--drop", "A,B", "--categorical", "C"
    )
    assert [(c["name"], c["type"]) for c in document["columns"]] == [
        ("C", "categorical"),
        ("D", "continuous"),
    ]


@pytest.mark.parametrize(("option", "value"), [("--max-size", "0"), ("--seconds", "1e-9")])
def test_a_result_cut_short_says_so(pit, option, value):
    assert "CUT SHORT" in pit("data.csv", option, value)


def test_help_names_every_choice(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "500")
    with pytest.raises(SystemExit):
        main(["learn", "--help"])
    words = capsys.readouterr().out.replace(",", " ").split()
    assert {*ALGORITHMS, *TESTS, *ORIENTATIONS} <= set(words)


def test_names_stay_text(pit, frame):
    names = ["=1+1", 'say "hi"\\', "<b>&amp;", "red\x1b[31m", "体重, kg", "two\nlines"]
    frame.set_axis(names, axis=1).to_csv("data.csv", index=False)
    outputs = [
        f"-oout.{kind}" for kind in ("csv", "dot", "graphml", "svg", "png", "json", "dagitty")
    ]
    assert "\x1b" not in pit("data.csv", *outputs) + pit("data.csv", "--drop", "x", status=2)
    shown = [*names[:3], r"red\x1b[31m", names[4], r"two\nlines"]

    assert json.loads(Path("out.json").read_text())["nodes"] == names
    rows = list(csv.reader(Path("out.csv").read_text("utf-8").splitlines()))
    assert [row[:3] for row in rows[1::3]] == [["'=1+1", shown[2], "true"], [*shown[4:], "false"]]
    graph = nx.read_graphml("out.graphml")
    assert (list(graph), graph.number_of_edges()) == (shown, 5)
    dot = Path("out.dot").read_text("utf-8")
    assert r'"say \"hi\"\\" -> "<b>&amp;"' in dot
    assert 'label="<b>&amp;amp;"' in dot
    assert r'"say \"hi\"\ " -> "<b>&amp;"' in Path("out.dagitty").read_text("utf-8")
    assert shown[2] in ElementTree.parse("out.svg").getroot().itertext()
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("kind", ["json", "csv", "dot", "graphml", "dagitty"])
def test_one_dag_is_exported_and_reads_back(pit, kind):
    pit("data.csv", "--dag", f"dag.{kind}", "-o", f"class.{kind}")
    assert sorted(map(list, read_dag(f"dag.{kind}").edges)) in (
        [*ARROWS, ["E", "F"]],
        [*ARROWS, ["F", "E"]],
    )
    assert pit("data.csv", "--json", "--truth", f"dag.{kind}")["comparison"]["cpdag_shd"] == 0
    assert "--dag" in pit("data.csv", "--truth", f"class.{kind}", status=2)


def test_a_matrix_in_tetrads_format(pit, frame):
    rows = (" ".join(map(str, row[: i + 1])) for i, row in enumerate(frame.cov().to_numpy()))
    Path("data.cov.txt").write_text("\n".join(["600", " ".join(frame), *rows]))
    assert pit("data.cov.txt", "--json")["directed_edges"] == ARROWS
    assert "70 rows, 5 columns" in pit("data.cov.txt", "--rows", "70", "--drop", "F")


def test_counts(pit, frame):
    signs = frame[["A", "B", "C"]] > 0
    signs.to_csv("full.csv", index=False)
    signs.value_counts().reset_index(name="Freq").to_csv("data.csv")
    full, counted = pit("full.csv", "--json"), pit("data.csv", "--json", "--counts", "Freq")
    assert counted["directed_edges"] == full["directed_edges"] == ARROWS[:2]
    assert counted["p_values"] == full["p_values"]
    assert "--counts Freq" in pit("data.csv", status=2)


def test_knowledge_directs_an_edge_and_each_format_says_so(pit):
    Path("known.txt").write_text("tier: f\ntier: e\nrequire: A -> E\nforbid: D -> A")
    outputs = [f"-oout.{kind}" for kind in ("json", "csv", "dot", "graphml", "dagitty")]
    text = " ".join(pit("data.csv", "--knowledge", "known.txt", "--drop", "D", *outputs).split())
    for part in (
        "tier 1: F",
        "in no tier: A, B, C",
        "A → E known, disputed",
        "about D is not used",
    ):
        assert part in text

    document = json.loads(Path("out.json").read_text())
    assert document["known_edges"] == [["A", "E"], ["F", "E"]]
    assert ["A", "E"] in document["disagreements"]
    assert document["knowledge"]["tiers"] == [["F"], ["E"]]
    rows = csv.DictReader(Path("out.csv").read_text().splitlines())
    assert [row["source"] + row["target"] for row in rows if row["known"] == "true"] == ["AE", "FE"]
    assert nx.read_graphml("out.graphml").edges["A", "E"]["disputed"]
    assert '"A" -> "E" [known=true' in Path("out.dot").read_text("utf-8")
    assert '"A" -> "E" [known,disputed]' in Path("out.dagitty").read_text()


def test_tiers_on_the_command_line(pit):
    assert ["F", "E"] in pit("data.csv", "--json", "--tier", "A,F", "--tier", "*")["known_edges"]
    assert "--tier: no column is named 'Q'" in pit("data.csv", "--tier", "Q", status=2)


def test_an_untested_edge_is_shown_as_such(pit, frame):
    apart = {"E": frame.E.where(frame.index < 300), "F": frame.F.where(frame.index >= 300)}
    frame.assign(**apart).to_csv("data.csv", index=False)
    assert "E – F untested" in " ".join(pit("data.csv", "-o", "out.csv").split())
    assert "E,F,false,,false,true,false,false" in Path("out.csv").read_text()
    assert pit("data.csv", "--json")["untested"] == [["E", "F"]]


TRUTHS = {
    "edges": "from,to\nA,C\nB,C\nC,D\nE,F\nA,E\n",
    "spaces": "# known\na c\nb c\nc d\ne f\na e\n",
    "arrows": "A -> C\nC <- B\nC --> D\nE → F\nA->E\n",
    "json": json.dumps({"nodes": list("ABCDEF"), "edges": [*ARROWS, ["E", "F"], ["A", "E"]]}),
    "tetrad": "Graph Nodes:\nA;B;C;D;E;F\n\nGraph Edges:\n"
    "1. A --> C dd nl\n2. B --> C\n3. C --> D\n4. E --> F\n5. A --> E\n\nGraph Attributes:\nBIC: 1",
}


@pytest.mark.parametrize("form", TRUTHS)
def test_comparison(pit, form):
    Path("truth").write_text(TRUTHS[form], "utf-8")
    comparison = pit("data.csv", "--json", "--truth", "truth")["comparison"]
    assert (comparison["cpdag_shd"], comparison["lost_edges"]) == (1, [["A", "E"]])
    assert "1 lost edge: A – E" in pit("data.csv", "--truth", "truth")


def test_comparison_with_a_network(pit):
    pytest.importorskip("pgmpy")
    from pit_ref.experiments.networks import load_network

    load_network("earthquake").sample(20_000).to_csv("data.csv", index=False)
    document = pit("data.csv", "--json", "--truth", "earthquake", "--drop", "MaryCalls")
    assert document["comparison"]["cpdag_shd"] == 0
    assert "leaves out the true graph's MaryCalls" in document["notes"][-1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A,B\nB,A", "cycle"),
        ("A --- B", "line 1 is not a directed edge"),
        ("A,B\nA,B,C", "line 2 is not an edge"),
        ("X,Y", "other variables"),
        ('{"edges": [1]}', "1 is not a pair"),
    ],
)
def test_bad_truth(pit, text, message):
    Path("truth").write_text(text)
    assert message in pit("data.csv", "--truth", "truth", status=2)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("absent.csv", "absent.csv: No such file"),
        ("data.csv --alpha 1", "between 0 and 1"),
        ("data.csv --algorithm pcc", "pc-stable"),
        ("data.csv --threads 0", "at least 1"),
        ("data.csv --decimal x", "decimal mark"),
        ("data.csv --encoding x", "unknown encoding"),
        ("data.csv --columns Z*", "no column is named 'Z*'"),
        ("absent.csv -o out.gif", ".graphml"),
        ("data.csv -o g.dot --dag ./g.dot", "would both write"),
        ("data.csv --knowledge absent.txt", "absent.txt: No such file"),
        ("data.csv --rows 100", "only for a correlation or covariance matrix"),
        ("absent.csv -o absent/out.json", "cannot write"),
    ],
)
def test_bad_options(pit, words, message):
    assert message in pit(*words.split(), status=2)
    assert os.listdir() == ["data.csv"]


def test_an_input_is_never_overwritten(pit):
    Path("truth.csv").write_text("A,C\n")
    Path("link.csv").symlink_to("data.csv")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for source, output in (("link", "data"), ("data", "link"), ("data", "truth")):
        words = f"{source}.csv", "--truth", "truth.csv", "-o", f"./{output}.csv"
        assert "it is the input" in pit(*words, status=2)
    with open("data.csv") as stdin:
        command = [sys.executable, "-m", "pit_ref", "learn", "-", "-o", "data.csv"]
        assert subprocess.run(command, stdin=stdin, capture_output=True).returncode == 2
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_an_interrupt_while_writing_keeps_the_old_file(pit, monkeypatch):
    def half_written(path, text, encoding):
        path.write_bytes(text[:9].encode())
        raise KeyboardInterrupt

    Path("out.json").write_text("old")
    monkeypatch.setattr(Path, "write_text", half_written)
    assert "interrupted" in pit("data.csv", "-o", "out.json", status=130)
    assert (sorted(os.listdir()), Path("out.json").read_text()) == (["data.csv", "out.json"], "old")


def test_progress_shows_only_on_a_terminal(pit, monkeypatch):
    monkeypatch.setattr("pit_ref.cli.learn.PROGRESS_DELAY", 0)
    for is_terminal in (False, True):
        screen = io.StringIO()
        screen.isatty = lambda answer=is_terminal: answer
        monkeypatch.setattr(sys, "stderr", screen)
        pit("data.csv")
        assert ("nodes" in screen.getvalue()) == is_terminal


def test_a_pipe_needs_no_heavy_import():
    command = [sys.executable, "-X", "importtime", "-m", "pit_ref", "learn", "-", "--json"]
    run = subprocess.run(command, input=Path("data.csv").read_bytes(), capture_output=True)
    assert json.loads(run.stdout)["directed_edges"] == ARROWS
    imported = {line.split()[-1] for line in run.stderr.decode().splitlines()}
    assert "pyarrow" in imported
    assert not imported & {"pandas", "networkx", "matplotlib", "tqdm"}
