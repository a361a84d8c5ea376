"""What the default orientation promises, whatever the answers: here a fifth of them are lies."""

from functools import partial
from itertools import combinations, product

import networkx as nx
from liars import liar, lied_to

from pit_ref import claim, evidence
from pit_ref.strategies import dags

promise = partial(
    claim,
    examples=dags(max_nodes=8),
    evidence=[evidence.small_classes],
    where=lambda case: case.n >= 3,
)


def colliders(skeleton, arrows):
    pairs = ((a, z, b) for z in skeleton for a, b in combinations(sorted(skeleton[z]), 2))
    return {(a, z, b) for a, z, b in pairs if {(a, z), (b, z)} <= arrows and b not in skeleton[a]}


def learned(case):
    result = lied_to(case.masks, "pit-stable")
    return result, result.to_networkx().to_undirected(), set(result.directed_edges)


@promise(id="arrows/dag")
def to_dag_keeps_the_graph(case):
    """`to_dag()` is acyclic, with the result's edges and all its arrows."""
    result, skeleton, arrows = learned(case)
    dag = result.to_dag()
    same_edges = nx.utils.graphs_equal(dag.to_undirected(), skeleton)
    return nx.is_directed_acyclic_graph(dag) and same_edges and arrows <= set(dag.edges)


@promise(id="arrows/extension")
def conflicts_cover_what_no_dag_allows(case):
    """The result has a DAG extension, or lists the edges that prevent one: `to_dag()` has no new
    collider without a conflict among its two edges."""
    result, skeleton, arrows = learned(case)
    listed = set(map(frozenset, result.conflicts))
    for a, z, b in colliders(skeleton, set(result.to_dag().edges)) - colliders(skeleton, arrows):
        assert listed & {frozenset((a, z)), frozenset((b, z))}, f"{a}→{z}←{b} is new, and unlisted"


@promise(id="arrows/evidence")
def open_triples_give_nothing(case):
    """Each arrow belongs to a collider that the answers show, or follows by Meek's rules from
    triples that they show to be none. Nothing follows from a triple that they leave open."""
    result, skeleton, arrows = learned(case)
    independent = liar(case.masks)

    def separated_without(x, z, y):
        """By neighbours of one end, with at most one more of them than the search needed."""
        sizes = range(len(result.sepsets[x, y]) + 2)
        pools = (sorted(set(skeleton[end]) - {z}) for end in (x, y))
        sets = (s for pool, size in product(pools, sizes) for s in combinations(pool, size))
        return any(independent(x, y, given) for given in sets)

    def apart(x, y):
        return x != y and y not in skeleton[x]

    def no_collider(x, z, y):
        return apart(x, y) and not separated_without(x, z, y)

    def could_collide(a, b):
        """The set that removed the pair's edge may no longer be among the neighbours."""
        others = (c for c in skeleton[b] if apart(a, c))
        return any(
            ((c, b) in arrows or {b, c} in map(set, result.conflicts))
            and (separated_without(a, b, c) or b not in result.sepsets[a, c])
            for c in others
        )

    for a, b in arrows:
        flanks = [c for c in skeleton[a] if (c, b) in arrows]
        assert (
            could_collide(a, b)
            or any((c, a) in arrows and no_collider(c, a, b) for c in skeleton[a])  # Rule 1
            or any((a, c) in arrows for c in flanks)  # Rule 2
            or any(no_collider(c, a, d) for c, d in combinations(flanks, 2))  # Rule 3
        ), f"nothing supports {a}→{b}"
