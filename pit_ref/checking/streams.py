"""The streams of puzzles, and their shares of the time."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, count, cycle, zip_longest
from random import Random
from typing import Any

import numpy as np

from pit_ref.checking.names import Naming, draw_names
from pit_ref.checking.puzzle import Extra, Puzzle
from pit_ref.checking.tasks import Task
from pit_ref.graphs.ancestral import mag_classes
from pit_ref.graphs.classes import Shape, orders, shapes
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.generators import confounded, hard_hidden
from pit_ref.graphs.generators import hard as families
from pit_ref.graphs.generators.chordal import chordal_dag
from pit_ref.graphs.generators.hard import KNOWN_HARD, Rng, arranged
from pit_ref.graphs.generators.plain import random_dag, shuffled
from pit_ref.harness.problem import Problem

# After each DAG, the generator is sent whether the checked code finished it in time.
DagSupply = Generator[Dag | Problem, bool | None, None]

REQUIRED_NODES = 4  # A pass needs every class, or every DAG, up to this size.
EXHAUSTED_NODES = 6
EXHAUSTED_OBSERVED = 5  # Where nodes may be hidden, the classes are far more.


@dataclass
class Stream:
    name: str
    share: float
    dags: DagSupply
    task: Task
    namings: tuple[Naming, ...]
    random: Random
    exhaustive_nodes: int = 0  # Set if the stream is every class, or DAG, of this many nodes
    lying: bool = False
    seconds: float = 0.0
    tried: int = 0
    passed: int = 0
    exhausted: bool = False
    in_time: bool | None = None

    def next_puzzle(self) -> Puzzle | None:
        while not self.exhausted:
            try:
                drawn = self.dags.send(self.in_time)
            except StopIteration:
                self.exhausted = True
                break
            self.in_time = False  # A skipped DAG counts as too costly, which restarts a ladder.
            if self.task.fewest_nodes <= drawn.n <= self.task.most_nodes:
                problem = _posed(self.task, self.random, drawn)
                extras = self.task.draw_extras(self.random, problem.dag)
                names = draw_names(self.random, self.namings, problem.dag.n)
                puzzle = Puzzle.of(problem, names, extras)
                return _with_lies(self.random, puzzle) if self.lying else puzzle
        return None

    def record(self, status: str, seconds: float) -> None:
        self.in_time = status in ("right", "wrong")
        self.tried += 1
        self.passed += status == "right"
        self.seconds += seconds


def all_streams(task: Task, seed: int, namings: tuple[Naming, ...], lying: bool) -> list[Stream]:
    """Each has its own seed, so its puzzles do not depend on how the time falls out."""
    seeds = (np.random.default_rng([seed, i]) for i in count())

    def stream(
        name: str, share: float, make: Callable[..., DagSupply], *arguments: object
    ) -> Stream:
        rng = next(seeds)
        return Stream(name, share, make(rng, *arguments), task, namings, Random(rng.bytes(8)))

    listing: Callable[[Shape], list[Any]]
    unit, listing = ("DAGs", Shape.dags) if task.sees_dag else ("classes", Shape.classes)
    listing, top = (
        (_pags, EXHAUSTED_OBSERVED) if task.has_hidden_nodes else (listing, EXHAUSTED_NODES)
    )
    streams = [
        replace(
            stream(f"{unit} of {n} nodes", 14 if n < 6 else 8, _every_labelling, n, listing),
            exhaustive_nodes=n,
        )
        for n in range(1, top + 1)
    ]
    streams += [
        stream("known hard DAGs", 10, _known_hard),
        stream("variants of hard DAGs", 7, _variants),
        stream("nearly chordal", 9, _sized, families.nearly_chordal, 5, 10),
        stream("chordal", 2 if task.asks_questions else 12, _sized, chordal_dag, 5, 8),
        stream("dense", 9, _sized, _dense, 6, 9),
        stream("sparse", 5, _sized, _sparse, 7, 12),
        stream("sparse", 4, _sized, families.tangled_ring, 7, 10),
        stream("large separating sets", 8, _ladder, families.mediators, 16, 0),
        stream("hubs", 2, _ladder, families.hub, 18, 0),
        stream("near cliques", 2, _ladder, families.near_clique, 14, 0),
        stream("long chains", 5, _ladder, families.collider_with_tail, 80, 0.6),
        stream("long chains", 2, _ladder, families.open_chain, 80, 0.8),
        stream("long chains", 2, _ladder, families.fan, 12, 0.2),
        stream("long chains", 2, _ladder, families.ring, 40, 0.4),
    ]
    if task.most_nodes >= 24:
        streams += [
            stream("sparse", 6, _sized, _sparse, 11, 24),
            stream("many nodes", 8, _ladder, families.islands, 300, 1),
            stream("many nodes", 3, _ladder, families.winding_tree, 140, 1),
            stream("many nodes", 3, _ladder, _sparse, 80, 0.6),
        ]
    if task.has_extras:  # The exhaustive streams give each small DAG only one draw of them.
        streams += [
            stream("small DAGs again", 25, _sized, _dense, 3, 5),
            stream("small DAGs again", 40, _sized, chordal_dag, 4, 5),
        ]
    if task.has_hidden_nodes:
        streams += [
            stream("known hard DAGs", 15, _known_hidden, False),
            stream("variants of hard DAGs", 25, _known_hidden, True),
        ]
        streams += [
            stream(name, share, _sized, partial(_hiding, family), least, most)
            for name, share, family, least, most in (
                ("hidden common causes", 15, confounded.confounded, 5, 8),
                ("hidden common causes", 15, confounded.partly_hidden, 5, 8),
                ("discriminating paths", 20, confounded.discriminating, 5, 10),
                ("variants of hard DAGs", 5, confounded.needing_a_last_rule, 5, 9),
                ("uncovered paths", 10, hard_hidden.spoked_chain, 6, 12),
                ("pairs for the second phase", 15, confounded.separated_from_afar, 5, 9),
                ("pairs for the second phase", 10, hard_hidden.far_separator, 7, 9),
            )
        ]
    if lying:
        streams.append(replace(stream("lying tests", 40, _sized, _sparse, 3, 7), lying=True))
    return streams


def _posed(task: Task, random: Random, drawn: Dag | Problem) -> Problem:
    """Where the task hides nodes, most DAGs get hidden common causes in place of a few edges."""
    if isinstance(drawn, Problem) or not task.has_hidden_nodes:
        return Problem.of(drawn)
    share = random.choice((0, 0.15, 0.4))
    spouses = [edge for edge in drawn.edges if random.random() < share]
    rest = Dag.from_edges(drawn.n, (edge for edge in drawn.edges if edge not in spouses))
    return Problem(confounded.with_confounders(rest, spouses), n_hidden=len(spouses))


def small_problem(task: Task, rng: Rng, random: Random, n: int) -> Problem:
    """From one of the families that are richest in faults."""
    if task.has_hidden_nodes and random.random() < 0.5:
        return shuffled(rng, _hiding(random.choice(confounded.FAMILIES), rng, n))
    family = (_dense, chordal_dag, families.nearly_chordal)[rng.integers(3)]
    return _posed(task, random, arranged(rng, family(rng, n)))


def _pags(shape: Shape) -> list[Problem]:
    """For each class, a DAG with the fewest hidden nodes."""
    classes = mag_classes(shape)
    dags = (classes.members(i)[0] for i in range(len(classes.heads)))
    return [Problem(dag, n_hidden=dag.n - shape.n) for dag in dags]


def _hiding(family: Callable[[Rng, int], Dag], rng: Rng, n: int) -> Problem:
    dag = family(rng, n)
    return Problem(dag, n_hidden=dag.n - n)


def _every_labelling(rng: Rng, n: int, listing: Callable[[Shape], list[Any]]) -> DagSupply:
    """In rounds: no orientation of a skeleton gets a second labelling before each has had one."""

    def labelled(shape: Shape, dag: Dag | Problem) -> Iterator[Dag | Problem]:
        for row in rng.permutation(shape.labellings):
            yield dag.reordered(orders(n)[row].tolist())

    orientations = []
    for shape in (shapes(n)[i] for i in rng.permutation(len(shapes(n)))):
        for dag in listing(shape):  # Listed as they are met, so that a short budget meets some.
            orientations.append(labelled(shape, dag))
            yield next(orientations[-1])
    for dags in zip_longest(*orientations):
        yield from (dag for dag in dags if dag)


def _known_hard(rng: Rng) -> DagSupply:
    yield from (dag for dag in KNOWN_HARD.values())
    yield from (arranged(rng, dag) for dag in cycle(KNOWN_HARD.values()))


def _known_hidden(rng: Rng, vary: bool) -> DagSupply:
    for dag, n in cycle(hard_hidden.KNOWN_HIDDEN.values()):
        drawn = hard_hidden.varied_hidden(rng, dag) if vary else dag
        yield shuffled(rng, Problem(drawn, n_hidden=dag.n - n))


def _variants(rng: Rng) -> DagSupply:
    for dag in cycle(KNOWN_HARD.values()):
        yield arranged(rng, families.varied(rng, dag))


def _sized(rng: Rng, family: Callable[[Rng, int], Any], least: int, most: int) -> DagSupply:
    for n in cycle(range(least, most + 1)):
        drawn = family(rng, n)
        yield arranged(rng, drawn) if isinstance(drawn, Dag) else shuffled(rng, drawn)


def _ladder(rng: Rng, family: Callable[[Rng, int], Dag], top: int, growth: float) -> DagSupply:
    """Ever larger DAGs, until one is too costly for the learner; then again from the bottom.

    Two climbs in three stop at a random height, to leave time for DAGs of middling size.
    """
    for whole in cycle((True, False, False)):
        k, end = 3, top if whole else int(rng.integers(3, top // 2 + 1))
        while (yield arranged(rng, family(rng, k))) and k < end:
            k = min(end, k + 1 + int(k * growth * rng.uniform(0.3, 1)))


def _dense(rng: Rng, n: int) -> Dag:
    return random_dag(rng, n, (n - 1) * rng.uniform(0.45, 0.9))


def _sparse(rng: Rng, n: int) -> Dag:
    return random_dag(rng, n, rng.uniform(1.2, 3 if n < 16 else 2.4))


def _with_lies(random: Random, puzzle: Puzzle) -> Puzzle:
    """Some of the questions with small sets are answered wrongly, alike in both orders."""
    nodes, rate = range(puzzle.dag.n), random.uniform(0.02, 0.3)
    lies = tuple(
        Extra("lie", (x, y, *given))
        for x, y in combinations(nodes, 2)
        for size in range(3)
        for given in combinations([v for v in nodes if v not in (x, y)], size)
        if random.random() < rate
    )
    return replace(puzzle, extras=lies, other_order=tuple(random.sample(nodes, len(nodes))))
