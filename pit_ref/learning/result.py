"""What a learner returns, in the user's own node names."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from pit_ref.errors import InputError
from pit_ref.graphs.dag import Dag, Edge
from pit_ref.graphs.extension import Peeling
from pit_ref.graphs.pag import HEAD, TAIL, Pag
from pit_ref.graphs.support import Support
from pit_ref.graphs.undirected import edges_of
from pit_ref.learning.trace import Step
from pit_ref.sets import Graph, NodeSet, above, all_nodes, contains, members, size
from pit_ref.wording import counted

if TYPE_CHECKING:
    import networkx as nx

    from pit_ref.pictures.picture import Picture

Pair = tuple[Any, Any]


class Oriented(NamedTuple):
    arrows: Graph
    conflicts: Iterable[Edge] = ()
    obstacles: Iterable[Edge] = ()  # The edges that keep any DAG from having this graph
    known: Iterable[Edge] = ()  # The arrows that the answers alone do not give
    disagreements: Iterable[Edge] = ()  # Where the answers contradict the knowledge
    heads: Graph | None = None  # Of a PAG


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

    def count_nonempty(self) -> int:
        return sum(map(bool, self._table.values()))

    def _strangers(self, x: int) -> NodeSet:
        return above(all_nodes(self._graph) & ~self._graph[x], x)


class PValues(dict[Pair, float]):
    """An edge is found in either order."""

    def __missing__(self, pair: Pair) -> float:
        if pair not in self:
            raise KeyError(pair)
        return self[pair[::-1]]

    def __contains__(self, pair: Any) -> bool:
        holds = super().__contains__
        return holds(pair) or (isinstance(pair, tuple) and holds(pair[::-1]))

    def get(self, pair: Any, default: Any = None) -> Any:
        return self[pair] if pair in self else default  # noqa: SIM401


@dataclass(frozen=True)
class Result:
    """A partially directed graph, with the evidence for it. Edges are listed in node order.

    FCI's is a PAG, which only `marks` gives whole: it has no undirected edge, and edges such as
    a o→ b that are not directed either.
    """

    algorithm: str
    nodes: list[Any]
    directed_edges: list[Pair]
    undirected_edges: list[Pair]
    conflicts: list[Pair]  # Edges that the answers direct both ways, or that no DAG can direct
    untested: list[Pair]  # Edges that stay because no test could answer
    known_edges: list[Pair]  # The directed edges that rest on background knowledge
    disagreements: list[Pair]  # Pairs on which the answers contradict that knowledge
    n_tests: int = 0  # Evaluations of line 8
    n_distinct_tests: int = 0  # The distinct questions among them: an unordered pair and a set
    n_orientation_tests: int = 0  # Further distinct questions, asked to choose colliders
    cut_short: str | None = None  # The option that ended the search early, or "memory"
    notes: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict, repr=False)
    tests_by_size: list[int] = field(default_factory=list, repr=False)  # Of the conditioning set
    sepsets: Sepsets = field(default_factory=lambda: Sepsets([], [], {}), repr=False)
    p_values: PValues = field(default_factory=PValues, repr=False)  # From data: each edge's largest
    trace: list[Step] | None = field(default=None, repr=False)
    support: Support | None = field(default=None, repr=False)  # With `resamples`
    pag_marks: dict[Pair, str] | None = field(default=None, repr=False)  # See `marks`.

    @classmethod
    def of(
        cls,
        algorithm: str,
        names: Sequence[Hashable],
        graph: Graph,
        drawn: Oriented,
        untested: Iterable[Edge] = (),
    ) -> "Result":
        """The graph alone, from positions to names."""

        def named(edges: Iterable[Edge]) -> list[Pair]:
            return [(names[a], names[b]) for a, b in sorted(edges, key=sorted)]

        directed = Dag(tuple(drawn.arrows))
        lines = [edges & ~arrows for edges, arrows in zip(graph, directed.skeleton, strict=True)]
        pag_marks = None
        if drawn.heads is not None:
            marks = Pag(graph, drawn.heads, drawn.arrows).marks()
            lines, pag_marks = [], {(names[a], names[b]): mark for (a, b), mark in marks.items()}
        return cls(
            algorithm,
            list(names),
            named(directed.edges),
            [(names[a], names[b]) for a, b in edges_of(lines)],
            conflicts=named({*drawn.conflicts, *drawn.obstacles}),
            untested=named((a, b) for a, b in untested if contains(graph[a], b)),
            known_edges=named(drawn.known),
            disagreements=named(drawn.disagreements),
            pag_marks=pag_marks,
        )

    @property
    def is_pag(self) -> bool:
        return self.pag_marks is not None

    @cached_property
    def marks(self) -> dict[Pair, str]:
        """For (a, b), the mark at b: ">", "-" or, in a PAG, "o". Each edge has both orders."""
        if self.pag_marks is not None:
            return self.pag_marks
        pairs = self.directed_edges + self.undirected_edges
        tails = {ends: TAIL for a, b in pairs for ends in ((a, b), (b, a))}
        return tails | dict.fromkeys(self.directed_edges, HEAD)

    @property
    def edges(self) -> list[Pair]:
        """Each adjacent pair once, whatever its marks."""
        place = {name: v for v, name in enumerate(self.nodes)}
        pairs = [(a, b) for a, b in self.marks if place[a] < place[b]]
        return sorted(pairs, key=lambda pair: (place[pair[0]], place[pair[1]]))

    def to_dag(self) -> "nx.DiGraph":
        """One DAG with all these edges and arrows, whatever the order of the nodes.

        It has no further collider, except among the `conflicts`.
        """
        import networkx as nx

        self._refuse_pag("a DAG")
        names = sorted(self.nodes, key=str)
        index = {name: v for v, name in enumerate(names)}
        pairs = self.directed_edges + self.undirected_edges
        edges = [(index[a], index[b]) for a, b in pairs]
        arrows = Dag.from_edges(len(names), edges[: len(self.directed_edges)]).parents
        order = Peeling(Dag.from_edges(len(names), edges).skeleton, arrows).order()
        if order is None:
            raise InputError("these arrows have a cycle, as only orientation='paper' allows")
        place = {names[v]: i for i, v in enumerate(order)}
        dag = nx.empty_graph(self.nodes, nx.DiGraph)
        dag.add_edges_from(sorted(pair, key=place.__getitem__) for pair in pairs)
        return dag

    def to_networkx(self) -> "nx.DiGraph":
        """An undirected edge stands as both arcs. So does each edge of a PAG, with its `mark`s."""
        import networkx as nx

        if self.is_pag:
            from pit_ref.graphs.comparison import graph_of

            return graph_of(self.nodes, self.marks)
        graph = nx.DiGraph()
        graph.add_nodes_from(self.nodes)
        graph.add_edges_from(self.directed_edges)
        for a, b in self.undirected_edges:
            graph.add_edges_from([(a, b), (b, a)])
        return graph

    def picture(self) -> "Picture":
        """The graph as a picture, with `save(path)` and `svg()`."""
        from pit_ref.pictures.marking import graph_picture

        return graph_picture(
            self.to_networkx(),
            f"Learned by {self.algorithm}",
            bool(self.cut_short),
            known=self.known_edges,
            conflicts=self.conflicts,
            untested=self.untested,
            support=self.support,
        )

    def _repr_html_(self) -> str:
        from pit_ref.pictures.notebook import figure_html, text_html

        directed, others = len(self.directed_edges), "other" if self.is_pag else "undirected"
        summary = (
            f"{self.algorithm}: {directed:,} directed and "
            f"{len(self.edges) - directed:,} {others} edges, "
            f"{counted(len(self.conflicts), 'conflict')}, {counted(self.n_tests, 'test')}."
        )
        return figure_html(self.picture) + text_html([summary, *self.notes])

    def to_pgmpy(self) -> Any:
        """A `pgmpy.base.PDAG`."""
        self._refuse_pag("pgmpy's PDAG")
        try:
            from pgmpy.base import PDAG
        except ImportError:
            raise InputError("to_pgmpy needs pgmpy: pip install 'pgmpy>=1.1,<1.2'") from None
        graph = PDAG(directed_ebunch=self.directed_edges, undirected_ebunch=self.undirected_edges)
        graph.add_nodes_from(self.nodes)
        return graph

    def _refuse_pag(self, kind: str) -> None:
        if self.is_pag:
            raise InputError(
                f"{kind} cannot hold the marks of {self.algorithm}'s graph, which allows hidden "
                "causes; use marks or to_networkx()"
            )
