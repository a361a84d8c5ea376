"""The streams of puzzles, and their shares of the time."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, replace
from itertools import combinations, count, cycle, zip_longest
from random import Random

import numpy as np

from pit_ref.checking.names import Naming, draw_names
from pit_ref.checking.puzzle import Extra, Puzzle
from pit_ref.checking.tasks import Task
from pit_ref.graphs.classes import Shape, orders, shapes
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.generators import hard as families
from pit_ref.graphs.generators.chordal import chordal_dag
from pit_ref.graphs.generators.hard import KNOWN_HARD, Rng, arranged
from pit_ref.graphs.generators.plain import random_dag

# After each DAG, the generator is sent whether the checked code finished it in time.
DagSupply = Generator[Dag, bool | None, None]

REQUIRED_NODES = 4  # A pass needs every class, or every DAG, up to this size.
EXHAUSTED_NODES = 6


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
                dag = self.dags.send(self.in_time)
            except StopIteration:
                self.exhausted = True
                break
            self.in_time = False  # Until it is recorded. A ladder then starts again from below.
            if self.task.fewest_nodes <= dag.n <= self.task.most_nodes:
                extras = self.task.draw_extras(self.random, dag)
                puzzle = Puzzle(dag, draw_names(self.random, self.namings, dag.n), extras)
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

    unit, listing = ("DAGs", Shape.dags) if task.sees_dag else ("classes", Shape.classes)
    streams = [
        replace(
            stream(f"{unit} of {n} nodes", 14 if n < 6 else 8, _every_labelling, n, listing),
            exhaustive_nodes=n,
        )
        for n in range(1, EXHAUSTED_NODES + 1)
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
    if lying:
        streams.append(replace(stream("lying tests", 40, _sized, _sparse, 3, 7), lying=True))
    return streams


def small_dag(rng: Rng, n: int) -> Dag:
    """From one of the families that are richest in faults."""
    family = (_dense, chordal_dag, families.nearly_chordal)[rng.integers(3)]
    return arranged(rng, family(rng, n))


def _every_labelling(rng: Rng, n: int, listing: Callable[[Shape], list[Dag]]) -> DagSupply:
    """In rounds: no orientation of a skeleton gets a second labelling before each has had one."""

    def labelled(shape: Shape, dag: Dag) -> Iterator[Dag]:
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


def _variants(rng: Rng) -> DagSupply:
    for dag in cycle(KNOWN_HARD.values()):
        yield arranged(rng, families.varied(rng, dag))


def _sized(rng: Rng, family: Callable[[Rng, int], Dag], least: int, most: int) -> DagSupply:
    for n in cycle(range(least, most + 1)):
        yield arranged(rng, family(rng, n))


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
