"""Learners that do something other than return a graph."""

import contextlib
import copy
import itertools
import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import networkx as nx
import pytest

import pit_ref
from tests.checking.learners import Textbook

ROOT = Path(__file__).parents[2]


def from_size(n, act):
    """Right on fewer than n nodes."""

    def learner(nodes, independent):
        return act(nodes, independent) if len(nodes) >= n else Textbook.learner(nodes, independent)

    return learner


def swallows_the_refusal(nodes, independent):
    with contextlib.suppress(ValueError):
        independent(nodes[0], nodes[0], frozenset())
    return Textbook.learner(nodes, independent)


def asks_forever(nodes, independent):
    while True:
        independent(nodes[0], nodes[1], frozenset())


def ignores_everything(nodes, independent):
    while True:
        with contextlib.suppress(BaseException):
            print("still here")
            time.sleep(0.01)


@pytest.mark.parametrize(
    ("act", "kind", "words"),
    [
        (lambda nodes, test: 1 / 0, "exception", "ZeroDivisionError"),
        (lambda nodes, test: sys.exit(0), "exit", "sys.exit(0)"),
        (lambda nodes, test: os._exit(0), "exit", "status 0"),
        (lambda nodes, test: signal.raise_signal(signal.SIGKILL), "crash", "Killed"),
        (lambda nodes, test: None, "wrong type", "NoneType"),
        (lambda nodes, test: nx.empty_graph(nodes), "wrong type", "returned Graph"),
        (lambda nodes, test: test(nodes[0], "?", ()), "ill-formed question", "'?' is not one"),
        (lambda nodes, test: test(*nodes[:2], None), "ill-formed question", "a collection"),
        (swallows_the_refusal, "ill-formed question", "against itself"),
    ],
)
def test_it_is_reported_on_the_smallest_dag(act, kind, words):
    report = pit_ref.check(from_size(3, act))
    assert (report.verdict, report.fault.kind) == ("refuted", kind)
    assert words in report.fault.detail
    assert (len(report.counterexample), report.counterexample.size()) == (3, 0)
    assert json.loads(json.dumps(report.to_json()))["fault"]["kind"] == kind


@pytest.mark.parametrize(("n", "act"), [(2, ignores_everything), (9, asks_forever)])
def test_a_hang_is_located(n, act):
    report = pit_ref.check(from_size(n, act), patience=0.5)
    assert report.fault.kind == "hang"
    assert len(report.counterexample) == n
    assert act.__name__ in report.fault.cause


def test_a_learner_that_slows_with_size_has_not_hung():
    def slow(nodes, independent):
        time.sleep(0.002 * 1.5 ** len(nodes))
        return Textbook.learner(nodes, independent)

    big = nx.empty_graph(30, nx.DiGraph)
    report = pit_ref.check(slow, seconds=0.01, patience=1, dags=[big])
    assert report.verdict == "inconclusive"
    assert report.coverage.abandoned == 1


def test_a_learner_still_asking_on_a_dense_dag_has_not_hung():
    complete = nx.DiGraph(itertools.combinations(range(25), 2))
    report = pit_ref.check(Textbook.learner, seconds=0.3, patience=0.5, dags=[complete])
    assert report.verdict != "refuted"
    assert report.coverage.abandoned >= 1


def test_a_slow_import_is_not_a_hang(tmp_path, monkeypatch):
    (tmp_path / "heavy.py").write_text("import time; time.sleep(1)")
    monkeypatch.syspath_prepend(tmp_path)

    def lazy(nodes, independent):
        __import__("heavy")
        return Textbook.learner(nodes, independent)

    report = pit_ref.check(lazy, seconds=0.01, patience=0.4)
    assert report.verdict == "inconclusive"
    assert report.coverage.dags["classes of 1 nodes"] == 1


def test_printing_is_kept_out_of_the_way_and_is_no_fault(capfd):
    def chatty(nodes, independent):
        print("from Python")
        os.write(1, b"from below\n" * 10_000)
        return Textbook.learner(nodes, copy.deepcopy(independent))

    report = pit_ref.check(chatty, seconds=0.1)
    assert report.verdict != "refuted"
    assert report.printed.startswith("from Python\nfrom below")
    assert capfd.readouterr() == ("", "")


def test_the_output_shown_is_that_of_the_counterexample():
    def announces(nodes, independent):
        print(len(nodes), "nodes")
        return from_size(4, lambda *_: None)(nodes, independent)

    assert pit_ref.check(announces).printed == "4 nodes\n"


