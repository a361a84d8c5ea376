"""Example 1: X₁, ..., Xₙ → Y, with Y last in the order."""

from pit_ref.graphs.dag import Dag
from pit_ref.graphs.generators.plain import star
from pit_ref.harness.claim import DagClaim, Verdict
from pit_ref.harness.listings import hubs
from pit_ref.independence.oracle import Oracle
from pit_ref.learning.learn import learn
from pit_ref.strategies import stars

EXAMPLES = stars(3)


def pc_skips_a_set(dag: Dag) -> str | None:
    n = y = dag.n - 1
    steps = learn(Oracle(dag), "pc", trace=True).trace or []
    for x in range(n):
        sets = {q.given for step in steps if {step.x, step.y} == {x, y} for q in step.questions}
        if len(sets) != 2 ** (n - 1):
            return f"pc tries {len(sets)} sets for the edge {x}→{y}, not {2 ** (n - 1)}"
    return None


def path_driven_goes_on(dag: Dag) -> str | None:
    for name in ("pit", "bpit", "opt-bpit", "bpit-printed", "opt-bpit-printed"):
        sizes = learn(Oracle(dag), name).tests_by_size
        if sizes != [dag.n * (dag.n - 1) // 2 + dag.n - 1]:
            return f"{name} needs {sizes} tests, by the size of the set"
    return None


def is_example_1(dag: Dag) -> bool:
    return dag.n >= 3 and dag == star(dag.n, dag.n - 1)


CLAIMS = [
    DagClaim(
        id="example-1/pc",
        statement="In Example 1, pc tries all 2^(n−1) conditioning sets for each of the n edges.",
        expected=Verdict.HOLDS,
        examples=EXAMPLES,
        applies=is_example_1,
        violation=pc_skips_a_set,
        listings=(hubs,),
    ),
    DagClaim(
        id="example-1/path-driven",
        statement="In Example 1, PIT and every BPIT need only C(n, 2) + 2n tests, all marginal, "
        "which is within the paper's O(n³).",
        expected=Verdict.HOLDS,
        examples=EXAMPLES,
        applies=is_example_1,
        violation=path_driven_goes_on,
        listings=(hubs,),
    ),
]
