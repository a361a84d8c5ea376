"""`pit check`, from its targets to its files."""

import json
import shutil
import sys
from pathlib import Path

import networkx as nx
import pytest

from pit_ref.checking.peers import PEERS, load_peer
from pit_ref.cli.main import main
from pit_ref.errors import InputError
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


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).with_name("learners.py"), tmp_path)
    (tmp_path / "noisy.py").write_text(NOISY)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)


def test_json_stays_valid_and_the_files_are_written(capfd):
    files = ["--witness", "w.json", "--picture", "w.svg"]
    assert main(["check", "noisy.py:learn", "--json", "--seed", "5", *files]) == 1
    document = json.loads(capfd.readouterr().out)
    assert (document["verdict"], document["fault"]["kind"]) == ("refuted", "missing arrow")
    assert document["hash_seed"] == 5
    assert document["printed"].startswith("while learning")
    assert read_witness(Path("w.json"))["counterexample"] == document["counterexample"]
    assert "<svg" in Path("w.svg").read_text()

    assert main(["check", "noisy:learn", "--replay", "w.json", "--seconds", "1e-6"]) == 1
    assert "rule 3" in capfd.readouterr().out


def test_a_pass_exits_with_0_and_a_short_budget_with_2(capfd):
    assert main(["check", "learners:Textbook.learner", "--seconds", "3"]) == 0
    assert "holds" in capfd.readouterr().out
    assert main(["check", "pit", "--seconds", "1e-6", "--json"]) == 2
    assert json.loads(capfd.readouterr().out)["verdict"] == "inconclusive"


def test_printed_bpit_is_refuted(capfd):
    assert main(["check", "bpit-printed", "--json"]) == 1
    document = json.loads(capfd.readouterr().out)
    assert document["fault"]["kind"] == "false edge"
    assert len(graph_from_json(document["counterexample"])) == 7


@pytest.mark.parametrize(
    ("words", "source", "message"),
    [
        (["tetrad"], "", "causal-learn"),
        (["absent.py:f"], "", "no file absent.py"),
        (["bad.py:f"], "g = 1", "no function 'f'"),
        (["bad.py:f"], "def f(:", "SyntaxError"),
        (["bad.py:f"], "import os; os._exit(3)", "status 3"),
        (["bad.py:f", "--patience", "0.05"], "while True: pass", "still loading"),
        (["pc", "--witness", "absent/w.json"], "", "cannot write"),
        (["pc", "--picture", "w.gif"], "", ".svg, .png or .pdf"),
    ],
)
def test_bad_input_is_named(words, source, message, capfd):
    Path("bad.py").write_text(source)
    assert main(["check", *words]) == 2
    out, err = capfd.readouterr()
    assert message in err
    assert out == ""
    assert "Traceback" not in err


def test_a_missing_library_gets_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "castle.algorithms", None)
    with pytest.raises(InputError, match="pip install gcastle torch"):
        load_peer("gcastle")


@pytest.mark.parametrize("name", PEERS)
def test_an_adapter_carries_names_arrows_and_undirected_edges(name):
    """On a DAG that every known release gets right, so a peer's fix changes nothing here."""
    try:
        learner, _ = load_peer(name)
    except InputError as error:
        pytest.skip(str(error))
    dag = nx.DiGraph([("z", "c"), ("a", "c"), ("u", "v")])
    dag.add_node("alone")
    graph = learner(list(dag), lambda x, y, given: nx.is_d_separator(dag, x, y, set(given)))
    assert set(graph) == set(dag)
    assert set(graph.edges) == {*dag.edges, ("v", "u")}
