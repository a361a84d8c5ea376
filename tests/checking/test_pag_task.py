"""The task `pag`: planted faults, their causes, and the puzzles that show them."""

import json
from functools import cache
from itertools import combinations, islice

import networkx as nx
import numpy as np
import pytest
from scipy.stats.contingency import expected_freq

import pit_ref
from pit_ref.checking.answers import Answers
from pit_ref.checking.causes import Clues
from pit_ref.checking.names import NAMINGS
from pit_ref.checking.streams import all_streams
from pit_ref.checking.tasks import TASKS
from pit_ref.checking.tasks.with_counts import LEAST_CHI_SQUARE, PagFromCountsTask
from pit_ref.cli.main import main
from tests.checking.fci_learners import FAULTY_FCI, MISSING_RULES, TextbookFci

TASK = TASKS["pag"]
SEEDED = "known hard DAGs", "discriminating paths", "uncovered paths", "pairs for the second phase"


def streams(name=None):
    found = all_streams(TASK, 0, NAMINGS["positions"], False)
    return [stream for stream in found if name in (None, stream.name)]


@cache
def hard_puzzles():
    """The first few of each stream that is meant for FCI, which no clock has a say in."""
    drawn = (iter(stream.next_puzzle, None) for name in SEEDED for stream in streams(name))
    puzzles = [puzzle for each in drawn for puzzle in islice(each, 25)]
    # Some faults show in only a quarter of the node orders.
    puzzles += islice(iter(streams("known hard DAGs")[-1].next_puzzle, None), 200)
    small = islice(iter(streams("classes of 5 nodes")[0].next_puzzle, None), 100)
    return [(each, TASK.truth(each)) for each in sorted([*puzzles, *small], key=lambda p: p.n)]


def faults(learner):
    for puzzle, truth in hard_puzzles():
        answers = Answers(puzzle, np.inf)
        result = learner(*TASK.arguments(puzzle, answers))
        if fault := TASK.compare(Clues(puzzle, answers), truth, result):
            yield fault


def test_the_small_streams_hold_every_labelled_class_once():
    for n, count in ((3, 11), (4, 248)):
        puzzles = list(iter(streams(f"classes of {n} nodes")[0].next_puzzle, None))
        assert len(puzzles) == len({frozenset(TASK.truth(p).items()) for p in puzzles}) == count


def test_a_textbook_fci_passes_the_hard_puzzles():
    assert list(faults(TextbookFci.learner)) == []


@pytest.mark.parametrize("name", FAULTY_FCI)
def test_the_hard_puzzles_show_a_subtle_fault(name):
    assert next(faults(FAULTY_FCI[name]), None)


@pytest.mark.parametrize("rule", MISSING_RULES)
def test_a_missing_rule_is_caught_and_no_other_is_ever_blamed(rule):
    report = pit_ref.check(MISSING_RULES[rule], task="pag")
    assert len(report.counterexample) - len(report.hidden) <= 7
    for fault in (report.fault, *islice(faults(MISSING_RULES[rule]), 20)):
        # Without rule 0 the second phase has no colliders to follow.
        assert fault.kind == "missing mark" or (rule, fault.kind) == (0, "false edge")
        assert fault.kind == "false edge" or f"rule {rule}" in fault.cause


@pytest.mark.usefixtures("same_interpreter")
def test_a_missing_second_phase_is_saved_replayed_drawn_and_explained(tmp_path, capsys):
    witness, picture = tmp_path / "w.json", tmp_path / "w.svg"
    check = ["check", "fci-without-second-phase", "--first-fault", "--json"]
    assert (
        main([*check, "--task", "pag", "--witness", str(witness), "--picture", str(picture)]) == 1
    )
    found = json.loads(capsys.readouterr().out)
    assert found["fault"]["kind"] == "false edge"
    assert "second phase" in found["fault"]["cause"]
    assert len(found["learned"]["marks"]) == len(found["expected"]["marks"]) + 2
    assert found["counterexample"]["hidden"] == [5, 6]
    assert "hidden node" in picture.read_text(encoding="utf-8")

    assert main([*check, "--replay", str(witness), "--seconds", "1e-6"]) == 1
    assert main(["explain", str(witness)]) == 0
    assert "WRONG, with the false edge" in capsys.readouterr().out


@pytest.mark.usefixtures("same_interpreter")
@pytest.mark.parametrize("name", ["fci", "fci-pit"])
def test_our_own_forms_offer_this_task_alone(name):
    (report,) = pit_ref.check(name, task="all", seconds=1).reports
    assert (report.task, report.fault) == ("pag", None)
    assert report.coverage.dags.total() > 14


def test_hidden_nodes_of_a_given_dag_are_kept_from_the_learner():
    dag = nx.DiGraph(["UA", "UB", "CA", "DB"])
    dag.nodes["U"]["hidden"] = True

    def prying(nodes, independent):
        if nodes == list("ABCD"):
            independent("A", "B", {"U"})
        return TextbookFci.learner(nodes, independent)

    report = pit_ref.check(prying, task="pag", dags=[dag], names="integers", seconds=1e-6)
    assert "'U' is not one of the nodes" in report.fault.detail


@pytest.mark.parametrize(
    ("result", "kind", "words"),
    [
        (lambda a, b: nx.DiGraph(), "wrong type", "not a mapping"),
        (lambda a, b: {a: b}, "wrong type", "a pair of nodes"),
        (lambda a, b: {(a, b): "o"}, "wrong type", "the other end"),
        (lambda a, b: {(a, b): 1, (b, a): 1}, "wrong type", "but a mark is"),
        (lambda a, b: {(a, "elsewhere"): "o"}, "unknown node", "'elsewhere'"),
        (lambda a, b: {(a, a): "o"}, "cycle", "a loop"),
    ],
)
def test_a_result_of_the_wrong_form_is_named(result, kind, words):
    puzzle = hard_puzzles()[0][0]
    fault = TASK.read(puzzle, result(0, 1))
    assert fault.kind == kind
    assert words in fault.detail


def test_a_table_of_counts_shows_exactly_the_d_separations():
    for puzzle, _ in hard_puzzles()[:120:20]:
        (counts,) = PagFromCountsTask().arguments(puzzle, None)
        dag = puzzle.dag.to_networkx()
        for x, y in combinations(range(puzzle.n), 2):
            for given in ([], [v for v in range(puzzle.n) if v not in (x, y)][:2]):
                strata = counts.groupby(level=[*given, x, y]).sum().to_numpy().reshape(-1, 2, 2)
                due = np.array([expected_freq(stratum) for stratum in strata])
                statistic = ((strata - due) ** 2 / due).sum()
                apart = nx.is_d_separator(dag, x, y, set(given))
                assert statistic < 1e-6 if apart else statistic >= LEAST_CHI_SQUARE
