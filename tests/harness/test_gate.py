"""The gate is green exactly when each verdict is the recorded one."""

import json
import re
import shutil
from dataclasses import replace

import pytest

from pit_ref.cli.main import main
from pit_ref.graphs.dag import Dag
from pit_ref.harness import witness
from pit_ref.harness.claim import Verdict
from pit_ref.harness.ledger import CLAIMS, select
from pit_ref.harness.outcome import Outcome
from pit_ref.harness.search import search

REFUTED = [claim for claim in CLAIMS.values() if claim.expected is Verdict.REFUTED]


@pytest.fixture
def record(monkeypatch):
    def change(id, **fields):
        monkeypatch.setitem(CLAIMS, id, replace(CLAIMS[id], **fields))

    return change


def test_a_first_part_selects_all_under_it():
    assert [claim.id for claim in select(["lemma-4"])] == ["lemma-4", "lemma-4/corrected"]
    assert len(select(["theorem-1/pit"])) == 4
    assert select([]) == list(CLAIMS.values())


def test_a_witness_is_shipped_for_each_refuted_claim_and_no_other():
    assert set(witness.SHIPPED.iterdir()) == {
        witness.path_for(c.id, witness.SHIPPED) for c in REFUTED
    }


def test_a_fresh_sweep_finds_the_smallest_counterexample(verify):
    status, claims, _ = verify("proposition-1/bpit", "--fresh", "--exhaustive", 5)
    claim = claims["proposition-1/bpit"]
    assert (status, claim["verdict"]) == (0, "refuted")
    assert claim["smallest"] == "fewest nodes, then fewest edges"
    assert (len(claim["counterexample"]["nodes"]), len(claim["counterexample"]["edges"])) == (5, 4)
    assert "stored witnesses" not in str(claim["evidence"])
    saved = witness.read_witness(witness.path_for(claim["id"], witness.SAVED))
    assert saved["counterexample"] == claim["counterexample"]


def test_smallest_is_said_only_where_a_sweep_showed_it(verify):
    _, claims, _ = verify("theorem-1/bpit-printed/completeness")
    assert [(c["verdict"], c["smallest"]) for c in claims.values()] == [("refuted", None)]


@pytest.mark.parametrize("seed", range(5))
def test_the_search_refutes_printed_bpit_on_7_nodes_from_nothing(seed):
    outcome = Outcome(CLAIMS["theorem-1/bpit-printed"])
    search([outcome], 1, seed, lambda *_: None)
    assert outcome.witness.n == 7
    assert "keeps the false edge" in outcome.difference


def test_a_claim_that_newly_fails_is_red_saved_and_replayed(verify, record, capsys):
    id = "proposition-1/bpit/distinct"
    record(id, expected=Verdict.HOLDS)
    assert main(["verify", id]) == 1
    text = capsys.readouterr().out
    assert "recorded as holds; this run finds it refuted" in text
    exec(text.split("to reproduce:")[1].split("Verdicts:")[0])
    assert capsys.readouterr().out == "bpit needs 15 distinct questions, pc 14\n"

    status, claims, _ = verify(id, "--exhaustive", 1)
    replayed = {"source": "stored witnesses", "tried": 1, "met": 1, "failed": 1}
    assert (status, claims[id]["evidence"][0]) == (1, replayed)


def test_a_witness_that_stops_failing_is_red_even_if_another_is_found(
    verify, monkeypatch, tmp_path
):
    id = "proposition-1/bpit/distinct"
    monkeypatch.setattr(witness, "SHIPPED", shutil.copytree(witness.SHIPPED, tmp_path / "shipped"))
    witness.write_witness(witness.path_for(id, witness.SHIPPED), id, Dag((0, 1)).to_json(), "")
    status, claims, _ = verify(id)
    assert (status, claims[id]["verdict"]) == (1, "refuted")
    assert "no longer fails" in claims[id]["alarm"]


def test_an_unmet_hypothesis_is_inconclusive(verify, record):
    record("lemma-1", applies=lambda dag: False)
    status, claims, _ = verify("lemma-1")
    assert (status, claims["lemma-1"]["verdict"]) == (1, "inconclusive")


def test_a_promised_counterexample_that_is_not_found_is_inconclusive(verify, record):
    record("lemma-1", expected=Verdict.REFUTED)
    status, claims, _ = verify("lemma-1", "--fresh")
    assert (status, claims["lemma-1"]["verdict"]) == (1, "inconclusive")


def test_proved_needs_a_theorem():
    with pytest.raises(ValueError, match="names no theorem"):
        replace(CLAIMS["lemma-1"], theorem=None)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["lemma-9"], "unknown claim 'lemma-9'; the choices are lemma-1, lemma-2"),
        (["theorem-1/pti"], "theorem-1/pit,"),
        (["--exhaustive", 9], "--exhaustive must be from 1 to 7"),
        (["--exhaustive", 0], "--exhaustive must be from 1 to 7"),
        (["--seed", -1], "--seed"),
    ],
)
def test_bad_arguments_are_named(verify, arguments, cause):
    status, _, error = verify(*arguments)
    assert status == 2
    assert cause in error


@pytest.mark.parametrize("id", ["lemma-4", "copula/lemma-5.1"])
@pytest.mark.parametrize(
    "content",
    [
        "{",
        "[]",
        json.dumps({"version": 2, "counterexample": None}),
        json.dumps({"version": 1, "counterexample": None}),
        json.dumps({"version": 1, "counterexample": {"nodes": [0], "edges": [[0, 0]]}}),
    ],
)
def test_a_corrupt_witness_file_is_named_and_kept(verify, id, content):
    path = witness.path_for(id, witness.SAVED)
    path.parent.mkdir(parents=True)
    path.write_text(content)
    status, _, error = verify(id)
    assert (status, path.read_text()) == (2, content)
    assert str(path) in error


def test_editing_a_learner_turns_pytest_red_though_its_sweep_was_compiled(checkout):
    """Rule 3 is broken only for compiled code to find: no Hypothesis test is selected."""
    checkout.edit("harness/profiles.py", "DEFAULT = Profile(100, 6,", "DEFAULT = Profile(100, 4,")
    gate = "-m", "pytest", "properties/test_theorem_1.py::test_verdict[theorem-1/pc]"
    assert checkout.python(*gate).returncode == 0

    checkout.edit("graphs/meek.py", " or rule_3(graph, arrows, a, b)", "")
    red = checkout.python(*gate)
    assert red.returncode == 1
    assert "(4 nodes; smallest" in red.stdout
    assert "pc misses the arrow" in red.stdout
    assert re.search(r"\d+/199", red.stdout), "the compiled sweep found no failure"
