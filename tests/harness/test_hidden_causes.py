"""The harness on problems with hidden nodes."""

import networkx as nx
import pytest

from pit_ref import InputError, claim, evidence, strategies, verify
from pit_ref.algorithms.fci import ABLATIONS, FCI_ALGORITHMS
from pit_ref.algorithms.rules import ALGORITHMS
from pit_ref.algorithms.zhang import discriminators
from pit_ref.harness.batches import SOME_DAGS, facts_of
from pit_ref.harness.gate import Gate, profile_for
from pit_ref.harness.paper import select
from pit_ref.harness.problem import Problem
from pit_ref.harness.profiles import DEFAULT
from pit_ref.harness.runs import FACTS, UNKNOWN, Setup
from pit_ref.harness.shrink import shrink
from pit_ref.sets import members, size


def batches(source):
    return [b for part in source.parts(DEFAULT) for b in source.batches(DEFAULT, part, "hidden")]


@pytest.fixture(scope="module")
def searched():
    return batches(evidence.random_hidden)


@pytest.mark.parametrize("name", ABLATIONS)
def test_the_random_search_needs_each_step_often(searched, name):
    column = Setup(ABLATIONS[name]), "correct"
    assert sum((batch.column(column) == 0).sum() for batch in searched) >= 15


def test_the_random_search_has_long_discriminating_paths(searched):
    """Those on which the far end has only one neighbour among the many parents of the near end."""
    pags = [batch.problem(row).pag for batch in searched[3:5] for row in range(batch.count)]
    lengths = [
        nx.shortest_path_length(colliders, d, a)
        for pag in pags
        for b, neighbours in enumerate(pag.graph)
        if size(pag.parents[b]) > 3
        for a in members(neighbours)
        for d in members(discriminators(pag, a, b))
        for colliders in [nx.Graph([*pag.marks()]).subgraph([d, a, *members(pag.parents[b])])]
    ]
    assert max(lengths) >= 6


@pytest.mark.parametrize(
    "algorithm", [*FCI_ALGORITHMS.values(), *[*ABLATIONS.values()][::4], ALGORITHMS["pit"]], ids=str
)
def test_compiled_runs_give_what_learn_gives(searched, algorithm):
    setup = Setup(algorithm)
    for batch in (*batches(evidence.every_pag)[-16::3], *searched[:2]):
        for row in range(0, batch.count, 1 + batch.count // 12):
            learned = facts_of(batch.problem(row), setup)
            for fact, value in zip(FACTS, learned, strict=True):
                assert batch.column((setup, fact))[row] in (value, UNKNOWN)


def test_a_users_claim_gets_a_smallest_witness():
    @claim(hidden=True)
    def pit_finds_the_skeleton(case):
        return case.run("pit").false_edges == 0

    report = verify(pit_finds_the_skeleton)
    assert (len(report.counterexample), report.hidden) == (7, (5, 6))
    assert report.smallest == "fewest observed nodes, then fewest edges in the PAG"
    assert "with 5, 6 hidden (5 observed nodes)" in repr(report)


def test_a_claim_on_the_dag_is_told_how_narrow_the_sweep_is():
    @claim(hidden=True, examples=strategies.dags())
    def hidden_nodes_have_no_parents(case):
        return not any(case.dag.in_degree[v] for v in case.hidden)

    report = verify(hidden_nodes_have_no_parents, exhaustive=3)
    assert (report.verdict, report.smallest, report.notes) == ("refuted", None, [SOME_DAGS])
    assert (list(report.counterexample.edges), report.hidden) == ([(0, 1)], (1,))


def test_fci_is_held_to_the_pag_where_nothing_is_hidden():
    @claim(evidence=[evidence.every_dag])
    def rule_9_is_needless(case):
        return case.run("fci").correct and case.run("fci-without-rule-9").correct

    assert len(verify(rule_9_is_needless, exhaustive=4).counterexample.edges) == 4


def test_shrinking_drops_and_hides_nodes():
    graph = nx.DiGraph(["UA", "UB", "AC", "VC", "VD", "BD"])
    graph.add_nodes_from("UV", hidden=True)
    problem = Problem.of(graph)
    assert Problem.of(problem.to_json()) == problem
    small = shrink(problem, lambda each: each.n >= 2 and each.n_hidden and any(each.skeleton))
    assert str(small) == "2>0 2>1, with 2 hidden (2 observed nodes)"


def test_the_census_resumes(tmp_path, caplog):
    caplog.set_level("INFO")
    claims, profile = select(["hidden/without-rule-1"]), profile_for(0, False, 4)
    first, again = (
        Gate(claims, profile, fresh=True).run(tmp_path / "census")[0].to_json() for _ in range(2)
    )
    assert first == again
    assert "covers 262 classes" in caplog.text


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ({"hidden": [5]}, '"hidden" must be a list of nodes'),
        ({"hidden": [0], "knowledge": {}}, "knowledge is not supported beside hidden nodes"),
    ],
)
def test_a_bad_witness_is_refused(extra, message):
    with pytest.raises(InputError, match=message):
        Problem.of({"nodes": [0, 1], "edges": [[0, 1]], **extra})
