"""FCI through `learn`. The claims about it are in properties/test_hidden.py."""

import json
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from pit_ref import CustomTest, InputError, Knowledge, Oracle, learn
from pit_ref.algorithms.zhang import RULE_NUMBERS
from pit_ref.graphs.comparison import marks_of, pag_of
from pit_ref.graphs.generators import confounded
from pit_ref.harness.problem import Problem
from tests.learning.textbook_fci import Textbook

WITNESSES = Path(__file__).parents[2] / "properties" / "witnesses"

# X and Y are separated only with C, which is a neighbour of neither.
FAR = nx.DiGraph(["CA", "CB", "AY", "BX", "UX", "UA", "VY", "VB"])


def drawn(n, count):
    rng = np.random.default_rng(n)
    dags = [family(rng, n) for family in confounded.FAMILIES for _ in range(count)]
    return [Problem(dag, None, dag.n - n) for dag in dags]


def linear_data(dag, hidden, rows, seed=0):
    rng, columns = np.random.default_rng(seed), {}
    for v in nx.topological_sort(dag):
        causes = sum(rng.uniform(0.6, 1) * columns[parent] for parent in dag.predecessors(v))
        columns[v] = causes + rng.normal(size=rows)
    return pd.DataFrame(columns).drop(columns=list(hidden))


@pytest.mark.parametrize("form", ["fci", "fci-pit"])
def test_the_second_phase_finds_a_set_beyond_the_neighbours(form):
    result = learn(Oracle(FAR, hidden=["U", "V"]), form, trace=True)
    assert result.nodes == [*"CABYX"]
    assert result.sepsets["X", "Y"] == {*"ABC"}
    assert [step.second_phase for step in result.trace if step.removed][-2:] == [False, True]
    assert sum(len(step.questions) for step in result.trace) == result.n_tests
    assert ("Y", "X") in learn(Oracle(FAR, hidden=["U", "V"]), "pit").edges


def test_the_rules_draw_what_the_printed_ones_do():
    for problem in drawn(7, 6):
        result = learn(Oracle(problem.dag, problem.hidden), "fci")
        textbook = Textbook(result.nodes, result.edges, result.sepsets)
        assert textbook.orient(RULE_NUMBERS) == result.marks


@pytest.mark.parametrize("rule", RULE_NUMBERS)
def test_the_printed_rules_need_that_rule_on_its_witness(rule):
    stored = json.loads((WITNESSES / f"hidden--without-rule-{rule}.json").read_text())
    problem = Problem.of(stored["counterexample"])
    result = learn(Oracle(problem.dag, problem.hidden), "fci")
    textbook = Textbook(result.nodes, result.edges, result.sepsets)
    assert textbook.orient({*RULE_NUMBERS} - {rule}) != result.marks


@pytest.mark.parametrize("form", ["fci", "fci-pit"])
def test_compiled_threads_and_a_custom_test_agree_with_the_truth(form):
    for problem in drawn(14, 2):
        oracle = Oracle(problem.dag, problem.hidden)
        custom = CustomTest(oracle.nodes, oracle.independent)
        results = [learn(oracle, form, threads=1), learn(oracle, form, threads=3)]
        results += [learn(custom, form)] if results[0].n_tests < 20_000 else []
        assert all(result.marks == problem.pag.marks() for result in results)
        assert len({result.n_tests for result in results}) == 1


def test_a_size_limit_applies_to_both_phases():
    dag = nx.compose(FAR, nx.DiGraph([(a, b) for a in range(7) for b in range(a)]))
    limited = learn(Oracle(dag, hidden=["U", "V"]), "fci", max_size=3)
    assert limited.cut_short == "max_size"
    assert limited.marks == marks_of(pag_of(dag, ["U", "V"]))


def test_a_run_that_is_stopped_has_only_circles():
    result = learn(Oracle(FAR, hidden=["U", "V"]), "fci", max_tests=20)
    assert result.cut_short == "max_tests"
    assert {*result.marks.values()} == {"o"}


def test_on_data_a_hidden_cause_shows_as_a_double_arrow():
    dag = nx.DiGraph(["AB", "UB", "UC", "DC", "CE"])
    result = learn(linear_data(dag, "U", 3000), "fci-pit")
    assert result.marks == marks_of(pag_of(dag, ["U"]))
    assert (result.directed_edges, result.undirected_edges) == ([("C", "E")], [])
    assert marks_of(result.to_networkx()) == result.marks
    assert {frozenset(pair) for pair in result.p_values} == {*map(frozenset, result.edges)}


@pytest.mark.parametrize("form", ["fci", "fci-pit"])
def test_on_data_the_column_order_and_the_threads_change_nothing(form):
    for seed, problem in enumerate(drawn(11, 2)):
        frame = linear_data(problem.graph, problem.hidden, 400, seed)
        result = learn(frame, form, threads=1)
        other = learn(frame.sample(frac=1, axis=1, random_state=seed), form, threads=2)
        assert result.marks == other.marks
        assert {*map(frozenset, result.conflicts)} == {*map(frozenset, other.conflicts)}


def test_weak_evidence_draws_no_mark():
    """A and C pass as independent both with B and without it."""
    either_way = CustomTest("ABC", lambda x, y, given: {x, y} == {"A", "C"})
    assert {*learn(either_way, "fci-pit").marks.values()} == {"o"}
    assert learn(either_way, "fci-pit", orientation="paper").marks["A", "B"] == ">"


def test_any_result_has_marks():
    result = learn(Oracle(nx.DiGraph(["AC", "BC", "DE"])))
    assert [result.marks[tuple(ends)] for ends in ("AC", "CA", "DE", "ED")] == [*">---"]
    assert (result.is_pag, result.edges) == (False, [("A", "C"), ("C", "B"), ("D", "E")])


def test_what_cannot_be_done_is_refused_by_name():
    result = learn(Oracle(FAR), "fci")
    with pytest.raises(InputError, match="a DAG cannot hold the marks of fci"):
        result.to_dag()
    with pytest.raises(InputError, match="pgmpy's PDAG cannot hold"):
        result.to_pgmpy()
    with pytest.raises(InputError, match="fci-pit does not support knowledge"):
        learn(Oracle(FAR), "fci-pit", knowledge=Knowledge(required=[("C", "A")]))
    with pytest.raises(InputError, match="the hidden node 'Z' is not in the graph"):
        Oracle(FAR, hidden=["Z"])
    with pytest.raises(InputError, match="unknown node 'U'"):
        Oracle(FAR, hidden="U").independent("X", "Y", ["U"])
