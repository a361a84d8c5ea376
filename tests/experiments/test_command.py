from pathlib import Path

import pandas as pd
import pytest

from bench.publish_experiments import page
from pit_ref.cli.main import main
from pit_ref.experiments.grid import COLUMNS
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
        (["--jobs", "0"], "jobs must be at least 1"),
        (["--methods", "ges"], "unknown method 'ges'"),
        (["asia", "-o", __file__], "cannot write"),
    ],
)
def test_bad_input_is_refused(words, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["bench", *words]) == 2
    assert cause in capsys.readouterr().err


def test_the_docs_tables_are_those_of_the_shipped_runs():
    assert page(pd.read_csv(SHIPPED)) == (DOCS / "results/tables.md").read_text(encoding="utf-8")
