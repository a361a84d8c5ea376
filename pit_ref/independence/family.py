"""What a statistical test implements to be offered by `DataTest`."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Protocol

import numpy as np

from pit_ref.sets import NodeSet

if TYPE_CHECKING:
    from pit_ref.tables.table import Table


class Outcome(NamedTuple):
    statistic: float
    df: float
    p: float  # NaN if the test gives no answer. A learner then keeps the edge.
    rows: int  # Those complete for the variables of this question
    enough: bool  # If not, the result counts the test among those with too little data.


class Tester(Protocol):
    """A `record` with its own scratch space, so one for each thread."""

    def outcome(self, x: int, y: int, given: NodeSet) -> Outcome:
        """x is the loop's outer node. No constant column or copy is ever asked about."""


class Family(ABC):
    """One kind of test, prepared for one table. Constant columns may be of either kind."""

    kinds: ClassVar[tuple[str, ...]]  # The columns it suits: "categorical", "continuous" or both
    alpha: ClassVar[float] = 0.01  # The default
    max_sets: ClassVar[int] = 200_000  # The default of `learn`'s limit: lower for slower tests
    always_answers: ClassVar[float] = math.inf  # As for a `Source`
    too_little_data: ClassVar[str]  # Completes "... tests had too little data (...)"

    def __init__(self, table: "Table") -> None:
        self.table = table
        # Copies are sought among these. A test that transforms its columns puts the result here.
        self.columns: Sequence[np.ndarray] = table.columns

    @abstractmethod
    def tester(self) -> Tester:
        """A fresh one, which shares the prepared data with the others."""

    def insistent_tester(self) -> Tester:
        """For a question from the user: it answers even where a learner's would decline."""
        return self.tester()

    def declines(self, x: int, y: int, candidates: NodeSet, m: int) -> bool:
        """As for a `Source`."""
        return False

    def notes(self, testers: Sequence[Tester]) -> list[str]:
        """Anything more to tell the user, once these have been used."""
        return []
