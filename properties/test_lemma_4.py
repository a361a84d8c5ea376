"""Lemma 4: every separator of one end separates a nonadjacent pair.

False: a separator may hold a node that opens a collider. It is true of sets that block every trail
through each component they touch.
"""

from functools import partial
from itertools import combinations, permutations

import networkx as nx

from pit_ref import Oracle, claim, evidence
from pit_ref import definitions as paper
from pit_ref.sets import contains, node_set, written
from pit_ref.strategies import dags

lemma = partial(
    claim,
    examples=dags(max_nodes=7),
    evidence=[evidence.dags_up_to_renaming],
    where=lambda case: 2 * len(case.masks.edges) < case.n * (case.n - 1),  # Some pair is apart.
)


@lemma(id="lemma-4", recorded="refuted", theorem="off_path_separator_can_fail")
def separators_separate(case):
    """X and Y are not adjacent exactly when every separator of X, or every separator of Y,
    separates them."""
    dag = case.masks
    for x, y in combinations(range(dag.n), 2):
        # Adjacent nodes are never separated (Lemma 1), so only the other direction is at stake.
        if not dag.adjacent(x, y) and (of_x := failing_separator(dag, x, y)) is not None:
            of_y = failing_separator(dag, y, x)
            assert of_y is None, (
                f"X = {x} and Y = {y} are apart, yet dependent given the separator "
                f"{written(of_x)} of X and given the separator {written(of_y)} of Y"
            )


def failing_separator(dag, x, y):
    """Where several sets tie for B, the paper is given the one that suits it."""
    for neighbourhood in paper.blockable_neighbourhoods(dag.skeleton, x, y):
        separators = paper.separators(dag, x, y, neighbourhood)
        failing = next((given for given in separators if not dag.separated(x, y, given)), None)
        if failing is None:
            break
    return failing


@lemma(
    id="lemma-4/corrected",
    recorded="proved",
    theorem="essential_parents_with_blocking_set_separate",
)
def blocking_sets_separate(case):
    """If Y is neither adjacent to X nor its descendant, they are separated by the essential parents
    of X with any set that holds two consecutive nodes of every trail through each component of
    G∖{X, Y} that it meets."""
    dag = case.masks
    for x, y in permutations(range(dag.n), 2):
        if not dag.adjacent(x, y) and not contains(paper.descendants(dag, x), y):
            parents = paper.essential_parents(dag, x, y)
            for nodes in paper.blocking_sets(dag.skeleton, x, y):
                given = parents | nodes
                assert dag.separated(x, y, given), (
                    f"{x} and {y} are dependent given {written(given)}"
                )


def test_an_off_path_node_opens_a_collider():
    oracle = Oracle(nx.DiGraph(["XA", "AC", "YC", "CD"]))
    assert oracle.independent("X", "Y")
    assert not oracle.independent("X", "Y", {"D"})


def test_dropping_off_path_nodes_is_not_enough():
    """{A, B} is a connected blockable neighbourhood of X, and B lies below the collider D."""
    graph = nx.DiGraph(["XA", "AB", "YB", "XC", "CE", "ED", "YD", "DB", "YP", "PQ", "QX"])
    dag, (x, a, b, y, *_, q) = paper.Dag.from_networkx(graph), range(len(graph))
    assert not paper.off_path_nodes(dag.skeleton, x, y)
    for neighbourhood in paper.blockable_neighbourhoods(dag.skeleton, x, y):
        assert node_set([q, a, b]) in paper.separators(dag, x, y, neighbourhood)
    assert not dag.separated(x, y, node_set([q, a, b]))
    assert not dag.separated(y, x, paper.essential_parents(dag, y, x))
