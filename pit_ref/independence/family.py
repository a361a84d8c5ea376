"""What a statistical test implements to be offered by `DataTest`."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol

import numpy as np

from pit_ref.compiling.binding import Bound, load
from pit_ref.compiling.jit import inlined, record
from pit_ref.compiling.kernel import Kernel
from pit_ref.sets import Graph, NodeSet
from pit_ref.sets.wide import empty_sets

if TYPE_CHECKING:
    from pit_ref.tables.table import Table


class Outcome(NamedTuple):
    statistic: float
    df: float
    p: float  # NaN if the test gives no answer. A learner then keeps the edge.
    rows: int  # Those complete for the variables of this question
    enough: bool  # If not, the result counts the test among those with too little data.
    x_left: float  # The share of x's variation that the conditions leave unexplained
    y_left: float


@inlined
def no_answer(rows: int) -> Outcome:
    return Outcome(math.nan, 0.0, math.nan, rows, False, 1.0, 1.0)


class Tester(Protocol):
    """A `record` with its own scratch space, so one for each thread."""

    def outcome(self, x: int, y: int, given: NodeSet) -> Outcome:
        """x is the loop's outer node. No constant column or copy is ever asked about."""


@Kernel
def one_outcome(tester: Any, x: int, y: int, given: Graph) -> Outcome:
    """`given` holds one set."""
    return tester.outcome(x, y, given[0])


@Kernel
def _ask(address: Any, x: int, y: int, given: Graph) -> Outcome:
    return load(address).outcome(x, y, given[0])


@record
class Remote(NamedTuple):
    """Any tester behind one type, so that its callers are compiled once for all testers."""

    ask: Bound
    address: int
    given: Graph  # The set of the last question

    @classmethod
    def of(cls, tester: Any, n: int) -> "Remote":
        given = empty_sets(2, n)  # The second keeps two threads off one cache line.
        ask = Bound(_ask, tester, 0, 0, given)
        return cls(ask, ask.address, given)

    def outcome(self, x: int, y: int, given: NodeSet) -> Outcome:
        self.given[0] = given
        return self.ask(self.address, x, y, self.given)


class Family(ABC):
    """One kind of test, prepared for one table. Constant columns may be of either kind."""

    name: str
    kinds: ClassVar[tuple[str, ...]]  # The columns it suits: "categorical", "continuous" or both
    alpha: float = 0.01  # The default
    max_sets: int = 200_000  # The default of `learn`'s limit: lower for slower tests
    always_answers: ClassVar[float] = math.inf  # As for a `Source`
    tolerance: float = 0.0  # Conditions that leave less of a column than this share determine it.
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

    def notes(self) -> list[str]:
        """Anything more to tell the user."""
        return []
