"""Making a counterexample smaller, by deleting, contracting and relabelling."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from pit_ref.graphs.dag import Dag
from pit_ref.graphs.generators.plain import shuffled
from pit_ref.graphs.knowledge import Knowledge
from pit_ref.graphs.undirected import reachable
from pit_ref.harness.problem import Problem
from pit_ref.sets import contains, members, minus, node_set

Example = TypeVar("Example", Dag, Problem)


def shrink(
    example: Example, fails: Callable[[Example], bool], relabellings: int = 8, seed: int = 0
) -> Example:
    """An example that still fails, though none of its reductions does.

    A fault may need one particular node order, so when no reduction fails as it stands, each is
    tried again under `relabellings` random orders.

    >>> str(shrink(Dag.from_edges(5, [(0, 1), (1, 4), (2, 4), (4, 3)]), lambda d: any(d.compelled)))
    '0>2 1>2'
    """
    rng = np.random.default_rng(seed)
    steps: Any = reductions if isinstance(example, Dag) else _with_knowledge

    def candidates(example: Example) -> Iterable[Example]:
        yield from steps(example)
        smaller = list(steps(example))
        for _ in range(relabellings):
            yield from (shuffled(rng, reduced) for reduced in smaller)

    while (smaller := next(filter(fails, candidates(example)), None)) is not None:
        example = smaller
    return example


def _with_knowledge(problem: Problem) -> Iterator[Problem]:
    """Each smaller DAG with as much of the knowledge as fits it, then the DAG with less."""
    dag, knowledge = problem
    if knowledge is None:
        yield from map(Problem, reductions(dag))
        return
    for v in range(dag.n):
        yield problem.reordered([other for other in range(dag.n) if other != v])
    tiers, forbidden, required = knowledge.tiers, knowledge.forbidden, knowledge.required
    for edge in dag.edges:
        fewer = Dag.from_edges(dag.n, _but(dag.edges, edge))
        yield Problem(fewer, Knowledge(tiers, forbidden, _but(required, edge)))
    for arrow in (*forbidden, *required):
        yield Problem(dag, Knowledge(tiers, _but(forbidden, arrow), _but(required, arrow)))
    for v in chain(*tiers):
        fewer_tiers = filter(None, (_but(tier, v) for tier in tiers))
        yield Problem(dag, Knowledge(fewer_tiers, forbidden, required))


def _but(items: Iterable[Any], gone: Any) -> list[Any]:
    return [item for item in items if item != gone]


def reductions(dag: Dag) -> Iterator[Dag]:
    """The DAGs one step smaller, those with fewer nodes first."""
    for v in range(dag.n):
        yield _without(dag, v)
    for a, b in dag.edges:
        if not _has_detour(dag, a, b):
            yield _merged(dag, a, b)
            yield _merged(dag, b, a)
    for edge in dag.edges:
        yield Dag.from_edges(dag.n, _but(dag.edges, edge))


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
