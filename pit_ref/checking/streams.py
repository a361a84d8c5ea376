"""The streams of cases, and their shares of the time."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, replace
from itertools import combinations, count, cycle, zip_longest
from random import Random

import numpy as np

from pit_ref.checking.case import Case, Lie
from pit_ref.checking.names import Naming, draw_names
from pit_ref.graphs.classes import Shape, orders, shapes
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.generators import hard as families
from pit_ref.graphs.generators.hard import KNOWN_HARD, Rng, arranged
from pit_ref.graphs.generators.plain import random_dag

# Is sent whether the learner finished the last DAG in time.
Dags = Generator[Dag, bool | None, None]

REQUIRED_NODES = 4  # A pass needs every class up to this size.
EXHAUSTED_NODES = 6


@dataclass
class Stream:
    name: str
    share: float
    dags: Dags
    namings: tuple[Naming, ...]
    random: Random
    class_size: int = 0  # Set if the stream is every labelled class of this many nodes
    lying: bool = False
    seconds: float = 0.0
    passed: int = 0
    abandoned: int = 0
    exhausted: bool = False
    in_time: bool | None = None

    def next_case(self) -> Case | None:
        try:
            dag = self.dags.send(self.in_time)
        except StopIteration:
            self.exhausted = True
            return None
        case = Case(dag, draw_names(self.random, self.namings, dag.n))
        return _with_lies(self.random, case) if self.lying else case

    def record(self, in_time: bool) -> None:
        self.in_time = in_time
        self.passed += in_time
        self.abandoned += not in_time


def all_streams(seed: int, namings: tuple[Naming, ...], lying: bool) -> list[Stream]:
    """Each has its own seed, so its cases do not depend on how the time falls out."""
    seeds = (np.random.default_rng([seed, i]) for i in count())

    def stream(name: str, share: float, make: Callable[..., Dags], *arguments: object) -> Stream:
        rng = next(seeds)
        return Stream(name, share, make(rng, *arguments), namings, Random(rng.bytes(8)))

    streams = [
        replace(stream(f"classes of {n} nodes", 14 if n < 6 else 8, _every_class, n), class_size=n)
        for n in range(1, EXHAUSTED_NODES + 1)
    ]
    streams += [
        stream("known hard DAGs", 10, _known_hard),
        stream("variants of hard DAGs", 7, _variants),
        stream("nearly chordal", 9, _sized, families.nearly_chordal, 5, 10),
        stream("dense", 9, _sized, _dense, 6, 9),
        stream("sparse", 5, _sized, _sparse, 7, 12),
        stream("sparse", 4, _sized, families.tangled_ring, 7, 10),
        stream("sparse", 6, _sized, _sparse, 11, 24),
        stream("large separating sets", 8, _ladder, families.mediators, 16, 0),
        stream("hubs", 2, _ladder, families.hub, 18, 0),
        stream("near cliques", 2, _ladder, families.near_clique, 14, 0),
        stream("long chains", 5, _ladder, families.collider_with_tail, 80, 0.6),
        stream("long chains", 2, _ladder, families.open_chain, 80, 0.8),
        stream("long chains", 2, _ladder, families.fan, 12, 0.2),
        stream("long chains", 2, _ladder, families.ring, 40, 0.4),
        stream("many nodes", 8, _ladder, families.islands, 300, 1),
        stream("many nodes", 3, _ladder, families.winding_tree, 140, 1),
        stream("many nodes", 3, _ladder, _sparse, 80, 0.6),
    ]
    if lying:
        streams.append(replace(stream("lying tests", 40, _sized, _sparse, 3, 7), lying=True))
    return streams


def _every_class(rng: Rng, n: int) -> Dags:
    """Every labelled class, in rounds: no class comes twice before each has come once."""

    def labelled(shape: Shape, dag: Dag) -> Iterator[Dag]:
        for row in rng.permutation(shape.labellings):
            yield dag.reordered(orders(n)[row].tolist())

    classes = []
    for shape in (shapes(n)[i] for i in rng.permutation(len(shapes(n)))):
        for dag in shape.classes():  # Listed as they are met, so that a short budget meets some.
            classes.append(labelled(shape, dag))
            yield next(classes[-1])
    for dags in zip_longest(*classes):
        yield from (dag for dag in dags if dag)


def _known_hard(rng: Rng) -> Dags:
    yield from (dag for dag in KNOWN_HARD.values())
    yield from (arranged(rng, dag) for dag in cycle(KNOWN_HARD.values()))


def _variants(rng: Rng) -> Dags:
    for dag in cycle(KNOWN_HARD.values()):
        yield arranged(rng, families.varied(rng, dag))


def _sized(rng: Rng, family: Callable[[Rng, int], Dag], least: int, most: int) -> Dags:
    for n in cycle(range(least, most + 1)):
        yield arranged(rng, family(rng, n))


def _ladder(rng: Rng, family: Callable[[Rng, int], Dag], top: int, growth: float) -> Dags:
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


def _with_lies(random: Random, case: Case) -> Case:
    """Some of the questions with small sets are answered wrongly, alike in both orders."""
    names, rate = case.names, random.uniform(0.02, 0.3)
    lies = tuple(
        Lie(x, y, given)
        for x, y in combinations(names, 2)
        for size in range(3)
        for given in combinations([name for name in names if name not in (x, y)], size)
        if random.random() < rate
    )
    return replace(case, other_order=tuple(random.sample(names, len(names))), lies=lies)
