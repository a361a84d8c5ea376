"""Lemma 4, on separators, and Algorithm 4, which finds their parts."""

from collections.abc import Iterable
from functools import partial

from pit_ref.algorithms.blocking import triggers_and_blockers
from pit_ref.graphs import definitions as paper
from pit_ref.graphs.dag import Dag
from pit_ref.harness.claim import DagClaim, Verdict
from pit_ref.harness.claims.common import adjacent, braces, ordered_pairs, pairs
from pit_ref.harness.listings import unlabelled_dags, unlabelled_graphs
from pit_ref.sets import NodeSet, contains, overlap
from pit_ref.strategies import dags


def failing_separators(dag: Dag) -> str | None:
    """Adjacent nodes are never separated (Lemma 1), so only the other direction is at stake."""
    for x, y in pairs(dag):
        if not adjacent(dag, x, y):
            forth, back = _failing_separator(dag, x, y), _failing_separator(dag, y, x)
            if forth is not None and back is not None:
                return (
                    f"{x} and {y} are apart, yet dependent given the separator {braces(forth)} "
                    f"of {x} and given the separator {braces(back)} of {y}"
                )
    return None


def _failing_separator(dag: Dag, x: int, y: int) -> NodeSet | None:
    """Where several sets tie for B, the paper is given the one that suits it."""
    failing = None
    for neighbourhood in paper.blockable_neighbourhoods(dag.skeleton, x, y):
        separators = paper.separators(dag, x, y, neighbourhood)
        if (failing := _first_to_fail(dag, x, y, separators)) is None:
            break
    return failing


def _first_to_fail(dag: Dag, x: int, y: int, sets: Iterable[NodeSet]) -> NodeSet | None:
    return next((given for given in sets if not dag.separated(x, y, given)), None)


def failing_blocking_set(dag: Dag) -> str | None:
    for x, y in ordered_pairs(dag):
        if not adjacent(dag, x, y) and not contains(paper.descendants(dag, x), y):
            parents = paper.essential_parents(dag, x, y)
            sets = (parents | nodes for nodes in paper.blocking_sets(dag.skeleton, x, y))
            if (given := _first_to_fail(dag, x, y, sets)) is not None:
                return f"{x} and {y} are dependent given {braces(given)}"
    return None


def wrong_triggers(dag: Dag) -> str | None:
    for x, y in ordered_pairs(dag):
        found, defined = (
            triggers_and_blockers(dag.skeleton, x, y)[0],
            paper.triggers(dag.skeleton, x, y),
        )
        if found != defined:
            return f"W of ({x}, {y}) is {braces(defined)}, but Algorithm 4 gives {braces(found)}"
    return None


def unblocked_path(dag: Dag) -> str | None:
    for x, y in ordered_pairs(dag):
        triggers, blockers = triggers_and_blockers(dag.skeleton, x, y)
        if overlap(blockers, triggers | ~paper.others(dag.n, x, y)):
            return f"B of ({x}, {y}) is {braces(blockers)}, which is not within C"
        for path in paper.blockable_paths(dag.skeleton, x, y):
            if not paper.holds_link(blockers, path):
                return f"B of ({x}, {y}) is {braces(blockers)}, which leaves {path} open"
    return None


def wrong_blockers(dag: Dag) -> str | None:
    for x, y in ordered_pairs(dag):
        found = triggers_and_blockers(dag.skeleton, x, y)[1]
        defined = paper.blockable_neighbourhoods(dag.skeleton, x, y)
        if found not in defined:
            return f"B of ({x}, {y}) is {braces(defined[0])}, but Algorithm 4 gives {braces(found)}"
    return None


def has_blockable_path(dag: Dag) -> bool:
    return any(paper.blockable_paths(dag.skeleton, x, y) for x, y in pairs(dag))


_about_separators = partial(
    DagClaim,
    examples=dags(max_nodes=7),
    applies=lambda dag: not all(adjacent(dag, x, y) for x, y in pairs(dag)),
    listings=(unlabelled_dags,),
)
_about_algorithm_4 = partial(DagClaim, examples=dags(max_nodes=8), listings=(unlabelled_graphs,))

CLAIMS = [
    _about_separators(
        id="lemma-4",
        statement="X and Y are not adjacent exactly when every separator of X, or every separator "
        "of Y, separates them.",
        expected=Verdict.REFUTED,
        theorem="off_path_separator_can_fail",
        violation=failing_separators,
    ),
    _about_separators(
        id="lemma-4/corrected",
        statement="If Y is neither adjacent to X nor its descendant, they are separated by the "
        "essential parents of X with any set that holds two consecutive nodes of every trail "
        "through each component of G∖{X, Y} that it meets.",
        expected=Verdict.PROVED,
        theorem="essential_parents_with_blocking_set_separate",
        violation=failing_blocking_set,
    ),
    _about_algorithm_4(
        id="algorithm-4/triggers",
        statement="Algorithm 4 finds the W of Definition 2, and so the C of Definition 3.",
        expected=Verdict.HOLDS,
        applies=lambda dag: any(paper.triggers(dag.skeleton, x, y) for x, y in pairs(dag)),
        violation=wrong_triggers,
    ),
    _about_algorithm_4(
        id="algorithm-4/blocks",
        statement="Algorithm 4's B lies in C and holds two consecutive nodes of every "
        "blockable path.",
        expected=Verdict.HOLDS,
        applies=has_blockable_path,
        violation=unblocked_path,
    ),
    _about_algorithm_4(
        id="algorithm-4/minimal",
        statement="Algorithm 4 finds the minimal blockable neighbourhood B of Definition 3.",
        expected=Verdict.REFUTED,
        applies=has_blockable_path,
        violation=wrong_blockers,
    ),
]
