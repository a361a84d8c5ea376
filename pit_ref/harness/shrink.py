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
    steps: Any = reductions if isinstance(example, Dag) else _smaller_problems

    def candidates(example: Example) -> Iterable[Example]:
        yield from steps(example)
        smaller = list(steps(example))
        for _ in range(relabellings):
            yield from (shuffled(rng, reduced) for reduced in smaller)

    while (smaller := next(filter(fails, candidates(example)), None)) is not None:
        example = smaller
    return example


def _smaller_problems(problem: Problem) -> Iterator[Problem]:
    if problem.knowledge is not None:
        return _with_knowledge(problem, problem.knowledge)
    return _with_hidden(problem) if problem.n_hidden else map(Problem, reductions(problem.dag))


def _with_hidden(problem: Problem) -> Iterator[Problem]:
    """Each smaller DAG with the hidden nodes that remain, then the DAG with one more hidden."""
    dag, n = problem.dag, problem.n
    for gone, smaller in _reductions(dag):
        yield Problem(smaller, None, problem.n_hidden - (gone is not None and gone >= n))
    for v in range(n):
        yield Problem(dag.reordered([*_but(range(dag.n), v), v]), None, problem.n_hidden + 1)


def _with_knowledge(problem: Problem, knowledge: Knowledge) -> Iterator[Problem]:
    """Each smaller DAG with as much of the knowledge as fits it, then the DAG with less."""
    dag = problem.dag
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
    return (smaller for _, smaller in _reductions(dag))


def _reductions(dag: Dag) -> Iterator[tuple[int | None, Dag]]:
    """Each with the node that it has lost, if any."""
    for v in range(dag.n):
        yield v, _without(dag, v)
    for a, b in dag.edges:
        if not _has_detour(dag, a, b):
            yield b, _merged(dag, a, b)
            yield a, _merged(dag, b, a)
    for edge in dag.edges:
        yield None, Dag.from_edges(dag.n, _but(dag.edges, edge))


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
