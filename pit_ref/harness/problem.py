"""What a learner is set: a DAG, and perhaps knowledge that it fits."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from pit_ref.errors import InputError
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.knowledge import Knowledge
from pit_ref.graphs.members import fits, shared_arrows
from pit_ref.graphs.reading.documents import graph_from_json
from pit_ref.sets import NodeSet
from pit_ref.wording import counted

MAX_WITNESS_NODES = 1000


class Problem(NamedTuple):
    dag: Dag
    knowledge: Knowledge | None = None

    @classmethod
    def of(cls, example: Any) -> "Problem":
        """From a DAG, a pair of a DAG and knowledge, or the JSON of a witness."""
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
        if knowledge is None:
            return cls(dag)
        if not fits(dag, knowledge.on(list(graph))):
            raise InputError("the DAG does not fit the knowledge")
        return cls(dag, _renamed(knowledge, {name: v for v, name in enumerate(graph)}))

    @property
    def n(self) -> int:
        return self.dag.n

    @property
    def true_arrows(self) -> tuple[NodeSet, ...]:
        """Those shared by all DAGs of the class that fit the knowledge."""
        if self.knowledge is None:
            return self.dag.compelled
        return shared_arrows(self.dag, self.knowledge.on(range(self.n)))

    def size(self) -> tuple[int, ...]:
        known = self.knowledge or Knowledge()
        facts = len(known.forbidden) + len(known.required) + sum(map(len, known.tiers))
        return self.n, len(self.dag.edges), facts

    def reordered(self, order: Sequence[int]) -> "Problem":
        """As `Dag.reordered`."""
        place: dict[Hashable, int] = {v: i for i, v in enumerate(order)}
        return Problem(
            self.dag.reordered(order), self.knowledge and _renamed(self.knowledge, place)
        )

    def to_json(self) -> dict[str, Any]:
        if (known := self.knowledge) is None:
            return self.dag.to_json()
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
