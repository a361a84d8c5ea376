"""Any predicate gets a true verdict, whatever it reads."""

from functools import cache
from pathlib import Path

import networkx as nx
import pytest
from hypothesis import strategies as st

import pit_ref
from pit_ref import InputError, claim, evidence, verify
from pit_ref.harness import jobs

swept = {"evidence": [evidence.every_dag], "examples": pit_ref.strategies.dags(max_nodes=2)}
pytestmark = pytest.mark.usefixtures("quick")


def edges(report):
    return " ".join(f"{a}>{b}" for a, b in report.counterexample.edges)


def test_a_hypothesis_about_arrows_is_not_asked_of_one_dag_for_many():
    @claim(where=lambda c: nx.is_forest(c.dag) and max(d for _, d in c.dag.in_degree) > 1, **swept)
    def bpit_is_never_dearer(case):
        return case.run("bpit").n_tests <= case.run("pit").n_tests

    report = verify(bpit_is_never_dearer, exhaustive=6)
    assert (edges(report), report.smallest) == (
        "0>3 1>3 2>4 3>2 5>1",
        "fewest nodes, then fewest edges",
    )
    with pytest.raises(AssertionError, match="bpit needs 53 tests; pit needs 52"):
        report.assert_holds()


def test_a_large_adverse_family_refutes_what_small_dags_do_not():
    pit_ref.harness.profiles.DEFAULT.forests[20] = 1

    @claim(where=lambda case: nx.is_tree(case.dag))
    def polytrees_are_quadratic(case):
        return case.run("pit").n_tests <= 3 * case.n**2

    report = verify(polytrees_are_quadratic)
    assert (len(report.counterexample), report.smallest) == (16, None)
    assert "pit needs 800 tests" in repr(report)


@cache
def cached_edges(case):
    return set(case.dag.edges)


def swallowing(case):
    try:
        return set(case.dag.edges) != ONE_DAG
    except BaseException:
        return True


ONE_DAG = {(3, 1), (1, 0), (1, 2)}


@pytest.mark.parametrize(
    "predicate",
    [
        lambda case: set(case.dag.edges) != ONE_DAG,
        lambda case: set(case.masks.edges) != ONE_DAG,
        lambda case: case.run("pc").n_tests < 20 or cached_edges(case) != ONE_DAG,
        lambda case: not repr(case).startswith("1>0 1>2 3>1 (4"),
        swallowing,
    ],
)
def test_one_labelled_dag_among_its_equivalents_is_found(predicate):
    assert edges(verify(claim(predicate, **swept))) == "1>0 1>2 3>1"


@pytest.mark.parametrize(
    "predicate",
    [
        lambda c: c.run("pc").n_tests % 3 != 0 if c.run("pit").largest_set else c.n != 3,
        lambda c: c.shape.degree[0] < 2 or c.run("bpit").n_distinct_tests % 2 == 0,
        lambda c: len(c.run("pit").result.directed_edges) != 3,
    ],
)
def test_groups_of_rows_give_what_each_row_would(predicate):
    def one_by_one(case):
        return case.masks.n >= 0 and predicate(case)

    counts = [verify(claim(p, **swept)).evidence for p in (predicate, one_by_one)]
    assert counts[0] == counts[1]
    assert 0 < counts[0]["all classes of ≤4 nodes"].failed < 199


def test_a_narrower_bound_is_stated(monkeypatch):
    profile = pit_ref.harness.profiles.DEFAULT._replace(exhaustive=6, labelled=4)
    monkeypatch.setattr("pit_ref.harness.profiles.DEFAULT", profile)
    monkeypatch.setattr("pit_ref.harness.judging.FEW_CLASSES", 10)
    report = verify(claim(lambda case: case.masks.n > 0, **swept))
    assert (report.verdict, report.swept_to) == ("holds", 4)
    assert "Nothing was skipped among the DAGs of up to 4 nodes" in repr(report)
    assert "all classes" not in repr(report)


def test_a_predicate_that_never_returns_on_large_dags_is_cut_off(monkeypatch):
    monkeypatch.setattr(jobs, "OTHER_SECONDS", 0.1)

    @claim
    def exponential(case):
        while case.n > 4:
            pass
        return True

    report = verify(exponential)
    assert (report.verdict, report.swept_to) == ("holds", 4)
    assert "skipped as too costly" in repr(report)


def test_asserts_need_no_return():
    @claim(**swept)
    def few_edges(case):
        assert case.dag.size() < 3, "too many"

    assert "too many" in repr(verify(few_edges))
    assert verify(few_edges, exhaustive=2)


@pytest.mark.parametrize(
    ("predicate", "cause"),
    [
        (lambda case: None, "must return True or False, not NoneType"),
        (lambda case: (False for _ in case.dag), "not generator"),
        (lambda case: case.run("pit"), "not Run"),
        (lambda case: case.run("pti").correct, "unknown algorithm 'pti'"),
        (lambda case: 1 / (case.n - 3) != 0, "ZeroDivisionError"),
    ],
)
def test_a_faulty_predicate_never_passes(predicate, cause):
    report = verify(claim(predicate, **swept))
    assert report.verdict == "inconclusive"
    assert cause in report.alarm


def test_an_unmet_hypothesis_is_inconclusive():
    for where in (lambda case: False, lambda case: not nx.is_directed(case.dag)):
        assert verify(claim(lambda case: True, where=where, **swept)).verdict == "inconclusive"


def test_naming_a_theorem_proves_nothing():
    stolen = {"id": "theorem-1/pit", "recorded": "proved", "theorem": "output_is_the_cpdag"}
    assert verify(claim(lambda case: case.run("pit").correct, **stolen, **swept)).verdict == "holds"


def test_values_are_shrunk_too():
    assert verify(claim(lambda k: k < 5, values=st.integers(0, 1000))).counterexample == 5


def test_knowledge_is_shrunk_with_its_dag():
    @claim(knowledge=True, evidence=[], examples=pit_ref.strategies.dense_dags(6, 7))
    def nothing_is_required(case):
        return not case.knowledge.required

    report = verify(nothing_is_required)
    assert (len(report.counterexample), len(report.knowledge.required)) == (2, 1)
    assert report.knowledge.tiers == report.knowledge.forbidden == []


def test_time_that_runs_out_is_said():
    report = verify(claim(lambda case: case.run("pit").correct), seconds=1e-6)
    assert (report.swept_to, "Time ran out" in repr(report)) == (0, True)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: verify(lambda case: True), "not a plain function"),
        (lambda: verify("theorem-1"), "takes one claim"),
        (lambda: verify("lemma-1", seconds=-1), "seconds"),
        (lambda: claim(len), "made from a function"),
        (lambda: claim(recorded="proved"), "names no theorem"),
        (lambda: claim(examples=[1]), "Hypothesis strategy"),
        (lambda: claim(evidence=[evidence.all_tiers]), "about dags"),
    ],
)
def test_misuse_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_a_file_of_claims_is_read_afresh_and_may_print(verify):
    for limit, status in ((99, 0), (2, 1)):
        Path("mine.py").write_text(
            "import pit_ref\nprint('hello')\n"
            f"small = pit_ref.claim(lambda c: c.n < {limit}, id='a', evidence=[])"
        )
        assert verify("mine.py")[0] == verify("mine.py:small")[0] == status
