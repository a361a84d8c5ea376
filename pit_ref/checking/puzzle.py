"""One puzzle set to the checked code, and what came of it."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import networkx as nx

from pit_ref.graphs.dag import Dag
from pit_ref.harness.problem import Problem
from pit_ref.sets import NodeSet, members
from pit_ref.wording import braced, shown

Routine = Callable[..., Any]  # The checked code. Its task says what it takes and returns.
NodeNames = tuple[Hashable, ...]
Arcs = tuple[NodeSet, ...]  # Each node's set of tails. An undirected edge stands as both arcs.


class Extra(NamedTuple):
    """A part of a puzzle besides its DAG, such as a required arrow or a node's tier.

    Shrinking tries to do without each one, and drops it with any of its nodes.
    """

    kind: str
    nodes: tuple[int, ...]
    rank: int = 0


Extras = tuple[Extra, ...]


@dataclass(frozen=True)
class Puzzle:
    """With `other_order`, the learner runs twice and is held to itself, not to the DAG.

    >>> chain = Dag.from_edges(3, [(0, 1), (1, 2)])
    >>> puzzle = Puzzle(chain, tuple("ABC"), (Extra("required", (1, 2)),))
    >>> puzzle.restricted([1, 2]).nodes_of("required"), puzzle.restricted([0, 1]).extras
    ([(0, 1)], ())
    """

    dag: Dag
    names: NodeNames
    extras: Extras = ()
    other_order: tuple[int, ...] = ()
    n_hidden: int = 0  # The last nodes of the DAG. The checked code is told nothing of them.

    @classmethod
    def of(cls, problem: Problem, names: NodeNames, extras: Extras = ()) -> "Puzzle":
        return cls(problem.dag, names, extras, n_hidden=problem.n_hidden)

    @property
    def problem(self) -> Problem:
        """Without the names and the extras."""
        return Problem(self.dag, n_hidden=self.n_hidden)

    @property
    def n(self) -> int:
        """The number of observed nodes."""
        return self.dag.n - self.n_hidden

    @property
    def hidden_names(self) -> list[Any]:
        return list(self.names[self.n :])

    @property
    def observed_names(self) -> list[Any]:
        return list(self.names[: self.n])

    def restricted(self, nodes: Sequence[int]) -> "Puzzle":
        """The puzzle on these nodes alone, which keep their names. Hidden ones must come last."""
        place = {v: i for i, v in enumerate(nodes)}
        kept = (extra for extra in self.extras if all(v in place for v in extra.nodes))
        return Puzzle(
            self.dag.reordered(nodes),
            tuple(self.named(nodes)),
            tuple(extra._replace(nodes=tuple(place[v] for v in extra.nodes)) for extra in kept),
            tuple(place[v] for v in self.other_order if v in place),
            sum(v >= self.n for v in nodes),
        )

    def with_edges(self, edges: Iterable[tuple[int, int]]) -> "Puzzle":
        return replace(self, dag=Dag.from_edges(self.dag.n, edges))

    def nodes_of(self, kind: str) -> list[tuple[int, ...]]:
        return [extra.nodes for extra in self.extras if extra.kind == kind]

    def named(self, nodes: Iterable[int]) -> list[Any]:
        return [self.names[v] for v in nodes]

    def graph(self, arcs: Arcs) -> nx.DiGraph:
        return Dag(arcs).to_networkx(self.names)

    def spell(self, template: str, *nodes: int) -> str:
        """The template, with the names of these nodes in its fields."""
        return template.format(*map(shown, self.named(nodes)))

    def spell_set(self, nodes: NodeSet) -> str:
        return braced(self.named(members(nodes)))


class Unfit(Exception):
    """The task can make no fair puzzle of this DAG with these extras."""


class Fault(NamedTuple):
    kind: str
    detail: str
    cause: str | None = None


class Attempt(NamedTuple):
    """`abandoned`: still asking new questions when time ran out. `stalled`: silent for too long."""

    status: Literal["right", "wrong", "abandoned", "stalled", "unfit"]
    fault: Fault | None = None
    result: Any = None  # What was returned, as the task reads it
    depth: int = 0  # The size of the largest conditioning set asked about
    seconds: float = 0.0
    printed: str = ""  # The start of what was written to stdout and stderr
