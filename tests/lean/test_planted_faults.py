"""The differential test fails when either side is changed, even if the graph stays right."""

from functools import cache

import pytest

from pit_ref.algorithms import rules as algorithms
from pit_ref.algorithms import skeleton
from pit_ref.graphs import meek
from pit_ref.graphs.dag import Dag
from tests.lean.comparison import first_disagreement, generated, informed, witnesses


@cache
def sample():
    return witnesses() + generated()[:200] + informed()[-100:]


def neighbours_backwards(members):
    return lambda nodes: reversed(list(members(nodes)))


def printed_window(bpit):
    return algorithms.printed_bpit


def no_blockers(triggers_and_blockers):
    return lambda *arguments: (triggers_and_blockers(*arguments)[0], 0)


def node_zero_unobserved(separated):
    return lambda dag, x, y, given: separated(dag, x, y, given & ~1)


def never_applies(rule):
    return lambda *arguments: False


@pytest.mark.parametrize(
    ("algorithm", "owner", "name", "fault"),
    [
        ("pc", skeleton, "members", neighbours_backwards),
        ("opt-bpit", algorithms, "bpit", printed_window),
        ("bpit-printed", algorithms, "triggers_and_blockers", no_blockers),
        ("pit", Dag, "separated", node_zero_unobserved),
        ("pit-stable", meek, "rule_3", never_applies),
        ("pit", meek, "rule_4", never_applies),
    ],
)
def test_fault_in_python_is_caught(package, monkeypatch, algorithm, owner, name, fault):
    reports = package.model(algorithm, sample())
    monkeypatch.setattr(owner, name, fault(getattr(owner, name)))
    assert first_disagreement(algorithm, sample(), reports)


@pytest.mark.parametrize(
    ("algorithm", "file", "old", "new"),
    [
        ("pit-stable", "Model/Search.lean", "=> frozen.graph", "=> (live, frozen).1.graph"),
        ("opt-bpit", "Model/Search.lean", "(triggers view x y)", "(List.finRange n)"),
        ("pc", "Model/Learn.lean", "Meek.orient s", "Meek.orientColliders s"),
    ],
    ids=["view-is-not-frozen", "earlier-triggers-are-lost", "meek-rules-are-skipped"],
)
def test_fault_in_lean_is_caught(package, tmp_path, algorithm, file, old, new):
    faulty = package.copied(tmp_path / "lean")
    faulty.edit(f"PitRef/{file}", old, new)
    assert first_disagreement(algorithm, sample(), faulty.model(algorithm, sample()))
