"""Lemma 1: which pairs can be separated."""

from itertools import combinations

from pit_ref import claim, evidence
from pit_ref import definitions as paper
from pit_ref.strategies import dags


@claim(
    id="lemma-1",
    examples=dags(max_nodes=7),
    evidence=[evidence.dags_up_to_renaming],
    where=lambda case: case.n >= 2,
    recorded="proved",
    theorem="nonadjacent_iff_some_set_separates",
)
def some_set_separates(case):
    """X and Y are not adjacent exactly when some set separates them."""
    dag = case.masks
    for x, y in combinations(range(dag.n), 2):
        sets = paper.subsets(paper.others(dag.n, x, y))
        separated = any(dag.separated(x, y, given) for given in sets)
        assert separated != dag.adjacent(x, y), f"it fails for {x} and {y}"
