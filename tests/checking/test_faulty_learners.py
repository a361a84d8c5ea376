"""The gate bites: each faulty learner is caught, with a counterexample that stands on its own."""

import networkx as nx
import pytest

import pit_ref
from tests.checking.learners import FAULTY, Exhaustive, Stable, Textbook, variant


def rerun(learner, dag):
    """Outside the gate, with networkx's d-separation."""
    return learner(list(dag), lambda x, y, given: nx.is_d_separator(dag, {x}, {y}, set(given)))


# Each cause that speaks of a learner's habits, with the only learners of which it is true.
HABITS = {
    "the search ends too early": {"no conditioning", "depth 3", "depth 7"},
    "ends a level early": {"stops at a barren level"},
    "one end of each pair is used": {"one end only", "later end only"},
    "rule 1 lacks its non-adjacency check": {"rule 1 unguarded"},
    "rule 3 lacks its non-adjacency check": {"rule 3 unguarded"},
    "even a lone edge": {"a DAG, not its class"},
    "only the nodes that have edges": {"drops isolated nodes"},
    "positions stand for names": {"returns positions"},
}
# The fewest nodes that show the fault, and a fact that the cause must state.
SMALLEST = {
    "no conditioning": (3, "never tried"),
    "depth 3": (6, "never tried"),
    "one end only": (4, "never tried"),
    "first subset only": (4, "never tried"),
    "colliders need an empty set": (4, "is missed"),
    "only a set's first member counts": (4, "false collider"),
    "no rule 1": (4, "rule 1 forces it"),
    "no rule 2": (4, "rule 2 forces it"),
    "no rule 3": (4, "rule 3 forces it"),
    "rule 1 unguarded": (4, "are adjacent"),
    "rule 3 unguarded": (5, "are adjacent"),
    "a DAG, not its class": (2, "both arcs"),
}


@pytest.mark.parametrize("name", FAULTY)
def test_a_faulty_learner_is_caught_with_a_true_cause(name):
    learner, kinds = FAULTY[name]
    report = pit_ref.check(learner, seconds=30)
    assert report.verdict == "refuted"
    assert report.fault.kind in kinds
    dag, cause = report.counterexample, report.fault.cause or ""
    assert nx.utils.graphs_equal(rerun(Textbook.learner, dag), report.expected)
    if report.learned is not None:
        assert set(rerun(learner, dag).edges) == set(report.learned.edges)
        assert set(report.learned.edges) != set(report.expected.edges)
    for habit, guilty in HABITS.items():
        assert (habit in cause) == (name in guilty), cause
    if name in SMALLEST:
        assert len(dag) == SMALLEST[name][0]
        assert SMALLEST[name][1] in cause


def test_each_kind_of_fault_is_reported_once():
    learner = variant(rule_1=lambda *_: False, levels=lambda s: range(2))
    dags = [nx.DiGraph(["AC", "BC", "CD"]), nx.DiGraph(["AB", "AC", "BD", "CD"])] * 2
    assert pit_ref.check(learner, dags=dags).further == []
    report = pit_ref.check(learner, dags=dags, seconds=1e-6, keep_going=True)
    assert [finding.fault.kind for finding in report.findings] == ["missing arrow", "false edge"]
    assert len(report.to_json()["further"]) == 1
    assert all(finding.fault.detail[:40] in str(report) for finding in report.findings)


def test_the_untried_set_does_separate():
    report = pit_ref.check(FAULTY["no conditioning"][0])
    (middle,) = (v for v, degree in report.counterexample.degree if degree == 2)
    assert f"the separating set {{{middle}}} was never tried" in report.fault.cause


@pytest.mark.parametrize("learner", [Textbook, Stable, Exhaustive])
def test_a_correct_learner_is_not_accused(learner):
    report = pit_ref.check(learner.learner, seconds=1)
    assert report.verdict != "refuted"
    assert report.counterexample is None
    assert report.coverage.dags.total() > 14


def test_a_pass_states_what_was_covered():
    report = pit_ref.check(Textbook.learner, seconds=4)
    report.assert_holds()
    assert [report.coverage.dags[f"classes of {n} nodes"] for n in (1, 2, 3, 4)] == [1, 2, 11, 185]
    assert report.coverage.exhaustive_nodes >= 4
    assert f"Right on {report.coverage.dags.total():,} DAGs" in str(report)


def test_a_budget_too_short_is_not_a_pass():
    report = pit_ref.check(Textbook.learner, seconds=1e-6)
    assert (report.verdict, bool(report)) == ("inconclusive", False)
    with pytest.raises(AssertionError, match="too short"):
        report.assert_holds()


def test_a_fault_of_the_names_keeps_them_and_can_be_left_out():
    def upper_case(nodes, independent):
        graph = Textbook.learner(nodes, independent)
        return nx.relabel_nodes(graph, {v: v.upper() for v in nodes if isinstance(v, str)})

    report = pit_ref.check(upper_case)
    assert all(name != name.upper() for name in report.counterexample)
    assert "The names matter" in str(report)
    assert pit_ref.check(upper_case, seconds=0.3, names="integers").verdict != "refuted"


def test_given_dags_come_first():
    dag = nx.DiGraph([("rain", "mud"), ("mud", "boots")])
    report = pit_ref.check(
        variant(ask=lambda s, x, y, z: "mud" in (x, y) or s.independent(x, y, z)), dags=[dag]
    )
    assert "mud" in report.counterexample
