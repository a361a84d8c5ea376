"""A built wheel, in a clean environment outside the checkout: `make wheel`."""

import json
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def pit(tmp_path_factory):
    home = tmp_path_factory.mktemp("wheel")
    # From a copy, so that no earlier build can supply a file that the wheel would miss.
    for name in ("pit_ref", "properties"):
        shutil.copytree(ROOT / name, home / "source" / name, ignore=shutil.ignore_patterns("__py*"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, home / "source")
    subprocess.run([sys.executable, "-m", "build", "-w", "-o", home, home / "source"], check=True)
    venv.create(home / "env", with_pip=True)

    def install(extras=""):
        wheel = f"{next(home.glob('*.whl'))}{extras}"
        subprocess.run([home / "env/bin/pip", "install", "--quiet", wheel], check=True)

    def start(*arguments):
        command = [home / "env/bin/pit", *arguments]
        return subprocess.Popen(command, cwd=home, stdout=subprocess.PIPE, text=True)

    install()
    start.home, start.install = home, install
    return start


def finish(process, status=0):
    output = process.communicate()[0]
    assert process.returncode == status
    return output


def test_two_first_runs_at_once(pit):
    arguments = "verify", "theorem-1/bpit-printed", "lemma-4", "--exhaustive", "5", "--json"
    first, second = (json.loads(finish(run)) for run in [pit(*arguments), pit(*arguments)])
    assert first == second
    assert {claim["verdict"] for claim in first["claims"]} == {"proved", "refuted"}


def test_report_and_explain(pit):
    finish(pit("verify", "lemma-4", "--exhaustive", "4", "--report", "report.html"))
    assert "<svg" in (pit.home / "report.html").read_text(encoding="utf-8")
    assert "5 – 6" in finish(pit("explain", "theorem-1/bpit-printed", "-o", "witness.png"))


def test_a_users_claims_run_under_pit_verify_and_plain_pytest(pit):
    (pit.home / "mine.py").write_text(
        "import pit_ref\n"
        "common = pit_ref.algorithm(lambda graph, x, y: graph[x] & graph[y], name='common')\n"
        "is_right = pit_ref.claim(lambda case: case.run(common).correct, id='is-right')\n"
    )
    assert "common keeps the false edge" in finish(pit("verify", "mine.py"), 1)
    subprocess.run([pit.home / "env/bin/pip", "install", "--quiet", "pytest"], check=True)
    command = [pit.home / "env/bin/pytest", "mine.py"]
    run = subprocess.Popen(command, cwd=pit.home, stdout=subprocess.PIPE, text=True)
    assert "common keeps the false edge" in finish(run, 1)


def test_check(pit):
    assert json.loads(finish(pit("check", "bpit-printed", "--json"), 1))["verdict"] == "refuted"


def test_learn(pit):
    rows = [f"{a},{b},{a | b}" for a in (0, 1) for b in (0, 1)] * 50
    (pit.home / "or.csv").write_text("\n".join(["a,b,c", *rows]))
    result = json.loads(finish(pit("learn", "or.csv", "--json")))
    assert result["directed_edges"] == [["a", "c"], ["b", "c"]]


def test_bench_asks_for_its_extra_and_then_runs(pit):
    finish(pit("bench", "asia"), 2)
    pit.install("[bench]")
    finish(pit("bench", "asia"))
    assert "asia" in (pit.home / "pit-bench/report.md").read_text(encoding="utf-8")
