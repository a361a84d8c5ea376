"""Stands between the loop and a test: counts, computes no question twice, and enforces limits."""

from typing import Any, NamedTuple

import numpy as np

from pit_ref.algorithms.rules import Proposal
from pit_ref.compiling.jit import record
from pit_ref.sets import NodeSet, size

# The entries of `Examiner.tally`.
DISTINCT, WIDEST_POOL, OVERSIZED, OUTER_NODE = range(4)


class Halted(Exception):
    """A question came after the search was told to stop."""


@record
class Examiner(NamedTuple):
    test: Any  # p_value(x, y, given)
    memo: Any  # A `TreeMemo` when compiled, a `DictMemo` when not
    alpha: float
    max_size: int
    halt: np.ndarray  # One flag, which another thread may raise
    largest_p: np.ndarray  # [x, y], x < y: the largest p-value that was not above α
    sizes: np.ndarray  # Calls, by the size of the conditioning set
    tally: np.ndarray

    def begin(self, x: int, y: int, m: int, proposal: Proposal) -> None:
        self.tally[WIDEST_POOL] = max(self.tally[WIDEST_POOL], size(proposal.candidates))
        self.tally[OUTER_NODE] = x
        self.memo.begin_pair()

    def independent(self, x: int, y: int, given: NodeSet) -> bool:
        p = self.p_value(x, y, given)
        if p > self.alpha:
            self.memo.drop_pair()
            return True
        pair = min(x, y), max(x, y)
        self.largest_p[pair] = max(self.largest_p[pair], p)
        return False

    def p_value(self, x: int, y: int, given: NodeSet) -> float:
        if self.halt[0]:
            raise Halted
        count = size(given)
        if count > self.max_size:
            self.tally[OVERSIZED] += 1
            return 0.0
        self.sizes[count] += 1
        slot, is_new = self.memo.locate(min(x, y), max(x, y), given)
        if is_new:
            self.tally[DISTINCT] += 1
            self.memo.p_values[slot] = self.test.p_value(x, y, given)
        return self.memo.p_values[slot]


def new_examiner(
    test: Any, memo: Any, alpha: float, max_size: int, halt: np.ndarray, largest_p: np.ndarray
) -> Examiner:
    # Spare entries keep the counters of two threads off one cache line.
    sizes, tally = np.zeros(len(largest_p) + 16, np.int64), np.zeros(16, np.int64)
    return Examiner(test, memo, float(alpha), max_size, halt, largest_p, sizes, tally)
