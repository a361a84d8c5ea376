"""Learning with background knowledge that the true DAG fits."""

from collections.abc import Hashable, Iterator, Mapping
from itertools import combinations
from random import Random
from typing import Any

from pit_ref.checking.answers import Answers
from pit_ref.checking.causes import Clues
from pit_ref.checking.faults import with_arrows
from pit_ref.checking.puzzle import Arcs, Extra, Extras, Fault, Puzzle, Unfit
from pit_ref.checking.tasks.task import Task
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.knowledge import Constraints, Knowledge
from pit_ref.graphs.members import fits, shared_arrows
from pit_ref.harness.problem import knowledge_from_json
from pit_ref.sets import contains, size

LARGEST_CLIQUE = 6  # Of reversible edges. The truth lists the class, and k nodes have k! orders.


class KnowledgeTask(Task):
    """`f(nodes, independent, knowledge)` returns the arrows of every fitting DAG of the class."""

    name = "knowledge"
    parameters = ("nodes", "independent", "knowledge")
    most_nodes = 40
    has_extras = True
    why_skipped = "the class is too large to list"

    def draw_extras(self, random: Random, dag: Dag) -> Extras:
        """Mostly one kind at a time, so that a fault with one kind does not hide the others."""
        kinds = random.sample((_tiers, _arrows, _strangers), random.choice((1, 1, 1, 2, 3)))
        return tuple(extra for kind in kinds for extra in kind(random, dag))

    def arguments(self, puzzle: Puzzle, answers: Answers) -> tuple[Any, ...]:
        return *super().arguments(puzzle, answers), self._knowledge(puzzle)

    def write_extras(self, puzzle: Puzzle) -> dict[str, Any]:
        tiers: dict[int, list[Any]] = {}
        for rank, nodes in sorted((e.rank, e.nodes) for e in puzzle.extras if e.kind == "tier"):
            tiers.setdefault(rank, []).extend(puzzle.named(nodes))
        arrows = {k: list(map(puzzle.named, puzzle.nodes_of(k))) for k in ("forbidden", "required")}
        return {"knowledge": {"tiers": list(tiers.values()), **arrows}}

    def read_extras(self, written: Mapping[str, Any], index: Mapping[Hashable, int]) -> Extras:
        if not isinstance(known := written.get("knowledge"), Knowledge):
            known = knowledge_from_json(written) or Knowledge()
        return (
            *(Extra("tier", (index[v],), t) for t, tier in enumerate(known.tiers) for v in tier),
            *(Extra("forbidden", (index[a], index[b])) for a, b in known.forbidden),
            *(Extra("required", (index[a], index[b])) for a, b in known.required),
        )

    def truth(self, puzzle: Puzzle) -> Arcs:
        dag, constraints = puzzle.dag, self._constraints(puzzle)
        reversible = (size(dag.parents[v] & ~dag.compelled[v]) for v in range(dag.n))
        if not fits(dag, constraints):
            raise Unfit("it does not fit its knowledge")
        if max(reversible) >= LARGEST_CLIQUE:
            raise Unfit
        return with_arrows(dag, shared_arrows(dag, constraints))

    def compare(self, clues: Clues, truth: Arcs, result: Arcs) -> Fault | None:
        clues = clues._replace(constraints=self._constraints(clues.puzzle))
        return super().compare(clues, truth, result)

    def _knowledge(self, puzzle: Puzzle) -> Knowledge:
        return Knowledge(**self.write_extras(puzzle)["knowledge"])

    def _constraints(self, puzzle: Puzzle) -> Constraints:
        return self._knowledge(puzzle).on(puzzle.names)


def _tiers(random: Random, dag: Dag) -> Iterator[Extra]:
    """A random causal order, cut into tiers. Sometimes a few nodes are left in none."""
    cut, covered = random.uniform(0.2, 0.7), random.choice((1, 1, 0.7))
    waiting, rank = (1 << dag.n) - 1, 0
    while ready := [
        v for v in range(dag.n) if contains(waiting, v) and not dag.parents[v] & waiting
    ]:
        v = random.choice(ready)
        waiting ^= 1 << v
        if random.random() < covered:
            yield Extra("tier", (v,), rank)
        rank += random.random() < cut


def _arrows(random: Random, dag: Dag) -> Iterator[Extra]:
    """A few true arrows, by choice reversible ones: each required, or its reverse forbidden."""
    edges = [(a, b) for a, b in dag.edges if not contains(dag.compelled[b], a)]
    edges = edges if edges and random.random() < 0.8 else list(dag.edges)
    for a, b in random.sample(edges, min(len(edges), random.choice((1, 1, 2, 2, 3)))):
        yield Extra("required", (a, b)) if random.random() < 0.6 else Extra("forbidden", (b, a))


def _strangers(random: Random, dag: Dag) -> Iterator[Extra]:
    """A few pairs that are not adjacent, forbidden one way or both."""
    pairs = [(a, b) for a, b in combinations(range(dag.n), 2) if not contains(dag.skeleton[a], b)]
    for a, b in random.sample(pairs, min(len(pairs), random.randint(1, dag.n))):
        for arrow in random.sample([(a, b), (b, a)], random.randint(1, 2)):
            yield Extra("forbidden", arrow)
