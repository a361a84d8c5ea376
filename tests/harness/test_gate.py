"""The gate is green exactly when each verdict is the recorded one."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from pit_ref import evidence
from pit_ref.cli.main import main
from pit_ref.graphs.dag import Dag
from pit_ref.harness import paper, profiles, proofs, store, witness
from pit_ref.harness.claim import Verdict
from pit_ref.harness.gate import Gate
from pit_ref.harness.paper import select

DISTINCT = "proposition-1/bpit/distinct"


@pytest.fixture
def record(monkeypatch):
    def change(id, **fields):
        claims = [replace(c, **fields) if c.id == id else c for c in select([id.split("/")[0]])]
        monkeypatch.setattr(paper, "claims_of", lambda statement: claims)

    return change


def test_a_first_part_selects_all_under_it():
    assert [claim.id for claim in select(["lemma-4"])] == ["lemma-4", "lemma-4/corrected"]
    assert len(select(["theorem-1/pit"])) == 4


def test_a_witness_is_shipped_for_each_refuted_claim_and_no_other():
    refuted = (claim for claim in select([]) if claim.recorded is Verdict.REFUTED)
    assert set((paper.FOLDER / "witnesses").resolve().iterdir()) == set(
        map(store.recorded_path, refuted)
    )


def test_the_record_of_the_proofs_is_of_this_code():
    assert json.loads(proofs.RECORD.read_bytes()) == proofs.record_of(select([])), (
        "run: make proofs"
    )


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
    claim = replace(select(["bpit-printed"])[0], evidence=(evidence.hunt,))
    [report] = Gate([claim], profiles.DEFAULT._replace(seed=seed, examples=1), fresh=True).run()
    assert len(report.counterexample) == 7
    assert "keeps the false edge" in report.witness.difference


def test_a_claim_that_newly_fails_is_red_saved_and_replayed(verify, record, capsys):
    record(DISTINCT, recorded=Verdict.HOLDS)
    assert main(["verify", DISTINCT]) == 1
    assert "bpit needs 15 distinct questions; pc needs 14" in capsys.readouterr().out
    status, claims, _ = verify(DISTINCT, "--exhaustive", 1)
    replayed = {"source": "stored witnesses", "tried": 1, "met": 1, "failed": 1, "skipped": 0}
    assert (status, claims[DISTINCT]["evidence"][0]) == (1, replayed)


def test_a_witness_that_stops_failing_is_red_even_if_another_is_found(verify, monkeypatch):
    witness.write_witness(Path("stale.json"), DISTINCT, Dag((0, 1)).to_json(), "")
    monkeypatch.setattr(store, "recorded_path", lambda claim: Path("stale.json"))
    status, claims, _ = verify(DISTINCT)
    assert (status, claims[DISTINCT]["verdict"]) == (1, "refuted")
    assert "no longer fails" in claims[DISTINCT]["alarm"]


@pytest.mark.parametrize("options", [[], ["--fresh"]])
def test_a_users_own_witness_is_kept(verify, options):
    path = witness.path_for(DISTINCT, Path("mine"))
    path.parent.mkdir()
    witness.write_witness(path, DISTINCT, Dag.from_edges(5, [(2, 1), (1, 0), (0, 3)]).to_json(), "")
    content = path.read_bytes()
    assert verify(DISTINCT, "--witnesses", "mine", *options)[0] == 0
    assert path.read_bytes() == content


def test_a_saved_copy_of_the_recorded_witness_counts_once(verify):
    verify(DISTINCT)
    assert verify(DISTINCT)[1][DISTINCT]["evidence"][0]["tried"] == 1


def test_a_promised_counterexample_that_is_not_found_is_inconclusive(verify, record):
    record("lemma-1", recorded=Verdict.REFUTED)
    status, claims, _ = verify("lemma-1", "--fresh")
    assert (status, claims["lemma-1"]["verdict"]) == (1, "inconclusive")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["lemma-9"], "unknown claim 'lemma-9'; the choices are lemma-1, lemma-2"),
        (["theorem-1/pti"], "theorem-1/pit,"),
        (["missing.py"], "there is no file"),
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


def test_an_edit_is_never_proved_and_its_fault_is_found_though_the_sweep_was_compiled(checkout):
    shutil.rmtree(checkout.folder / "properties/witnesses")
    checkout.edit(
        "pit_ref/harness/profiles.py",
        "DEFAULT = Profile(100, 6, 4, 3,",
        "DEFAULT = Profile(1, 4, 4, 0,",
    )
    tests = [f"properties/test_theorem_1.py::theorem-1/{name}" for name in ("pc", "pit")]
    green = checkout.python("-m", "pytest", *tests)
    assert (green.returncode, "2 proved" in green.stdout) == (0, True), green.stdout

    checkout.edit("pit_ref/graphs/meek.py", " or rule_3(pdag, a, b)", "")
    checkout.edit(
        "pit_ref/algorithms/skeleton.py", "(search.graph) > m", "(search.graph) > m and m < 9"
    )
    parts = (f"{tests[0]}/{part}" for part in ("soundness", "completeness"))
    red = checkout.python("-m", "pytest", *tests, *parts)
    assert red.returncode == 1
    assert "Verdicts: 1 holds, 3 refuted" in red.stdout, "soundness is left, but is not proved"
    assert "`make proofs` compares them again" in red.stdout
    assert red.stdout.count("(4 nodes); smallest") == 1
    assert "pc misses the arrow" in red.stdout
    assert "(11 nodes)" in red.stdout, "a pair that only 9 nodes separate"
