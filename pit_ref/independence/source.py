"""What a learner needs from an oracle, a user's function or a table of data."""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any, Protocol

from pit_ref.errors import InputError
from pit_ref.sets import NodeSet, node_set


class CompiledTest(Protocol):
    """A `record` that compiled code can ask. Each thread has its own."""

    def p_value(self, x: int, y: int, given: NodeSet) -> float:
        """x is the loop's outer node. A p-value above α means independent."""


class Source(ABC):
    """Nodes are asked about by their position in `nodes`."""

    nodes: tuple[Hashable, ...]
    alpha: float = 0.5  # A source that answers yes or no gives the p-values 1 and 0.
    exact: bool = False  # Its answers are d-separations, so any separating set tells the truth.
    statistical: bool = False  # Its p-values measure evidence.
    max_sets: float = math.inf  # The default of `learn`'s limit of that name
    always_answers: float = math.inf  # Only a larger conditioning set can be declined.
    unused: Iterable[Hashable] = ()  # A table's columns that are not among the nodes

    @abstractmethod
    def p_value(self, x: int, y: int, given: NodeSet) -> float:
        """One answer, for the interpreted loop."""

    def declines(self, x: int, y: int, candidates: NodeSet, m: int) -> bool:
        """Whether no m of these candidates would leave enough data for an answer."""
        return False

    def compiled_test(self) -> CompiledTest | None:
        """A fresh test for one thread, or None to run the loop as plain Python."""
        return None

    def describe(self, tests: Sequence[CompiledTest]) -> tuple[dict[str, Any], list[str]]:
        """Settings and notes for the result, once these tests have been used."""
        return {}, []

    def question(
        self, x: Hashable, y: Hashable, given: Iterable[Hashable]
    ) -> tuple[int, int, NodeSet]:
        """From names to positions, refusing a question that has no meaning."""
        given, index = list(given), self._index
        for name in (x, y, *given):
            if name not in index:
                raise InputError(f"unknown node {name!r}")
        if x == y:
            raise InputError(f"{x!r} is tested against itself")
        for name in (x, y):
            if name in given:
                raise InputError(f"{name!r} is both tested and in the conditioning set")
        return index[x], index[y], node_set(index[name] for name in given)

    @cached_property
    def _index(self) -> dict[Hashable, int]:
        return {name: v for v, name in enumerate(self.nodes)}
