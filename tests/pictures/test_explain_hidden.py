"""`pit explain` with hidden nodes."""

import re

import pytest

from pit_ref.cli.main import main
from pit_ref.graphs.generators.hard_hidden import KNOWN_HIDDEN
from pit_ref.harness.problem import Problem
from pit_ref.reports.explain.derivation import marks_account
from pit_ref.reports.explain.explanation import Explanation
from pit_ref.reports.explain.replay import Replay

AFAR = "Z>A Z>B A>Y B>X U>X U>A V>Y V>B"  # Only {Z, A, B} separates X and Y.


def test_the_second_phase_removes_what_the_first_cannot(capsys, tmp_path):
    both = ["-a", "fci-without-second-phase", "-a", "fci", "-o", str(tmp_path / "run.svg")]
    assert main(["explain", AFAR, "--hidden", "U", "V", *both]) == 0
    text = " ".join(capsys.readouterr().out.split())
    for words in (
        "hidden: U V",
        "WRONG, with the false edge Y ↔ X",
        "fci: the true PAG",
        "Level 3 of the second phase, from Y:",
        "Possible-D-SEP(Y) = {Z, A, B, X}",
        "independent given {Z, A, B}: edge removed",
    ):
        assert words in text
    assert "hidden node" in (tmp_path / "run.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", KNOWN_HIDDEN)
def test_the_rules_that_are_listed_draw_exactly_the_result(name):
    dag, n = KNOWN_HIDDEN[name]
    replay = Replay(Problem(dag, n_hidden=dag.n - n).graph, "fci-pit")
    text, drawn = "\n".join(marks_account(replay, None)), dict.fromkeys(replay.result.marks, "o")
    for a, arrow, b, c in re.findall(r"rule \d+: (\d) (\*?→) (\d)(?: ←\* (\d))?", text):
        drawn[int(a), int(b)] = drawn[int(c or a), int(b)] = ">"
        if arrow == "→":
            drawn[int(b), int(a)] = "-"
    assert drawn == replay.result.marks
    if needed := re.fullmatch(r"(rule \d+) is needed", name):
        assert f"{needed[1]}:" in text


def test_a_run_may_stop_in_the_second_phase():
    dag, n = KNOWN_HIDDEN["the second phase is needed"]
    graph = Problem(dag, n_hidden=dag.n - n).graph
    limit = Replay(graph, "fci").result.n_distinct_tests - 2
    assert "of the second phase after" in Explanation(graph, ["fci"], (3, 4), limit).text()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--hidden", "W"], "no node 'W'"),
        (["--hidden", "U", "--pair", "U", "X"], "'U' is hidden"),
        (["-a", "pc", "-a", "fci", "-o", "run.svg"], "both a CPDAG and a PAG"),
    ],
)
def test_bad_input_is_refused(words, cause, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert main(["explain", AFAR, *words]) == 2
    assert cause in capsys.readouterr().err
