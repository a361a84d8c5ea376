"""A DAG on the nodes 0..n-1. The numbering is the order in which learners visit the nodes."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from pit_ref.errors import InputError
from pit_ref.graphs.cpdag import find_compelled
from pit_ref.graphs.dseparation import d_connected
from pit_ref.sets import NodeSet, contains, members, plus

if TYPE_CHECKING:
    import networkx as nx

Edge = tuple[int, int]

_walk = lru_cache(maxsize=512)(d_connected)  # One walk from x answers for every y.


@dataclass(frozen=True)
class Dag:
    parents: tuple[NodeSet, ...]

    @classmethod
    def from_edges(cls, n: int, edges: Iterable[Edge]) -> "Dag":
        """The caller vouches that the edges have no cycle."""
        parents = [0] * n
        for a, b in edges:
            parents[int(b)] = plus(parents[int(b)], int(a))
        return cls(tuple(parents))

    @classmethod
    def from_networkx(cls, graph: "nx.DiGraph") -> "Dag":
        """Number the nodes in the graph's own order, refusing anything but a DAG."""
        import networkx as nx

        if not isinstance(graph, nx.DiGraph):
            raise InputError(f"expected a networkx.DiGraph, not {type(graph).__name__}")
        if not nx.is_directed_acyclic_graph(graph):
            cycle = [edge[0] for edge in nx.find_cycle(graph)]
            raise InputError(f"the graph has a cycle: {' → '.join(map(str, [*cycle, cycle[0]]))}")
        index = {name: v for v, name in enumerate(graph)}
        return cls.from_edges(len(index), ((index[a], index[b]) for a, b in graph.edges()))

    def to_networkx(self, names: Sequence[Hashable] | None = None) -> "nx.DiGraph":
        import networkx as nx

        names = range(self.n) if names is None else names
        graph = nx.DiGraph()
        graph.add_nodes_from(names)
        graph.add_edges_from((names[a], names[b]) for a, b in self.edges)
        return graph

    def to_json(self) -> dict[str, Any]:
        return {"nodes": list(range(self.n)), "edges": [list(edge) for edge in self.edges]}

    @property
    def n(self) -> int:
        return len(self.parents)

    @cached_property
    def edges(self) -> tuple[Edge, ...]:
        return tuple(sorted((a, b) for b in range(self.n) for a in members(self.parents[b])))

    @cached_property
    def children(self) -> tuple[NodeSet, ...]:
        return Dag.from_edges(self.n, ((b, a) for a, b in self.edges)).parents

    @cached_property
    def skeleton(self) -> tuple[NodeSet, ...]:
        return tuple(up | down for up, down in zip(self.parents, self.children, strict=True))

    @cached_property
    def compelled(self) -> tuple[NodeSet, ...]:
        """The arrows of the CPDAG, as each node's set of tails."""
        compelled = [0] * self.n
        find_compelled(self.parents, compelled)
        return tuple(compelled)

    def adjacent(self, x: int, y: int) -> bool:
        return contains(self.skeleton[x], y)

    def separated(self, x: int, y: int, given: NodeSet) -> bool:
        """Whether x and y, both outside `given`, are d-separated by it."""
        return not contains(_walk(self.parents, self.children, x, given), y)

    def reordered(self, order: Sequence[int]) -> "Dag":
        """The DAG induced on the listed nodes, in which order[i] becomes node i."""
        place = {v: i for i, v in enumerate(order)}
        kept = ((place[a], place[b]) for a, b in self.edges if a in place and b in place)
        return Dag.from_edges(len(order), kept)

    def __str__(self) -> str:
        return " ".join(f"{a}>{b}" for a, b in self.edges) or "no edges"
