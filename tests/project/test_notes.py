"""The notes, the properties and the Lean statements cannot drift from the ledger."""

import ast
import re
from pathlib import Path

import pytest

from pit_ref.harness.paper import claims_of, select, statements
from pit_ref.harness.text import index

ROOT = Path(__file__).parents[2]
NOTES = ROOT / "proofs_notes"
CLAIMS = select([])


def read(path):
    return path.read_text(encoding="utf-8")


def test_the_index_is_the_ledger():
    hint = "run: pit verify --list > proofs_notes/claims.md"
    assert read(NOTES / "claims.md") == index(CLAIMS) + "\n", hint


@pytest.mark.parametrize("statement", statements())
def test_each_statement_has_its_claims_and_a_note_that_names_their_theorems(statement):
    note, claims = read(NOTES / f"{statement}.md"), claims_of(statement)
    assert {claim.id.split("/")[0] for claim in claims} == {statement}
    assert [c.theorem for c in claims if c.theorem and f"`{c.theorem}`" not in note] == []


@pytest.mark.parametrize("file", sorted(ROOT.glob("properties/*.py")), ids=lambda file: file.name)
def test_the_papers_claims_use_only_what_the_manual_offers(file):
    imports = (node for node in ast.walk(ast.parse(read(file))) if isinstance(node, ast.ImportFrom))
    modules = {node.module for node in imports if node.module.startswith("pit_ref.")}
    manual = read(ROOT / "docs/claims.md")
    assert [module for module in modules if f"`{module}`" not in manual] == []


def test_each_theorem_named_is_stated_in_lean():
    stated = re.findall(
        r"^theorem (\w+)", read(NOTES / "lean/PitRef/Statements.lean"), re.MULTILINE
    )
    assert {claim.theorem for claim in CLAIMS} - {None} <= set(stated)


@pytest.mark.parametrize(
    "page",
    [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *NOTES.glob("*.md"), NOTES / "lean/README.md"],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", read(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []
