"""Example 1: X₁, ..., Xₙ → Y, with Y last in the order."""

from functools import partial
from math import comb

from pit_ref import Oracle, claim, evidence, learn
from pit_ref.strategies import stars

example = partial(
    claim,
    examples=stars(min_nodes=3),
    evidence=[evidence.hubs],
    where=lambda case: case.dag.in_degree[case.n - 1] == case.dag.size() == case.n - 1 >= 2,
)


@example(id="example-1/pc")
def pc_tries_every_set(case):
    """In Example 1, pc tries all 2^(n−1) conditioning sets for each of the n edges."""
    n = y = case.n - 1
    steps = learn(Oracle(case.dag), "pc", trace=True).trace
    for x in range(n):
        sets = {q.given for step in steps if {step.x, step.y} == {x, y} for q in step.questions}
        assert len(sets) == 2 ** (n - 1), f"pc tries {len(sets)} sets for the edge {x}→{y}"


@example(id="example-1/path-driven")
def the_others_stop_after_level_0(case):
    """In Example 1, PIT and every BPIT need only C(n, 2) + 2n tests, all marginal, which is within
    the paper's O(n³)."""
    n = case.n - 1
    runs = map(case.run, ("pit", "bpit", "opt-bpit", "bpit-printed", "opt-bpit-printed"))
    return all(run.n_tests == comb(n, 2) + 2 * n and run.largest_set == 0 for run in runs)
