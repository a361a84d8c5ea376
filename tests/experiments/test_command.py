from pathlib import Path

import pandas as pd
import pytest

from bench.publish_experiments import page
from pit_ref.cli.main import main
from pit_ref.experiments.grid import COLUMNS
from pit_ref.experiments.methods import METHODS
from pit_ref.experiments.networks import load_network
from pit_ref.graphs.comparison import marks_of
from pit_ref.reports.bench.folder import write_report

DOCS = Path(__file__).parents[2] / "docs"
SHIPPED = DOCS / "results/experiments.csv"


def test_a_users_file_gets_a_report_in_which_its_name_stays_text(lawn, tmp_path, capsys):
    odd = lawn.rename(lawn.with_name("=$^$|<b>.bif"))
    options = ["--rows", "2000", "--methods", "pc", "pit", "hill-climbing", "--jobs", "1"]
    assert main(["bench", str(odd), *options, "-o", str(tmp_path / "out")]) == 0
    assert "too few networks" in capsys.readouterr().out
    runs = pd.read_csv(tmp_path / "out/runs.csv")
    assert set(runs.network) == {"'=$^$|<b>.bif"}
    assert set(runs.shd) == {0}
    assert r"| =\$^\$\|\<b\>.bif |" in (tmp_path / "out/report.md").read_text(encoding="utf-8")
    assert (tmp_path / "out/time.png").read_bytes().startswith(b"\x89PNG")


def test_hidden_nodes_are_named_and_marks_are_judged(tmp_path, capsys):
    options = ["--rows", "5000", "--repeats", "1", "--jobs", "1", "-o", str(tmp_path)]
    assert main(["bench", "asia", "--hidden", "0.25", *options]) == 0
    assert "Wrong marks" in capsys.readouterr().out
    runs = pd.read_csv(tmp_path / "runs.csv").set_index(["source", "method"])
    assert set(runs.hidden) == {"smoke either"}
    assert runs.wrong_marks["oracle"].to_dict() == {"fci": 0, "fci-pit": 0}
    assert runs.recall["data", "andrey-fci"] > 0
    assert "| smoke either |" in (tmp_path / "report.md").read_text(encoding="utf-8")
    assert (tmp_path / "marks.png").exists()


@pytest.mark.parametrize("name", ["score-search", "andrey-ges", "andrey-fci"])
def test_a_method_finds_the_collider_and_which_way_it_points(name, lawn):
    learned = METHODS[name].prepare(load_network(lawn).sample(5000), 60)()
    marks = marks_of(learned) if name.startswith("andrey") else learned.marks
    heads = {pair for pair, mark in marks.items() if mark == ">"}
    assert heads == {("Rain", "Wet"), ("Hose", "Wet")}


def test_runs_stored_before_there_were_marks_are_reported(tmp_path):
    runs = pd.read_csv(SHIPPED).query("network == 'asia' and rows == 1000")
    runs = runs[COLUMNS[: COLUMNS.index("hidden")]]
    assert "SHD between CPDAGs" in write_report(runs, tmp_path).read_text(encoding="utf-8")


MINE = """
import pit_ref

def rule(graph, x, y):
    return graph[x]

mine = pit_ref.algorithm(rule, name="=$mine$|")
twin = pit_ref.algorithm(rule, name="=$mine$|", stable=True)
impostor = pit_ref.algorithm(rule, name="tabu")
"""


def test_a_users_algorithm_is_run_and_run_again_after_an_edit(tmp_path, monkeypatch, capsys):
    def bench():
        options = ["--rows", "500", "--repeats", "1", "--jobs", "1"]
        assert main(["bench", "asia", *options, "--methods", "mine.py:mine", "pc"]) == 0
        runs = pd.read_csv("pit-bench/runs.csv").query("method != 'pc'")
        assert list(runs.method) == ["'=$mine$|"] * 2
        return runs.set_index("source"), capsys.readouterr()

    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(MINE)
    runs, printed = bench()
    assert runs.shd["oracle"] == 0
    assert r"| =\$mine\$\| " in printed.out
    assert "4 of 4" in bench()[1].err

    Path("mine.py").write_text(MINE.replace("graph[x]", "graph[x] & ~graph[x]"))
    runs, printed = bench()
    assert runs.shd["oracle"] > 0
    assert "2 of 4" in printed.err
    assert "2 saved cells made by other code" in printed.err


@pytest.mark.parametrize("names", [["impostor"], ["mine", "twin"]])
def test_a_name_stands_for_one_method(names, tmp_path, capsys):
    (file := tmp_path / "mine.py").write_text(MINE)
    methods = [f"{file}:{name}" for name in names]
    assert main(["bench", "asia", "-o", str(tmp_path), "--methods", *methods]) == 2
    assert "give yours another" in capsys.readouterr().err


def test_a_grid_in_which_nothing_finished_is_reported(tmp_path):
    place = {"source": "data", "network": "asia", "rows": 100, "seed": 0}
    stopped = {"method": "pc", "status": "time limit", "seconds": 20}
    crashed = {"method": "pit", "status": "crashed", "seconds": 0}
    runs = pd.DataFrame([place | stopped, place | crashed], columns=COLUMNS)
    report = write_report(runs, tmp_path).read_text(encoding="utf-8")
    assert "| > 20 s (0.051) | crashed (0.05) |" in report


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["alram"], "the bundled networks are alarm"),
        (["asia", "--full"], "not both"),
        (["--rows", "0"], "rows must be at least"),
        (["asia", "--rows", "1000000000000"], "would exceed"),
        (["--repeats", "0"], "repeats must be at least 1"),
        (["--seconds", "nan"], "time limit"),
        (["--hidden", "0"], "between 0 and 1"),
        (["asia", "--hidden", "--methods", "pc"], "fci, fci-pit, andrey-fci"),
        (["--jobs", "0"], "jobs must be at least 1"),
        (["--methods", "ges"], "the other methods are defaults"),
        (["asia", "--methods", "absent.py:mine"], "absent.py"),
        (["asia", "-o", __file__], "cannot write"),
    ],
)
def test_bad_input_is_refused(words, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["bench", *words]) == 2
    assert cause in capsys.readouterr().err


def test_the_docs_tables_are_those_of_the_shipped_runs():
    assert page(pd.read_csv(SHIPPED)) == (DOCS / "results/tables.md").read_text(encoding="utf-8")
