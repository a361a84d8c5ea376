"""What a learner returns, in the user's own node names."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from pit_ref.errors import InputError
from pit_ref.learning.trace import Step
from pit_ref.sets import Graph, NodeSet, above, all_nodes, contains, members, size
from pit_ref.wording import counted

if TYPE_CHECKING:
    import networkx as nx

    from pit_ref.pictures.picture import Picture

Pair = tuple[Any, Any]


class Sepsets(Mapping[Any, frozenset[Any]]):
    """The set that separated each removed pair. A pair is found in either order, or as a set."""

    def __init__(
        self, nodes: Sequence[Hashable], graph: Graph, table: Mapping[tuple[int, int], NodeSet]
    ) -> None:
        self._nodes, self._graph, self._table = nodes, graph, table
        self._index = {name: v for v, name in enumerate(nodes)}

    def __getitem__(self, pair: Any) -> frozenset[Any]:
        ends = sorted({self._index[name] for name in pair})
        if len(ends) != 2 or contains(self._graph[ends[0]], ends[1]):
            raise KeyError(pair)
        return frozenset(self._nodes[v] for v in members(self._table[ends[0], ends[1]]))

    def __iter__(self) -> Iterator[Pair]:
        for x, name in enumerate(self._nodes):
            yield from ((name, self._nodes[y]) for y in members(self._strangers(x)))

    def __len__(self) -> int:
        return sum(size(self._strangers(x)) for x in range(len(self._nodes)))

    def __repr__(self) -> str:
        return repr(dict(self)) if len(self) <= 1000 else f"<{len(self):,} separating sets>"

    def nonempty(self) -> dict[Pair, frozenset[Any]]:
        """Without visiting the rest, which in a wide table are nearly all the pairs."""
        ends = sorted((x, y) for (x, y), given in self._table.items() if given and x < y)
        pairs = ((self._nodes[x], self._nodes[y]) for x, y in ends)
        return {pair: self[pair] for pair in pairs}

    def _strangers(self, x: int) -> NodeSet:
        return above(all_nodes(self._graph) & ~self._graph[x], x)


@dataclass(frozen=True)
class Result:
    """A partially directed graph, with the evidence for it. Edges are listed in node order."""

    algorithm: str
    nodes: list[Any]
    directed_edges: list[Pair]
    undirected_edges: list[Pair]
    conflicts: list[Pair]  # Edges that the answers direct both ways, or into a cycle
    n_tests: int  # Evaluations of line 8
    n_distinct_tests: int  # The distinct questions among them: an unordered pair and a set
    n_orientation_tests: int  # Further distinct questions, asked to choose colliders
    cut_short: str | None  # The limit that ended the search: max_size, max_sets, seconds or memory
    notes: list[str]
    settings: dict[str, Any] = field(repr=False)
    tests_by_size: list[int] = field(repr=False)  # `n_tests`, by the size of the conditioning set
    sepsets: Sepsets = field(repr=False)
    p_values: dict[Pair, float] = field(repr=False)  # From data: each kept edge's largest
    trace: list[Step] | None = field(repr=False)

    def to_networkx(self) -> "nx.DiGraph":
        """An undirected edge stands as both arcs."""
        import networkx as nx

        graph = nx.DiGraph()
        graph.add_nodes_from(self.nodes)
        graph.add_edges_from(self.directed_edges)
        for a, b in self.undirected_edges:
            graph.add_edges_from([(a, b), (b, a)])
        return graph

    def picture(self) -> "Picture":
        """The graph as a picture, with `save(path)` and `svg()`."""
        from pit_ref.pictures.marking import graph_picture

        title = f"Learned by {self.algorithm}"
        return graph_picture(
            self.to_networkx(), title, bool(self.cut_short), conflicts=self.conflicts
        )

    def _repr_html_(self) -> str:
        from pit_ref.pictures.notebook import figure_html, text_html

        summary = (
            f"{self.algorithm}: {len(self.directed_edges):,} directed and "
            f"{len(self.undirected_edges):,} undirected edges, "
            f"{counted(len(self.conflicts), 'conflict')}, {counted(self.n_tests, 'test')}."
        )
        return figure_html(self.picture) + text_html([summary, *self.notes])

    def to_pgmpy(self) -> Any:
        """A `pgmpy.base.PDAG`."""
        try:
            from pgmpy.base import PDAG
        except ImportError:
            raise InputError("to_pgmpy needs pgmpy: pip install 'pgmpy>=1.1,<1.2'") from None
        graph = PDAG(directed_ebunch=self.directed_edges, undirected_ebunch=self.undirected_edges)
        graph.add_nodes_from(self.nodes)
        return graph
