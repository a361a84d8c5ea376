"""Lemma 3: a long covering path can be blocked without knowing where its colliders are."""

from functools import cache
from itertools import combinations, pairwise

from pit_ref import claim, evidence
from pit_ref import definitions as paper
from pit_ref.sets import node_set, plus
from pit_ref.strategies import dags


def long_paths(dag):
    for x, y in combinations(range(dag.n), 2):
        yield from paper.long_paths(dag.skeleton, x, y)


@claim(
    id="lemma-3",
    examples=dags(max_nodes=7),
    evidence=[evidence.dags_up_to_renaming],
    where=lambda case: any(long_paths(case.masks)),
    recorded="proved",
    theorem="long_trails_can_be_blocked",
)
def long_paths_can_be_blocked(case):
    """A long covering path is blocked by (i) some one interior node, (ii) any two consecutive ones
    and (iii) all of them, whatever else is observed."""
    arrows = set(case.masks.edges)
    for trail in long_paths(case.masks):
        if part := failing_part(tuple(map(arrows.__contains__, pairwise(trail)))):
            raise AssertionError(f"part {part} fails on the trail {trail}")


@cache
def failing_part(arrows):
    """Lemma 3 on the trail 0, 1, ... with these arrows, for every set of observed nodes.

    The rest of a DAG matters only by giving a collider an observed descendant. The worst case is
    that every collider has one, so each node here has an observed child.
    """
    n = len(arrows) + 1
    edges = [(v, v + 1) if forward else (v + 1, v) for v, forward in enumerate(arrows)]
    dag = paper.Dag.from_edges(n + 1, [*edges, *((v, n) for v in range(n))])
    trail = tuple(range(n))
    inside = paper.interior([trail])
    active = [u for u in paper.subsets(inside) if paper.is_active(dag, trail, plus(u, n))]

    def leaves_it_open(*nodes):
        return any(node_set(nodes) & ~observed == 0 for observed in active)

    if all(leaves_it_open(v) for v in trail[1:-1]):
        return "(i)"
    if any(leaves_it_open(*link) for link in pairwise(trail[1:-1])):
        return "(ii)"
    return "(iii)" if inside in active else None
