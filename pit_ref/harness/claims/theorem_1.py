"""Theorem 1: under the oracle, each learner returns the CPDAG."""

from collections.abc import Iterator
from functools import partial

from pit_ref.algorithms.rules import ALGORITHMS
from pit_ref.graphs.dag import Dag
from pit_ref.harness.claim import DagClaim, Verdict
from pit_ref.harness.listings import small_classes
from pit_ref.harness.run_claim import RunClaim, Runs, result_of
from pit_ref.independence.custom import CustomTest
from pit_ref.learning.learn import learn
from pit_ref.learning.result import Result
from pit_ref.sets import contains, node_set
from pit_ref.strategies import dags

EXAMPLES = dags()


def differences(result: Result, dag: Dag) -> list[str]:
    true_edges = {tuple(sorted(edge)) for edge in dag.edges}
    edges = {tuple(sorted(edge)) for edge in result.directed_edges + result.undirected_edges}
    true_arrows = {(a, b) for a, b in dag.edges if contains(dag.compelled[b], a)}
    arrows = set(result.directed_edges)
    return [
        *(f"loses the edge {a}–{b}" for a, b in sorted(true_edges - edges)),
        *(f"keeps the false edge {a}–{b}" for a, b in sorted(edges - true_edges)),
    ] or [
        *(f"draws the wrong arrow {a}→{b}" for a, b in sorted(arrows - true_arrows)),
        *(f"misses the arrow {a}→{b}" for a, b in sorted(true_arrows - arrows)),
    ]


def claims_about(name: str) -> Iterator[RunClaim]:
    def difference(runs: Runs) -> str:
        return f"{name} {', '.join(differences(result_of(name, runs.dag), runs.dag))}"

    def wrong_edges(runs: Runs) -> int:
        return runs[name].lost_edges + runs[name].false_edges

    claim = partial(RunClaim, examples=EXAMPLES, difference=difference)
    printed = ALGORITHMS[name].printed
    yield claim(
        id=f"theorem-1/{name}",
        statement=f"{name} returns the CPDAG.",
        expected=Verdict.REFUTED if printed else Verdict.PROVED,
        theorem="printed_bpit_keeps_a_false_edge" if printed else "output_is_the_cpdag",
        holds=lambda runs: wrong_edges(runs) + runs[name].wrong_arrows == 0,
    )
    yield claim(
        id=f"theorem-1/{name}/soundness",
        statement=f"{name} loses no true edge.",
        expected=Verdict.PROVED,
        theorem="true_edges_are_kept",
        holds=lambda runs: runs[name].lost_edges == 0,
    )
    yield claim(
        id=f"theorem-1/{name}/completeness",
        statement=f"{name} keeps no false edge.",
        expected=Verdict.REFUTED if printed else Verdict.PROVED,
        theorem="printed_bpit_keeps_a_false_edge" if printed else "false_edges_are_removed",
        holds=lambda runs: runs[name].false_edges == 0,
    )
    yield claim(
        id=f"theorem-1/{name}/orientation",
        statement=f"When {name} finds the true skeleton, its arrows are those of the CPDAG.",
        expected=Verdict.HOLDS if printed else Verdict.PROVED,
        theorem=None if printed else "output_is_the_cpdag",
        where=lambda runs: wrong_edges(runs) == 0,
        holds=lambda runs: runs[name].wrong_arrows == 0,
    )


def robust_orientation_differs(dag: Dag) -> str | None:
    # Hidden in a function, the oracle is not known to be exact, so it is treated as data would be.
    test = CustomTest(range(dag.n), lambda x, y, given: dag.separated(x, y, node_set(given)))
    for name in ("pit", "pit-stable"):
        result = learn(test, name, orientation="robust")
        conflicts = [f"finds a conflict on {a}–{b}" for a, b in result.conflicts]
        if faults := differences(result, dag) + conflicts:
            return f"{name} {', '.join(faults)}"
    return None


CLAIMS = [
    *(claim for name in ALGORITHMS for claim in claims_about(name)),
    DagClaim(
        id="theorem-1/robust-orientation",
        statement="Under the oracle, the default orientation gives the CPDAG and no conflict.",
        expected=Verdict.HOLDS,
        examples=EXAMPLES,
        violation=robust_orientation_differs,
        listings=(small_classes,),
    ),
]
