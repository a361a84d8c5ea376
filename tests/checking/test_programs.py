"""`--command`: the protocol, and programs that break it."""

import shlex
import sys
from pathlib import Path

import networkx as nx
import psutil
import pytest

import pit_ref
from pit_ref.checking.tasks import TASKS

pytestmark = pytest.mark.usefixtures("same_interpreter")

# A program that starts at once. It knows only that an edge between two nodes is undirected.
SHELL = """echo tasks pc
while read -r word rest; do
  case $word in
    nodes) set -- $rest ;;
    run) echo ask $1 $2; read -r answer
         if [ $answer = true ]; then echo graph; else %s; fi ;;
  esac
done"""


@pytest.fixture(autouse=True)
def in_the_project(monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])


def program(*arguments):
    return shlex.join([sys.executable, "-m", "tests.checking.program", *arguments])


def shell(on_an_edge):
    return shlex.join(["sh", "-c", SHELL % on_an_edge])


def test_every_task_crosses_the_pipe():
    survey = pit_ref.check(command=program(), task="all", seconds=0.3)
    assert [report.task for report in survey.reports] == list(TASKS)
    assert survey.findings == []
    assert all(report.coverage.most_nodes >= 2 for report in survey.reports)


def test_names_that_are_not_words_cross_it_too():
    dag = nx.DiGraph([("blood pressure", "年齢"), (3, "年齢")])
    report = pit_ref.check(command=program(), dags=[dag], seconds=1e-6)
    assert report.coverage.dags["given DAGs"] == 1


def test_noise_is_shown_and_is_no_fault():
    report = pit_ref.check(command=program("[1] TRUE"), seconds=0.1)
    assert report.verdict != "refuted"
    assert report.printed == "[1] TRUE\n"


@pytest.mark.parametrize(
    ("act", "kind", "words"),
    [
        ("echo sorry >&2; exit 3", "exit", "status 3"),
        ("kill -SEGV $$", "crash", "Segmentation"),
        ("echo error no such method", "exception", "no such method"),
        ("echo graph $1", "protocol", "pairs of nodes"),
        ("echo marks $1 $2", "protocol", "triples"),
        ("echo ask $1", "protocol", "without two nodes"),
        ("echo answer true", "wrong type", "returned bool"),
        ("echo graph $1 nobody", "unknown node", "'nobody'"),
        ("echo ask $1 $1; read -r answer; echo graph", "ill-formed question", "against itself"),
        ("echo graph $1 $2", "wrong arrow", "A → B should be undirected"),
    ],
)
def test_misbehaviour_is_named(act, kind, words):
    report = pit_ref.check(command=shell(act), keep_going=False)
    assert (report.fault.kind, len(report.counterexample)) == (kind, 2)
    assert words in report.fault.detail
    assert report.printed == "sorry\n" * ("sorry" in act)


def test_a_hung_program_is_reported_and_leaves_nothing_behind(tmp_path):
    pids = tmp_path / "pids"
    act = f"echo grahp; sleep 600 & echo $$ $! >> {pids}; wait"
    report = pit_ref.check(command=shell(act), patience=0.5, keep_going=False)
    assert (report.fault.kind, report.printed) == ("hang", "grahp\n")
    started = [int(pid) for pid in pids.read_text().split()]
    left = [psutil.Process(pid) for pid in started if psutil.pid_exists(pid)]
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in psutil.wait_procs(left, 1)[1])


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("no-such-program", "cannot run no-such-program"),
        ("sh -c 'echo oops >&2; exit 4'", "status 4. It printed:\noops"),
        ("sleep 600", "has not printed `tasks` after 0.6 s"),
        ("sh -c 'echo tasks data; cat'", "it offers data"),
        ("sh -c 'open", "cannot read the command"),
        (" ", "empty"),
    ],
)
def test_a_program_that_does_not_start_is_bad_input(command, words):
    with pytest.raises(pit_ref.InputError, match=words):
        pit_ref.check(command=command, patience=0.1 if "sleep" in command else 10)
