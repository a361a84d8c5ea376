"""`pit check`, from its targets to its files."""

import json
import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

import pit_ref
from pit_ref.cli.main import main
from pit_ref.graphs.reading.documents import graph_from_json
from pit_ref.harness.witness import read_witness

NOISY = """
import atexit, os
from learners import FAULTY
os.write(1, b"on import")
atexit.register(print, "at exit")

def learn(nodes, independent):
    os.write(1, b"while learning")
    return FAULTY["no rule 3"][0](nodes, independent)
"""

SPAWNED = """
import multiprocessing
from learners import FAULTY

def learn(nodes, independent):
    print(type(multiprocessing.current_process()).__name__)
    return FAULTY["no rule 3"][0](nodes, independent)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).with_name("learners.py"), tmp_path)
    (tmp_path / "noisy.py").write_text(NOISY)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)


def test_json_stays_valid_and_the_files_are_written(capfd):
    files = ["--witness", "w.json", "--picture", "w.svg"]
    assert main(["check", "noisy.py:learn", "--json", "--seed", "5", "--first-fault", *files]) == 1
    document = json.loads(capfd.readouterr().out)
    assert (document["verdict"], document["fault"]["kind"]) == ("refuted", "missing arrow")
    assert document["hash_seed"] == 5
    assert document["printed"].startswith("while learning")
    assert read_witness(Path("w.json"))["counterexample"] == document["counterexample"]
    assert "<svg" in Path("w.svg").read_text()

    assert main(["check", "noisy:learn", "--replay", "w.json", "--seconds", "1e-6"]) == 1
    assert "rule 3" in capfd.readouterr().out


def test_a_pass_exits_with_0_and_a_short_budget_with_2(capfd, same_interpreter):
    assert main(["check", "learners:Textbook.learner", "--seconds", "4"]) == 0
    assert "holds" in capfd.readouterr().out
    assert main(["check", "pit", "--seconds", "1e-6", "--json"]) == 2
    assert json.loads(capfd.readouterr().out)["verdict"] == "inconclusive"


def test_printed_bpit_is_refuted(capfd, same_interpreter):
    assert main(["check", "bpit-printed", "--json", "--first-fault"]) == 1
    document = json.loads(capfd.readouterr().out)
    assert document["fault"]["kind"] == "false edge"
    assert len(graph_from_json(document["counterexample"])) == 7


@pytest.mark.parametrize(
    ("words", "source", "message"),
    [
        (["tetrad"], "", "causal-learn"),
        (["absent.py:f"], "", "no file absent.py"),
        (["bad.py:f"], "g = 1", "nothing called 'f'"),
        (["bad.py:f"], "def f(:", "SyntaxError"),
        (["bad.py:f"], "import os; os._exit(3)", "status 3"),
        (["bad.py:f", "--patience", "0.05"], "while True: pass", "still loading"),
        (["pc", "--task", "extension"], "", "it offers pc, knowledge, data, cpdag"),
        ([], "", "either a target or a command"),
        (["pc", "--witness", "absent/w.json"], "", "cannot write"),
        (["pc", "--picture", "w.gif"], "", ".svg, .png or .pdf"),
    ],
)
def test_bad_input_is_named(words, source, message, capfd, same_interpreter):
    Path("bad.py").write_text(source)
    assert main(["check", *words]) == 2
    out, err = capfd.readouterr()
    assert message in err
    assert out == ""
    assert "Traceback" not in err


def test_without_fork_a_named_target_is_spawned(monkeypatch):
    Path("spawned.py").write_text(SPAWNED)
    monkeypatch.delattr(os, "fork")
    report = pit_ref.check("spawned:learn", keep_going=False)
    assert (report.fault.kind, len(report.counterexample)) == ("missing arrow", 4)
    assert report.printed == "SpawnProcess\n"
    with pytest.raises(pit_ref.InputError, match="no fork"):
        pit_ref.check(lambda nodes, independent: None)


def test_knowledge_is_kept_in_the_witness_and_replayed(capfd, same_interpreter):
    Path("deaf.py").write_text(
        "from learners import Textbook\nlearn = lambda n, test, known: Textbook.learner(n, test)"
    )
    files = ["--witness", "w.json", "--picture", "w.svg", "--first-fault"]
    assert main(["check", "deaf.py:learn", "--task", "knowledge", *files]) == 1
    written = read_witness(Path("w.json"))["counterexample"]
    assert (len(written["nodes"]), written["task"]) == (2, "knowledge")
    assert list(written["knowledge"]) == ["tiers", "forbidden", "required"]
    assert any(written["knowledge"].values())
    assert "misdirected edge" in Path("w.svg").read_text()
    capfd.readouterr()
    assert main(["check", "deaf.py:learn", "--replay", "w.json", "--seconds", "1e-6"]) == 1
    assert "the knowledge rules out" in capfd.readouterr().out


def test_the_failing_table_is_saved_with_the_witness(same_interpreter):
    Path("empty.py").write_text(
        "import networkx as nx\nf = lambda d: nx.empty_graph(d, nx.DiGraph)"
    )
    assert (
        main(["check", "empty.py:f", "--task", "data", "--witness", "w.json", "--first-fault"]) == 1
    )
    table = pd.read_csv(read_witness(Path("w.json"))["counterexample"]["table"])
    assert table.shape == (1000, 2)
    assert abs(table.corr().iloc[0, 1]) > 0.3


def test_all_tasks_of_several_targets_end_in_one_table(capfd, same_interpreter):
    Path("mine.py").write_text("import pit_ref\nlazy = pit_ref.algorithm(lambda graph, x, y: 0)")
    assert main(["check", "mine.py:lazy", "pit", "--task", "all", "--seconds", "0.2"]) == 1
    header, _, mine, ours = (row.split("|") for row in capfd.readouterr().out.splitlines()[-4:])
    assert [cell.strip() for cell in header[2:-1]] == ["pc", "knowledge", "data", "cpdag"]
    assert "false edge (3 nodes)" in mine[2]
    assert all("holds" in cell or "inconclusive" in cell for cell in ours[2:-1])