@pytest.fixture
def outside_learner():
    """It relays to a process that was started before the check, which cannot restart it."""
    command = [sys.executable, "-m", "tests.checking.program"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, bufsize=1, cwd=ROOT, **pipes) as child:
        child.stdout.readline()

        def learner(nodes, independent):
            print("nodes", *range(len(nodes)), "\nrun pc", file=child.stdin)
            while True:
                keyword, *words = child.stdout.readline().split()
                named = [nodes[int(word)] for word in words]
                if keyword == "graph":
                    graph = nx.empty_graph(nodes, nx.DiGraph)
                    graph.add_edges_from(zip(named[::2], named[1::2], strict=True))
                    return graph
                print(str(independent(*named[:2], named[2:])).lower(), file=child.stdin)

        yield learner
        child.kill()


def test_abandoning_a_dag_leaves_no_pipe_in_mid_sentence(outside_learner):
    complete = nx.DiGraph(itertools.combinations(range(25), 2))
    report = pit_ref.check(outside_learner, seconds=0.5, patience=1, dags=[complete])
    assert report.verdict != "refuted"
    assert report.coverage.abandoned >= 1
    assert report.coverage.dags["classes of 3 nodes"] == 11
    assert report.notes == []


def test_harm_done_by_cutting_a_run_short_is_not_blamed_on_the_learner(tmp_path):
    lock = tmp_path / "lock"

    def locking(nodes, independent):
        lock.touch(exist_ok=False)
        time.sleep(60 * (len(nodes) > 4))
        lock.unlink()
        return Textbook.learner(nodes, independent)

    dags = [nx.DiGraph([(0, 1)]), nx.empty_graph(5, nx.DiGraph)]
    report = pit_ref.check(locking, patience=0.4, dags=dags)
    assert report.verdict == "inconclusive"
    assert "cannot restart" in report.notes[0]


@pytest.mark.skipif(sys.platform != "linux", reason="needs sched_setaffinity")
def test_waiting_for_a_busy_processor_is_not_a_hang():
    processor = {min(os.sched_getaffinity(0))}

    def starved(nodes, independent):
        os.sched_setaffinity(0, processor)
        os.nice(10)
        work_until = time.process_time() + 0.12
        while time.process_time() < work_until:
            pass
        return Textbook.learner(nodes, independent)

    with subprocess.Popen(["sh", "-c", "while :; do :; done"]) as hog:
        try:
            os.sched_setaffinity(hog.pid, processor)
            report = pit_ref.check(starved, seconds=1e-6, patience=0.6)
        finally:
            hog.kill()
    assert report.verdict == "inconclusive"


def test_chance_is_named():
    def gambler(nodes, independent):
        return Textbook.learner(nodes, lambda *asked: independent(*asked) and random.random() < 0.7)

    assert pit_ref.check(gambler).fault.kind == "nondeterminism"


def test_memory_of_earlier_calls_is_named():
    memory = {}

    def remembers(nodes, independent):
        return Textbook.learner(nodes, lambda *asked: memory.setdefault(asked, independent(*asked)))

    fault = pit_ref.check(remembers).fault
    assert fault.kind == "nondeterminism"
    assert "wrong in 0 of" in fault.detail


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"seconds": 0}, "seconds must be"),
        ({"seconds": float("nan")}, "seconds must be"),
        ({"patience": -1}, "patience must be"),
        ({"seed": -1}, "seed must be"),
        ({"names": "greek"}, "the choices are any"),
        ({"order_independent": "arrows"}, "graph, skeleton"),
        ({"no_more_tests_than": "ges"}, "unknown algorithm"),
        ({"no_more_tests_than": lambda nodes, test: 1 / 0}, "reference is at fault"),
        ({"dags": [nx.DiGraph([(0, 1), (1, 0)])]}, "cycle"),
        ({"learner": 3}, "must be a function"),
        ({"task": "mag"}, "the choices are pc"),
        ({"task": "all"}, "does one task"),
        ({"task": "data", "order_independent": True}, "in the task pc"),
        ({"command": "true"}, "either a target or a command"),
        ({"task": "d-separation", "dags": [nx.DiGraph([(0, 1)])]}, "'query' is unknown or missing"),
        ({"task": "data", "dags": [nx.path_graph(11, nx.DiGraph)]}, "at most 10 columns"),
        (
            {"task": "knowledge", "dags": [nx.DiGraph([(0, 1)], knowledge={"tiers": [[1], [0]]})]},
            "does not fit",
        ),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(pit_ref.InputError, match=words):
        pit_ref.check(**{"learner": Textbook.learner, **options})
