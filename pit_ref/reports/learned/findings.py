"""What the reports of one run have to tell."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from pit_ref.learning.result import Result
from pit_ref.tables.table import Table

if TYPE_CHECKING:
    from pit_ref.reports.learned.truth import Truth


class ReportedEdge(NamedTuple):
    source: Any
    target: Any
    directed: bool
    largest_p: float | None  # None from a search by score
    conflict: bool


class Findings(NamedTuple):
    result: Result
    table: Table
    truth: "Truth | None" = None

    def edges(self) -> Iterator[ReportedEdge]:
        result = self.result
        conflicts = set(map(frozenset, result.conflicts))
        for pairs, directed in ((result.directed_edges, True), (result.undirected_edges, False)):
            for pair in pairs:
                yield ReportedEdge(
                    *pair, directed, result.p_values.get(pair), frozenset(pair) in conflicts
                )

    def in_order(self, names: frozenset[Any]) -> list[Any]:
        return sorted(names, key=self.table.names.index)

    @property
    def notes(self) -> list[str]:
        return [*self.result.notes, *(self.truth.notes if self.truth else [])]
