"""Between a learner and a statistical test: deals with redundant columns, and keeps count."""

import math
from typing import Any, NamedTuple

import numpy as np

from pit_ref.compiling.jit import record
from pit_ref.compiling.kernel import Kernel
from pit_ref.independence.family import Outcome
from pit_ref.independence.redundancy import CONSTANT
from pit_ref.sets import Graph, NodeSet, contains, members
from pit_ref.sets.wide import empty_sets

# The entries of `Screened.tally`.
ASKED, TOO_LITTLE_DATA, UNANSWERED, FEWEST_ROWS, MOST_ROWS = range(5)


@record
class Screened(NamedTuple):
    """A constant is independent of everything. A copy is taken as an effect of its original."""

    tester: Any
    originals: np.ndarray
    tally: np.ndarray
    ask: Any  # `one_outcome`, compiled apart, since a copy in the loop would double the wait
    given: Graph  # Room for its one set

    @classmethod
    def around(cls, tester: Any, originals: np.ndarray) -> "Screened":
        tally = np.zeros(16, np.int64)  # Spare entries keep two threads off one cache line.
        tally[FEWEST_ROWS] = np.iinfo(np.int64).max
        given = empty_sets(2, len(originals))  # The second is spare, likewise.
        ask = one_outcome.callback_for(tester, 0, 0, given)
        return cls(tester, originals, tally, ask, given)

    def p_value(self, x: int, y: int, given: NodeSet) -> float:
        originals, tally = self.originals, self.tally
        a, b = originals[x], originals[y]
        if a == CONSTANT or b == CONSTANT or contains(given, a) or contains(given, b):
            return 1.0
        if a == b:
            return 0.0
        for v in members(given):
            if originals[v] != v:
                return 0.0
        self.given[0] = given
        outcome = self.ask(self.tester, a, b, self.given)
        tally[ASKED] += 1
        tally[TOO_LITTLE_DATA] += not outcome.enough
        if math.isnan(outcome.p):
            tally[UNANSWERED] += 1
            return 0.0
        tally[FEWEST_ROWS] = min(tally[FEWEST_ROWS], outcome.rows)
        tally[MOST_ROWS] = max(tally[MOST_ROWS], outcome.rows)
        return outcome.p


# Single questions. `given` holds one set.


@Kernel
def one_outcome(tester: Any, x: int, y: int, given: Graph) -> Outcome:
    return tester.outcome(x, y, given[0])


@Kernel
def one_p_value(test: Screened, x: int, y: int, given: Graph) -> float:
    return test.p_value(x, y, given[0])
