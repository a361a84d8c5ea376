"""Proposition 1 and section 3.2: each algorithm tests no more than the one it refines."""

from itertools import chain, pairwise, product
from math import comb

from pit_ref.algorithms.rules import ALGORITHMS, Proposal, propose
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.undirected import find_branches
from pit_ref.harness.claim import DagClaim, Verdict
from pit_ref.harness.listings import small_classes, unlabelled_graphs
from pit_ref.harness.run_claim import RunClaim, result_of
from pit_ref.sets import members, node_set, size
from pit_ref.strategies import dags

EXAMPLES = dags()
PROVED, HOLDS, REFUTED = Verdict.PROVED, Verdict.HOLDS, Verdict.REFUTED

# (algorithm, the one it should not exceed): the verdict in calls, and in distinct questions,
# each with its Lean theorem.
_EXTRA_TEST = REFUTED, "bpit_can_test_more_than_pc"
DOMINANCE = {
    ("pit", "pc"): (
        (PROVED, "pit_tests_no_more_than_pc"),
        (PROVED, "pit_only_skips_questions_of_pc"),
    ),
    ("pit-stable", "pc-stable"): (
        (PROVED, "stable_pit_tests_no_more_than_stable_pc"),
        (HOLDS, None),
    ),
    ("bpit", "pc"): (_EXTRA_TEST, (REFUTED, None)),
    ("opt-bpit", "pc"): (_EXTRA_TEST, (REFUTED, None)),
    ("bpit-printed", "pc"): (_EXTRA_TEST, (REFUTED, None)),
    ("opt-bpit-printed", "pc"): (_EXTRA_TEST, (REFUTED, None)),
    ("bpit", "pit"): (_EXTRA_TEST, (REFUTED, None)),
    ("bpit-printed", "pit"): (_EXTRA_TEST, (REFUTED, None)),
    ("opt-bpit", "bpit"): ((REFUTED, None), (REFUTED, None)),
    ("opt-bpit-printed", "bpit-printed"): ((REFUTED, None), (REFUTED, None)),
}


def dominance(name: str, base: str, count: str, verdict: Verdict, theorem: str | None) -> RunClaim:
    """`count` is the name of one of the `Facts`."""
    subject = name if base.startswith("pc") else f"{name}-vs-{base}"
    unit = "tests" if count == "calls" else "distinct questions"
    return RunClaim(
        id=f"proposition-1/{subject}{'' if count == 'calls' else '/distinct'}",
        statement=f"{name} needs no more {unit} than {base}.",
        expected=verdict,
        theorem=theorem,
        examples=EXAMPLES,
        holds=lambda runs: getattr(runs[name], count) <= getattr(runs[base], count),
        difference=lambda runs: (
            f"{name} needs {getattr(runs[name], count)} {unit}, {base} {getattr(runs[base], count)}"
        ),
    )


def different_sepsets(dag: Dag) -> str | None:
    of_pc, of_pit = result_of("pc", dag).sepsets, result_of("pit", dag).sepsets
    for pair in of_pc:
        if of_pit.get(pair) != of_pc[pair]:
            return f"pc separates {pair} by {set(of_pc[pair])}, and pit does not"
    return None


REFINEMENTS = (("pc", "pit", "bpit", "opt-bpit"), ("bpit", "bpit-printed", "opt-bpit-printed"))


def larger_proposal(dag: Dag) -> str | None:
    """The skeleton of the DAG plays the graph of a search under way."""
    graph, branches = dag.skeleton, [0] * dag.n
    old_triggers = [node_set(range(0, dag.n, step)) for step in (1, 2)]  # Two choices of W̄
    for x in range(dag.n):
        find_branches(graph, x, branches)
        for y, m, old in product(members(graph[x]), range(size(graph[x])), old_triggers):
            counts = {
                name: _count(propose(algorithm, graph, branches, {(x, y): old}, x, y, m), m)
                for name, algorithm in ALGORITHMS.items()
            }
            for base, name in chain(*map(pairwise, REFINEMENTS)):
                if counts[name] > counts[base]:
                    return f"({x}, {y}), level {m}: {name} has {counts[name]} sets, {base} fewer"
    return None


def _count(proposal: Proposal, m: int) -> int:
    return sum(comb(size(proposal.candidates), k) for k in range(proposal.smallest, m + 1))


CLAIMS = [
    *(
        dominance(name, base, count, *recorded)
        for (name, base), verdicts in DOMINANCE.items()
        for count, recorded in zip(("calls", "distinct"), verdicts, strict=True)
    ),
    DagClaim(
        id="proposition-1/same-sepsets",
        statement="pit finds the same separating sets as pc.",
        expected=PROVED,
        theorem="pit_only_skips_questions_of_pc",
        examples=EXAMPLES,
        violation=different_sepsets,
        listings=(small_classes,),
    ),
    DagClaim(
        id="proposition-1/per-pair",
        statement="On the same graph, for each pair and level, the sets proposed number "
        "pc ≥ pit ≥ bpit ≥ opt-bpit, and bpit ≥ bpit-printed ≥ opt-bpit-printed.",
        expected=HOLDS,
        examples=EXAMPLES,
        applies=lambda dag: bool(dag.edges),
        violation=larger_proposal,
        listings=(unlabelled_graphs,),
    ),
]
