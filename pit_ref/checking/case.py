"""One problem set to a learner, and what came of it."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import networkx as nx

from pit_ref.graphs.dag import Dag
from pit_ref.sets import NodeSet, members

Learner = Callable[[list[Any], Callable[..., bool]], nx.DiGraph]
Names = tuple[Hashable, ...]


class Lie(NamedTuple):
    """A question that gets the opposite of its true answer."""

    x: Hashable
    y: Hashable
    given: Names


@dataclass(frozen=True)
class Case:
    """With `other_order`, the learner runs twice and is held to itself, not to the DAG."""

    dag: Dag
    names: Names
    other_order: Names | None = None
    lies: tuple[Lie, ...] = ()

    def restricted(self, nodes: Sequence[int]) -> "Case":
        """The case on these nodes alone, which keep their names."""
        names = tuple(self.names[v] for v in nodes)
        kept = set(names)
        return Case(
            self.dag.reordered(nodes),
            names,
            self.other_order and tuple(name for name in self.other_order if name in kept),
            tuple(lie for lie in self.lies if kept >= {lie.x, lie.y, *lie.given}),
        )

    def with_edges(self, edges: Iterable[tuple[int, int]]) -> "Case":
        return replace(self, dag=Dag.from_edges(self.dag.n, edges))

    def spell(self, template: str, *nodes: int) -> str:
        """The template, with the names of these nodes in its fields."""
        return template.format(*(self.names[v] for v in nodes))

    def spell_set(self, nodes: NodeSet) -> str:
        return "{" + ", ".join(str(self.names[v]) for v in members(nodes)) + "}"


class Fault(NamedTuple):
    kind: str
    detail: str
    cause: str | None = None


class Outcome(NamedTuple):
    """`abandoned`: still asking new questions when time ran out. `stalled`: no longer asking."""

    status: Literal["right", "wrong", "abandoned", "stalled"]
    fault: Fault | None = None
    arcs: tuple[NodeSet, ...] | None = None  # What was returned, as each node's set of tails
    depth: int = 0  # The size of the largest conditioning set asked about
    seconds: float = 0.0
