"""Real libraries: their adapters, their known faults, and the programs that show those faults."""

import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest

import pit_ref
from pit_ref.checking.peers import PEERS, load_library
from pit_ref.checking.puzzle import Extra, Fault, Puzzle
from pit_ref.checking.snippets import snippet
from pit_ref.checking.targets import task_for
from pit_ref.checking.tasks import TASKS
from pit_ref.graphs.dag import Dag

pytestmark = pytest.mark.usefixtures("same_interpreter")

# Every known release gets this right, so a library's fix changes nothing here.
DAG = Dag.from_edges(6, [(0, 1), (2, 1), (3, 4)])
EXTRAS = {
    "knowledge": (Extra("required", (3, 4)), Extra("tier", (0,), 0), Extra("tier", (1,), 1)),
    "d-separation": (Extra("pair", (0, 2)), Extra("given", (1,))),
}


def easy(task):
    names = "z", "c", "a", "u", "v", "alone"
    return Puzzle(DAG, names, EXTRAS.get(task, ()), n_hidden=int(task == "pag"))


def require(library, version=None):
    try:
        label = load_library(library)
    except pit_ref.InputError as error:
        pytest.skip(str(error))
    if version and label != f"{library} {version}":
        pytest.skip(f"the fault is known in {version}, not in {label}")


def failure_of(program, library):
    """What a snippet raises, run as its reader would run it. An R one has only its message."""
    assert "pit_ref" not in program
    if library == "bnlearn":
        run = subprocess.run(["Rscript", "-"], input=program, capture_output=True, text=True)
        return run.stderr if run.returncode else None
    try:
        exec(program, {})
    except Exception as error:
        return type(error).__name__
    return None


@pytest.mark.parametrize(
    ("library", "task"),
    [
        *(
            (name, task)
            for name in PEERS
            if name != "pgmpy-enforce"
            for task in PEERS[name].routines
        ),
        *(("bnlearn", task) for task in TASKS if task != "pag"),
    ],
)
def test_a_snippet_passes_where_the_library_is_right(library, task):
    require(library)
    wrong = TASKS[task].truth(easy(task))  # For an extension: the CPDAG is no DAG.
    program = snippet(library, task_for(library, task), easy(task), wrong, Fault("none", "none"))
    assert program.splitlines()[-1].startswith(("assert", "stopifnot"))
    assert failure_of(program, library) is None


@pytest.mark.parametrize(
    ("library", "version", "task", "kind", "n_nodes", "cause"),
    [
        ("bnlearn", "5.1", "pc", "false edge", 4, "ends a level early"),
        ("bnlearn", "5.1", "data", "false edge", 4, ""),
        ("pgmpy", "1.1.2", "knowledge", "false edge", 3, "later tier"),
        ("causal-learn", "0.1.4.8", "knowledge", "wrong arrow", 3, "forbidden both ways"),
        ("andrey-core", "0.10.0", "pag", "false edge", 9, "second phase"),
        ("pybnesian", "0.5.1", "knowledge", "missing arrow", 4, "rule 4"),
        ("pybnesian", "0.5.1", "cpdag", "missing arrow", 4, "collider"),
        ("pyagrum", "3.3.1", "cpdag", "wrong arrow", 5, ""),
        ("pyagrum", "3.3.1", "extension", "new collider", 6, ""),
    ],
)
def test_a_known_fault_is_found_and_shown(library, version, task, kind, n_nodes, cause):
    require(library, version)
    report = pit_ref.check(library, task=task, keep_going=False)
    assert report.fault.kind == kind
    assert len(report.counterexample) <= n_nodes
    assert cause in (report.fault.cause or "")
    assert report.snippet.splitlines()[-1] in str(report)
    failure = failure_of(report.snippet, library)
    assert "is not TRUE" in failure if library == "bnlearn" else failure == "AssertionError"


@pytest.mark.parametrize(
    ("library", "version"), [("causal-learn", "0.1.4.8"), ("pyagrum", "3.3.1")]
)
def test_an_fci_that_draws_tails_for_circles_is_refuted(library, version):
    """Each has other faults too, and which comes first depends on the machine."""
    require(library, version)
    unaided = pit_ref.check(library, task="pag", keep_going=False)
    assert failure_of(unaided.snippet, library) == "AssertionError"
    chordal = nx.DiGraph(["20", "21", "23", "24", "01", "13", "34"])
    report = pit_ref.check(library, task="pag", dags=[chordal], keep_going=False, seconds=1e-6)
    assert report.fault.kind == "wrong mark"
    assert set(report.expected.values()) == {"o"}
    assert "selection bias" in report.fault.cause


def test_the_snippet_of_a_hang_hangs():
    require("causal-learn", "0.1.4.8")
    report = pit_ref.check("causal-learn", task="d-separation", patience=1, keep_going=False)
    assert (report.fault.kind, len(report.counterexample)) == ("hang", 4)
    steps = 0

    def count(frame, event, argument):
        nonlocal steps
        if (steps := steps + (frame.f_code.co_name == "reachable")) > 10_000:
            raise TimeoutError

    sys.settrace(count)
    try:
        assert failure_of(report.snippet, "causal-learn") == "TimeoutError"
    finally:
        sys.settrace(None)


def test_the_r_example_finds_the_fault_of_bnlearn(monkeypatch):
    require("bnlearn", "5.1")
    monkeypatch.chdir(Path(__file__).parents[2])
    report = pit_ref.check(command="Rscript examples/bnlearn_pc.R", keep_going=False)
    assert (report.fault.kind, len(report.counterexample)) == ("false edge", 4)


def test_bnlearn_speaks_the_protocol_for_every_task():
    require("bnlearn")
    for task in ("knowledge", "cpdag", "extension", "d-separation"):
        dag = easy(task).graph(DAG.parents)
        dag.graph.update(TASKS[task].write_extras(easy(task)))
        report = pit_ref.check("bnlearn", task=task, dags=[dag], seconds=1e-6)
        assert report.coverage.dags["given DAGs"] == 1


def test_a_missing_library_gets_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "castle.algorithms", None)
    with pytest.raises(pit_ref.InputError, match="pip install gcastle torch"):
        pit_ref.check("gcastle")
