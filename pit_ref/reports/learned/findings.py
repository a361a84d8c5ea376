"""What the reports of one run have to tell."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from pit_ref.graphs.knowledge import Knowledge
from pit_ref.learning.result import Result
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


class ReportedEdge(NamedTuple):
    source: Any
    target: Any
    directed: bool
    largest_p: float | None  # None if no test answered, as in a search by score
    flags: list[str]


class Findings(NamedTuple):
    result: Result
    table: Table | Correlations
    truth: "Truth | None" = None
    knowledge: Knowledge | None = None

    def edges(self) -> Iterator[ReportedEdge]:
        result = self.result
        flagged = {
            word: set(map(frozenset, getattr(result, flag.listed_in)))
            for word, flag in FLAGS.items()
        }
        for pairs, directed in ((result.directed_edges, True), (result.undirected_edges, False)):
            for pair in pairs:
                flags = [word for word in FLAGS if frozenset(pair) in flagged[word]]
                yield ReportedEdge(*pair, directed, result.p_values.get(pair), flags)

    def as_dag(self) -> "Findings":
        """With each undirected edge directed as in `Result.to_dag`."""
        dag = self.result.to_dag()
        chosen = [(a, b) if dag.has_edge(a, b) else (b, a) for a, b in self.result.undirected_edges]
        arrows = self.result.directed_edges + chosen
        listed = some([joined(a, b, directed=True) for a, b in chosen], 60)
        note = f"This is one DAG of several. The data do not give the direction of {listed}."
        notes = [*self.result.notes, *[note] * bool(chosen)]
        result = replace(self.result, directed_edges=arrows, undirected_edges=[], notes=notes)
        return self._replace(result=result, truth=None)

    def in_order(self, names: frozenset[Any]) -> list[Any]:
        return sorted(names, key=self.table.names.index)

    @property
    def notes(self) -> list[str]:
        return [*self.result.notes, *(self.truth.notes if self.truth else [])]
