"""A claim, stated once. Hypothesis, the sweeps, the search, pytest and the notes all read this."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from hypothesis.strategies import SearchStrategy

from pit_ref.errors import InputError
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.reading.documents import graph_from_json
from pit_ref.harness.profiles import Profile


class Verdict(StrEnum):
    PROVED = "proved"  # By a Lean theorem, and no counterexample was found for the Python
    HOLDS = "holds"  # No counterexample within the stated bounds
    REFUTED = "refuted"
    INCONCLUSIVE = "inconclusive"  # The hypothesis was never met, or the search ran out


class Listing(NamedTuple):
    """Examples to try one by one, with their description."""

    label: str
    examples: Callable[[], Iterable[Any]]
    complete_to: int = 0  # It has every DAG of up to so many nodes, in order of size


@dataclass(frozen=True, kw_only=True, eq=False)
class Claim:
    """For every example that meets the hypothesis, `applies`, there is no `violation`.

    An example is a JSON value. `violation` says what differed, or returns None.
    """

    id: str
    statement: str
    expected: Verdict
    theorem: str | None = None  # The Lean theorem that proves or refutes it
    examples: SearchStrategy[Any]
    violation: Callable[[Any], str | None]
    applies: Callable[[Any], bool] = lambda example: True
    listings: tuple[Callable[[Profile], Listing], ...] = ()

    def __post_init__(self) -> None:
        if self.expected is Verdict.PROVED and not self.theorem:
            raise ValueError(f"{self.id} is recorded as proved, but names no theorem")

    def check(self, example: Any) -> str | None:
        """What differed, if the example is a counterexample."""
        example = self.accept(example)
        return self.violation(example) if self.applies(example) else None

    def accept(self, example: Any) -> Any:
        """An example as drawn, stored or pasted, in the form that the predicates take."""
        return example

    def to_json(self, example: Any) -> Any:
        return example

    def size(self, example: Any) -> tuple[int, ...]:
        return (len(str(example)),)


@dataclass(frozen=True, kw_only=True, eq=False)
class DagClaim(Claim):
    """Its predicates take a `Dag`."""

    def accept(self, example: Any) -> Dag:
        if isinstance(example, Dag):
            return example
        if hasattr(example, "edges"):
            return Dag.from_networkx(example)
        graph = graph_from_json(example)
        if len(graph) > MAX_WITNESS_NODES:
            raise InputError(f"it has {len(graph)} nodes; the limit is {MAX_WITNESS_NODES}")
        return Dag.from_networkx(graph)

    def to_json(self, example: Dag) -> Any:
        return example.to_json()

    def size(self, example: Dag) -> tuple[int, ...]:
        return example.n, len(example.edges)


MAX_WITNESS_NODES = 1000
