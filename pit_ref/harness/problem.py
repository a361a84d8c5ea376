"""What a learner is set: a DAG, and perhaps knowledge that it fits, or nodes that are hidden."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import networkx as nx

from pit_ref.errors import InputError
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.invariance import shared_marks
from pit_ref.graphs.knowledge import Knowledge
from pit_ref.graphs.members import fits, shared_arrows
from pit_ref.graphs.pag import Pag, hidden_last, mag_of
from pit_ref.graphs.reading.documents import graph_from_json
from pit_ref.graphs.undirected import count_edges
from pit_ref.sets import NodeSet
from pit_ref.wording import counted

MAX_WITNESS_NODES = 1000


class Problem(NamedTuple):
    dag: Dag
    knowledge: Knowledge | None = None
    n_hidden: int = 0  # So many of the DAG's nodes are hidden: its last.

    @classmethod
    def of(cls, example: Any) -> "Problem":
        """From a DAG, a pair of a DAG and knowledge, or the JSON of a witness.

        In a `networkx.DiGraph`, a hidden node has the attribute `hidden=True`.
        """
        if isinstance(example, Problem | Dag):
            return example if isinstance(example, Problem) else cls(example)
        if isinstance(example, tuple):
            graph, knowledge = example
        elif hasattr(example, "edges"):
            graph, knowledge = example, None
        else:
            graph, knowledge = graph_from_json(example), knowledge_from_json(example)
        dag = Dag.from_networkx(graph)
        if dag.n > MAX_WITNESS_NODES:
            raise InputError(f"it has {dag.n} nodes; the limit is {MAX_WITNESS_NODES}")
        if hidden := [name for name, is_hidden in graph.nodes(data="hidden") if is_hidden]:
            if knowledge is not None:
                raise InputError("knowledge is not supported beside hidden nodes")
            return cls(dag.reordered(hidden_last(list(graph), hidden)[0]), None, len(hidden))
        if knowledge is None:
            return cls(dag)
        if not fits(dag, knowledge.on(list(graph))):
            raise InputError("the DAG does not fit the knowledge")
        return cls(dag, _renamed(knowledge, {name: v for v, name in enumerate(graph)}))

    @property
    def n(self) -> int:
        """The nodes that a learner sees."""
        return self.dag.n - self.n_hidden

    @property
    def hidden(self) -> tuple[int, ...]:
        return tuple(range(self.n, self.dag.n))

    @property
    def graph(self) -> nx.DiGraph:
        graph = self.dag.to_networkx()
        graph.add_nodes_from(self.hidden, hidden=True)
        return graph

    @property
    def skeleton(self) -> tuple[NodeSet, ...]:
        """The pairs that no set of observed nodes separates."""
        return tuple(mag_of(self.dag, self.n).graph) if self.n_hidden else self.dag.skeleton

    @property
    def true_arrows(self) -> tuple[NodeSet, ...]:
        """Those shared by all DAGs of the class that fit the knowledge."""
        if self.knowledge is None:
            return self.dag.compelled
        return shared_arrows(self.dag, self.knowledge.on(range(self.n)))

    @property
    def pag(self) -> Pag:
        return shared_marks(mag_of(self.dag, self.n))

    def size(self) -> tuple[int, ...]:
        known = self.knowledge or Knowledge()
        facts = len(known.forbidden) + len(known.required) + sum(map(len, known.tiers))
        return self.n, count_edges(self.skeleton), facts + self.n_hidden, len(self.dag.edges)

    def reordered(self, order: Sequence[int]) -> "Problem":
        """As `Dag.reordered`, for an order of observed nodes. The hidden ones follow."""
        place: dict[Hashable, int] = {v: i for i, v in enumerate(order)}
        knowledge = self.knowledge and _renamed(self.knowledge, place)
        return Problem(self.dag.reordered([*order, *self.hidden]), knowledge, self.n_hidden)

    def to_json(self) -> dict[str, Any]:
        if (known := self.knowledge) is None:
            return self.dag.to_json() | ({"hidden": list(self.hidden)} if self.n_hidden else {})
        arrows = {"forbidden": known.forbidden, "required": known.required}
        parts = {kind: [list(arrow) for arrow in listed] for kind, listed in arrows.items()}
        return {**self.dag.to_json(), "knowledge": {"tiers": known.tiers, **parts}}

    def __str__(self) -> str:
        """
        >>> print(Problem(Dag.from_edges(3, [(0, 1)]), Knowledge([[0], [1, 2]], required=[(0, 1)])))
        0>1, with tiers [0] [1, 2], required 0>1 (3 nodes)
        """
        known, parts = self.knowledge or Knowledge(), []
        if known.tiers:
            parts.append(f"tiers {' '.join(map(str, known.tiers))}")
        for kind, arrows in (("forbidden", known.forbidden), ("required", known.required)):
            if arrows:
                parts.append(f"{kind} {' '.join(f'{a}>{b}' for a, b in arrows)}")
        knowledge = f", with {', '.join(parts)}" if parts else ""
        if self.n_hidden:
            hidden = ", ".join(map(str, self.hidden))
            return f"{self.dag}, with {hidden} hidden ({counted(self.n, 'observed node')})"
        return f"{self.dag}{knowledge} ({counted(self.n, 'node')})"


def knowledge_from_json(example: Any) -> Knowledge | None:
    """That of a witness's counterexample, if it has any."""
    match example:
        case {"knowledge": dict(parts)} if parts.keys() <= {"tiers", "forbidden", "required"}:
            return Knowledge(**parts)
        case {"knowledge": other} if other is not None:
            raise InputError('"knowledge" may hold only "tiers", "forbidden" and "required"')
    return None


def _renamed(knowledge: Knowledge, place: Mapping[Hashable, int]) -> Knowledge:
    """A node that has no place is left out."""
    kept = knowledge.without(name for name in knowledge.names if name not in place)
    return Knowledge(
        [sorted(place[name] for name in tier) for tier in kept.tiers if tier],
        sorted((place[a], place[b]) for a, b in kept.forbidden),
        sorted((place[a], place[b]) for a, b in kept.required),
    )
