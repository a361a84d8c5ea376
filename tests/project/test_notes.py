"""The notes, the properties and the Lean statements cannot drift from the ledger."""

import re
from pathlib import Path

import pytest

from pit_ref.harness.ledger import CLAIMS
from pit_ref.reports.ledger import index

ROOT = Path(__file__).parents[2]
NOTES = ROOT / "proofs_notes"
STATEMENTS = sorted({id.split("/")[0] for id in CLAIMS})


def read(path):
    return path.read_text(encoding="utf-8")


def test_the_index_is_the_ledger():
    hint = "run: pit verify --list > proofs_notes/claims.md"
    assert read(NOTES / "claims.md") == index(list(CLAIMS.values())) + "\n", hint


@pytest.mark.parametrize("statement", STATEMENTS)
def test_each_statement_has_a_property_file_and_a_note_that_names_its_theorems(statement):
    properties = read(ROOT / "properties" / f"test_{statement.replace('-', '_')}.py")
    assert f'pytest.mark.claims("{statement}")' in properties
    assert "def test_verdict" in properties
    note = read(NOTES / f"{statement}.md")
    for claim in CLAIMS.values():
        if claim.theorem and claim.id.split("/")[0] == statement:
            assert f"`{claim.theorem}`" in note


def test_each_theorem_named_is_stated_in_lean():
    stated = re.findall(
        r"^theorem (\w+)", read(NOTES / "lean/PitRef/Statements.lean"), re.MULTILINE
    )
    assert {claim.theorem for claim in CLAIMS.values()} - {None} <= set(stated)


@pytest.mark.parametrize(
    "page",
    [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *NOTES.glob("*.md"), NOTES / "lean/README.md"],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", read(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []
