"""The audit lists every final theorem, and passes nothing that is merely assumed."""

import re

import pytest

from tests.lean.package import LeanError


@pytest.fixture
def copy(package, checked_theorems, tmp_path):
    return package.copied(tmp_path / "lean")


def test_audit_lists_just_the_final_theorems(package, checked_theorems):
    source = (package.folder / "PitRef/Statements.lean").read_text(encoding="utf-8")
    names = re.findall(r"^theorem (\S+)", source, re.MULTILINE)
    assert "output_is_the_cpdag" in names
    assert checked_theorems == {f"PitRef.{name}" for name in names}


def test_manual_names_just_the_final_theorems(package, checked_theorems):
    manual = (package.folder.parents[1] / "docs/proofs.md").read_text(encoding="utf-8")
    names = re.findall(r"\| `(\w+)` \|$", manual, re.MULTILINE)
    assert checked_theorems == {f"PitRef.{name}" for name in names}


@pytest.mark.parametrize(
    ("declaration", "complaint"),
    [
        ("set_option warningAsError false in theorem planted : False := sorry", "axiom sorryAx"),
        ("theorem planted : 1 < 2 := by native_decide", "axiom .*native_decide"),
        ("private axiom planted : False", "axiom .*planted"),
    ],
    ids=["sorry", "native_decide", "axiom"],
)
def test_audit_refuses_an_assumption(copy, declaration, complaint):
    copy.edit("PitRef/Meek/Examples.lean", "end PitRef.Meek", f"{declaration}\nend PitRef.Meek")
    with pytest.raises(LeanError, match=complaint):
        copy.audit()


def test_audit_refuses_to_overlook_a_module(copy):
    (copy.folder / "PitRef/Unseen.lean").write_text("axiom planted : False\n")
    with pytest.raises(LeanError, match=r"does not import PitRef\.Unseen"):
        copy.audit()
