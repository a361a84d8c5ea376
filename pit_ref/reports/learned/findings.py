"""What the reports of one run have to tell."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from pit_ref.graphs.knowledge import Knowledge
from pit_ref.learning.result import Pair, Result
from pit_ref.tables.matrices import Correlations
from pit_ref.tables.table import Table
from pit_ref.wording import joined, some

if TYPE_CHECKING:
    from pit_ref.reports.learned.truth import Truth


class EdgeFlag(NamedTuple):
    listed_in: str  # The attribute of `Result`, and the JSON key, that lists such edges
    meaning: str


# What may be said of an edge besides its direction, under the word that every format uses
FLAGS = {
    "conflict": EdgeFlag("conflicts", "the tests give no consistent direction, so rely on none"),
    "untested": EdgeFlag("untested", "no test could answer, so nothing shows that it is real"),
    "known": EdgeFlag("known_edges", "the arrow rests on the knowledge, not on the data alone"),
    "disputed": EdgeFlag("disagreements", "the data disagree with the knowledge, which prevails"),
}

# What a PAG says by each kind of edge, under its marks. In a CPDAG an arrow is a direct cause.
KINDS = {
    "->": "A causes B, perhaps through other variables. They may also have a hidden common cause.",
    ">>": "Neither causes the other: they have a hidden common cause.",
    "o>": "B does not cause A. Either A causes B, or they have a hidden common cause, or both.",
    "oo": "A causes B, or B causes A, or they have a hidden common cause. The data cannot tell.",
    "--": "One causes the other.",
}

# The shares of resamples with the edge, with its own marks, with source → target and the reverse
SHARES = "support", "support_as_shown", "support_forward", "support_backward"


class ReportedEdge(NamedTuple):
    source: Any
    target: Any
    marks: str  # At the source, then at the target
    largest_p: float | None  # None if no test answered, as in a search by score
    flags: list[str]
    shares: dict[str, float]  # Of resamples, under the names in `SHARES`. Empty without resamples


class Findings(NamedTuple):
    result: Result
    table: Table | Correlations
    truth: "Truth | None" = None
    knowledge: Knowledge | None = None
    is_dag: bool = False  # For tools that would take anything more for an edge

    def edges(self) -> Iterator[ReportedEdge]:
        """Kind by kind, as in `KINDS`."""
        result = self.result
        flagged = {
            word: set(map(frozenset, getattr(result, flag.listed_in)))
            for word, flag in FLAGS.items()
        }
        kinds: dict[str, list[Pair]] = {marks: [] for marks in KINDS}
        kinds["->"] += result.directed_edges
        for a, b in result.edges:
            if (marks := result.marks[b, a] + result.marks[a, b]) == ">o":
                kinds["o>"].append((b, a))
            elif marks not in ("->", ">-"):
                kinds[marks].append((a, b))
        for marks, pairs in kinds.items():
            for a, b in pairs:
                flags = [word for word in FLAGS if frozenset((a, b)) in flagged[word]]
                p, shares = result.p_values.get((a, b)), self.shares(a, b, marks)
                yield ReportedEdge(a, b, marks, p, flags, shares)

    def missed(self) -> list[ReportedEdge]:
        """The pairs that half of the resamples or more join, though the graph does not."""
        if self.result.support is None or self.is_dag:
            return []
        marks = "oo" if self.result.is_pag else "--"
        pairs = self.result.support.missed_by(self.result.edges)
        return [ReportedEdge(a, b, marks, None, [], self.shares(a, b, marks)) for a, b in pairs]

    def shares(self, a: Any, b: Any, marks: str) -> dict[str, float]:
        if (support := self.result.support) is None:
            return {}
        as_shown = support.marks(a, b).get(marks, 0.0)
        shares = support[a, b], as_shown, support.arrow(a, b), support.arrow(b, a)
        return dict(zip(SHARES, shares, strict=True))

    def as_dag(self) -> "Findings":
        """With each undirected edge directed as in `Result.to_dag`."""
        dag = self.result.to_dag()
        chosen = [(a, b) if dag.has_edge(a, b) else (b, a) for a, b in self.result.undirected_edges]
        arrows = self.result.directed_edges + chosen
        listed = some([joined(a, b, directed=True) for a, b in chosen], 60)
        note = f"This is one DAG of several. The data do not give the direction of {listed}."
        notes = [*self.result.notes, *[note] * bool(chosen)]
        result = replace(self.result, directed_edges=arrows, undirected_edges=[], notes=notes)
        return self._replace(result=result, truth=None, is_dag=True)

    def in_order(self, names: frozenset[Any]) -> list[Any]:
        return sorted(names, key=self.table.names.index)

    @property
    def notes(self) -> list[str]:
        return [*self.result.notes, *(self.truth.notes if self.truth else [])]
