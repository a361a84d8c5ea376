"""Making a counterexample smaller, by deleting, contracting and relabelling."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from pit_ref.graphs.dag import Dag
from pit_ref.graphs.generators.plain import shuffled
from pit_ref.graphs.undirected import reachable
from pit_ref.sets import contains, members, minus, node_set


def shrink(dag: Dag, fails: Callable[[Dag], bool], relabellings: int = 8, seed: int = 0) -> Dag:
    """A DAG that still fails, though none of its reductions does.

    A fault may need one particular node order, so when no reduction fails as it stands, each is
    tried again under `relabellings` random orders.
    """
    rng = np.random.default_rng(seed)

    def candidates(dag: Dag) -> Iterable[Dag]:
        yield from reductions(dag)
        smaller = list(reductions(dag))
        for _ in range(relabellings):
            yield from (shuffled(rng, reduced) for reduced in smaller)

    while (smaller := next(filter(fails, candidates(dag)), None)) is not None:
        dag = smaller
    return dag


def reductions(dag: Dag) -> Iterator[Dag]:
    """The DAGs one step smaller, those with fewer nodes first."""
    for v in range(dag.n):
        yield _without(dag, v)
    for a, b in dag.edges:
        if not _has_detour(dag, a, b):
            yield _merged(dag, a, b)
            yield _merged(dag, b, a)
    for edge in dag.edges:
        yield Dag.from_edges(dag.n, (other for other in dag.edges if other != edge))


def _without(dag: Dag, v: int) -> Dag:
    return dag.reordered([other for other in range(dag.n) if other != v])


def _merged(dag: Dag, kept: int, gone: int) -> Dag:
    """The edge between the two is contracted, and the result takes the place of `kept`."""
    moved = [(v, kept) for v in members(dag.parents[gone]) if v != kept]
    moved += [(kept, v) for v in members(dag.children[gone]) if v != kept]
    return _without(Dag.from_edges(dag.n, [*dag.edges, *moved]), gone)


def _has_detour(dag: Dag, a: int, b: int) -> bool:
    """Whether a longer directed path from a to b would become a cycle."""
    return contains(reachable(dag.children, minus(dag.children[a], b), -1, node_set([b])), b)
