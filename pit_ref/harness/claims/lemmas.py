"""Lemmas 1-3: which sets separate two nodes, and how a long trail is blocked."""

from collections.abc import Callable
from functools import cache, partial
from itertools import pairwise

from pit_ref.graphs import definitions as paper
from pit_ref.graphs.dag import Dag
from pit_ref.harness.claim import DagClaim, Verdict
from pit_ref.harness.claims.common import adjacent, pairs
from pit_ref.harness.listings import unlabelled_dags
from pit_ref.sets import NodeSet, contains, node_set, plus
from pit_ref.strategies import dags


def some_set_separates(dag: Dag, x: int, y: int) -> bool:
    return any(dag.separated(x, y, given) for given in paper.subsets(paper.others(dag.n, x, y)))


def parents_separate(dag: Dag, x: int, y: int) -> bool:
    rest = paper.others(dag.n, x, y)
    return any(dag.separated(x, y, dag.parents[end] & rest) for end in (x, y))


def essential_parents_separate(dag: Dag, x: int, y: int) -> bool:
    return any(dag.separated(a, b, paper.essential_parents(dag, a, b)) for a, b in ((x, y), (y, x)))


def apart_exactly_when(separated: Callable[[Dag, int, int], bool], dag: Dag) -> str | None:
    for x, y in pairs(dag):
        if adjacent(dag, x, y) == separated(dag, x, y):
            truth = "adjacent, yet separated" if adjacent(dag, x, y) else "apart, yet not separated"
            return f"{x} and {y} are {truth}"
    return None


def unblocked_trail(dag: Dag) -> str | None:
    for x, y in pairs(dag):
        for trail in paper.long_paths(dag.skeleton, x, y):
            arrows = tuple(contains(dag.parents[b], a) for a, b in pairwise(trail))
            if part := _failing_part(arrows):
                return f"part {part} fails on the trail {trail}"
    return None


@cache
def _failing_part(arrows: tuple[bool, ...]) -> str | None:
    """Lemma 3 on the trail 0, 1, ... with these arrows, for every set of observed nodes.

    The rest of a DAG matters only by giving a collider an observed descendant. The worst case is
    that every collider has one, so each node here has an observed child.
    """
    n = len(arrows) + 1
    edges = [(v, v + 1) if forward else (v + 1, v) for v, forward in enumerate(arrows)]
    dag = Dag.from_edges(n + 1, [*edges, *((v, n) for v in range(n))])
    trail = tuple(range(n))
    inside = paper.interior([trail])
    active = [u for u in paper.subsets(inside) if paper.is_active(dag, trail, plus(u, n))]
    if all(_within(node_set([v]), active) for v in trail[1:-1]):
        return "(i)"
    if any(_within(node_set(link), active) for link in pairwise(trail[1:-1])):
        return "(ii)"
    return "(iii)" if inside in active else None


def _within(nodes: NodeSet, sets: list[NodeSet]) -> bool:
    return any(nodes & other == nodes for other in sets)


def has_pair(dag: Dag) -> bool:
    return dag.n >= 2


CLAIMS = [
    DagClaim(
        id="lemma-1",
        statement="X and Y are not adjacent exactly when some set separates them.",
        expected=Verdict.PROVED,
        theorem="nonadjacent_iff_some_set_separates",
        examples=dags(max_nodes=7),
        applies=has_pair,
        violation=partial(apart_exactly_when, some_set_separates),
        listings=(unlabelled_dags,),
    ),
    DagClaim(
        id="lemma-2",
        statement="X and Y are not adjacent exactly when the parents of X or of Y separate them.",
        expected=Verdict.PROVED,
        theorem="nonadjacent_iff_parents_separate",
        examples=dags(max_nodes=8),
        applies=has_pair,
        violation=partial(apart_exactly_when, parents_separate),
        listings=(unlabelled_dags,),
    ),
    DagClaim(
        id="lemma-2/essential-parents",
        statement="Lemma 2 needs only the essential parents, those on a covering path.",
        expected=Verdict.PROVED,
        theorem="nonadjacent_iff_essential_parents_separate",
        examples=dags(max_nodes=8),
        applies=has_pair,
        violation=partial(apart_exactly_when, essential_parents_separate),
        listings=(unlabelled_dags,),
    ),
    DagClaim(
        id="lemma-3",
        statement="A long covering path is blocked by (i) some one interior node, (ii) any two "
        "consecutive ones and (iii) all of them, whatever else is observed.",
        expected=Verdict.PROVED,
        theorem="long_trails_can_be_blocked",
        examples=dags(max_nodes=7),
        applies=lambda dag: any(paper.long_paths(dag.skeleton, x, y) for x, y in pairs(dag)),
        violation=unblocked_trail,
        listings=(unlabelled_dags,),
    ),
]
