"""Lemma 2: the parents of one end separate a nonadjacent pair, as do the essential ones alone."""

from functools import partial
from itertools import combinations

from pit_ref import claim, evidence
from pit_ref import definitions as paper
from pit_ref.strategies import dags

lemma = partial(
    claim,
    examples=dags(max_nodes=8),
    evidence=[evidence.dags_up_to_renaming],
    where=lambda case: case.n >= 2,
    recorded="proved",
)


@lemma(id="lemma-2", theorem="nonadjacent_iff_parents_separate")
def parents_separate(case):
    """X and Y are not adjacent exactly when the parents of X or of Y separate them."""
    dag = case.masks
    for x, y in combinations(range(dag.n), 2):
        rest = paper.others(dag.n, x, y)
        separated = any(dag.separated(x, y, dag.parents[end] & rest) for end in (x, y))
        assert separated != dag.adjacent(x, y), f"it fails for {x} and {y}"


@lemma(id="lemma-2/essential-parents", theorem="nonadjacent_iff_essential_parents_separate")
def essential_parents_separate(case):
    """Lemma 2 needs only the essential parents, those on a covering path."""
    dag = case.masks
    for x, y in combinations(range(dag.n), 2):
        ends = (x, y), (y, x)
        separated = any(dag.separated(a, b, paper.essential_parents(dag, a, b)) for a, b in ends)
        assert separated != dag.adjacent(x, y), f"it fails for {x} and {y}"
