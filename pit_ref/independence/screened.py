"""Between a learner and a statistical test: deals with redundant columns, and keeps count."""

import math
from typing import Any, NamedTuple

import numpy as np

from pit_ref.compiling.jit import record
from pit_ref.compiling.kernel import Kernel
from pit_ref.independence.determined import Determination, may_erase
from pit_ref.independence.family import Outcome, Remote
from pit_ref.independence.redundancy import CONSTANT
from pit_ref.sets import Graph, NodeSet, contains, members

# The entries of `Screened.tally`.
ASKED, TOO_LITTLE_DATA, UNANSWERED, FEWEST_ROWS, MOST_ROWS = range(5)


@record
class Screened(NamedTuple):
    """A constant is independent of everything, and a copy is taken as an effect of its original."""

    tester: Remote
    originals: np.ndarray
    determination: Determination
    may_erase: Any  # The function of that name, compiled apart
    tally: np.ndarray

    @classmethod
    def around(cls, tester: Any, originals: np.ndarray, determination: Determination) -> "Screened":
        tally = np.zeros(16, np.int64)  # Spare entries keep two threads off one cache line.
        tally[FEWEST_ROWS] = np.iinfo(np.int64).max
        remote, sample = (
            Remote.of(tester, len(originals)),
            Outcome(0.0, 0.0, 0.0, 0, True, 0.0, 0.0),
        )
        erases = may_erase.callback_for(remote, determination, 0, 0, sample)
        return cls(remote, originals, determination, erases, tally)

    def p_value(self, x: int, y: int, given: NodeSet) -> float:
        originals, tally = self.originals, self.tally
        a, b = originals[x], originals[y]
        if a == CONSTANT or b == CONSTANT or contains(given, a) or contains(given, b):
            return 1.0
        if a == b:
            return 0.0
        for v in members(given):
            if originals[v] != v:
                return math.nan
        outcome = self.tester.outcome(a, b, given)
        tally[ASKED] += 1
        tally[TOO_LITTLE_DATA] += not outcome.enough
        if math.isnan(outcome.p):
            tally[UNANSWERED] += 1
            return math.nan
        tally[FEWEST_ROWS] = min(tally[FEWEST_ROWS], outcome.rows)
        tally[MOST_ROWS] = max(tally[MOST_ROWS], outcome.rows)
        known = self.determination
        if known.suspects(a, b, given, outcome) and self.may_erase(
            self.tester, known, a, b, outcome
        ):
            return math.nan
        return outcome.p


@Kernel
def one_p_value(test: Screened, x: int, y: int, given: Graph) -> float:
    """`given` holds one set."""
    return test.p_value(x, y, given[0])
