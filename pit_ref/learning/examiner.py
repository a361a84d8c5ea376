"""Stands between the loop and a test: counts, computes no question twice, and enforces limits."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from pit_ref.algorithms.rules import Proposal, Turn
from pit_ref.compiling.jit import record
from pit_ref.learning.limits import Limits
from pit_ref.memory import reserve
from pit_ref.sets import NodeSet, size

# The entries of `Examiner.tally`.
DISTINCT, WIDEST_POOL, OVERSIZED, OUTER_NODE = range(4)

_SPARE = 16  # Entries that keep the counters of two threads off one cache line


class Halted(Exception):
    """A question came after the search was told to stop."""


@record
class Examiner(NamedTuple):
    test: Any  # p_value(x, y, given)
    memo: Any  # A `TreeMemo` when compiled, a `DictMemo` when not
    alpha: float
    max_size: int
    max_tests: int
    halt: np.ndarray  # One flag, which another thread may raise
    answered: np.ndarray  # [x, y], x < y: whether a test found the pair dependent
    largest_p: np.ndarray  # [x, y], x < y: the largest p-value of those tests
    sizes: np.ndarray  # Calls, by the size of the conditioning set
    tally: np.ndarray

    def begin(self, turn: Turn, proposal: Proposal) -> None:
        self.tally[WIDEST_POOL] = max(self.tally[WIDEST_POOL], size(proposal.candidates))
        self.tally[OUTER_NODE] = turn.x
        self.memo.begin_pair()

    def independent(self, x: int, y: int, given: NodeSet) -> bool:
        p = self.p_value(x, y, given)
        if p > self.alpha:
            self.memo.drop_pair()
            return True
        if not math.isnan(p):
            pair = min(x, y), max(x, y)
            self.answered[pair] = True
            self.largest_p[pair] = max(self.largest_p[pair], p)
        return False

    def asked(self, x: int, y: int, given: NodeSet) -> bool:
        return self.memo.holds(min(x, y), max(x, y), given)

    def p_value(self, x: int, y: int, given: NodeSet) -> float:
        """NaN if there is no answer."""
        if self.halt[0]:
            raise Halted
        count = size(given)
        if count > self.max_size:
            self.tally[OVERSIZED] += 1
            return math.nan
        slot, is_new = self.memo.locate(min(x, y), max(x, y), given)
        if is_new:
            if self.tally[DISTINCT] == self.max_tests:
                raise Halted
            self.tally[DISTINCT] += 1
            self.memo.p_values[slot] = self.test.p_value(x, y, given)
        self.sizes[count] += 1
        return self.memo.p_values[slot]


class Progress(NamedTuple):
    level: int
    node: int  # How far the level's outer loop has come
    n_nodes: int
    n_tests: int


class Meter:
    """What the examiners of one run have counted, and the clock that stops them."""

    def __init__(self, n: int, limits: Limits, progress: Callable[[Progress], None] | None) -> None:
        self.n, self.limits, self.progress = n, limits, progress
        self.max_size = n if limits.max_size is None else min(int(limits.max_size), n)
        self.level, self.deadline = 0, math.inf
        self.to_orient = 0  # The distinct questions asked while `orienting`
        self.halt = np.zeros(1, np.bool_)
        self.answered, self.largest_p = (
            reserve(n * n, kind)[: n * n].reshape(n, n) for kind in (np.bool_, np.float64)
        )
        self.sizes: list[np.ndarray] = []  # Those of each examiner
        self.tallies: list[np.ndarray] = []

    def examiner(self, test: Any, memo: Any, alpha: float) -> Examiner:
        self.sizes.append(np.zeros(self.n + _SPARE, np.int64))
        self.tallies.append(np.zeros(_SPARE, np.int64))
        limits = self.max_size, min(int(self.limits.max_tests or 2**62), 2**62), self.halt
        counts = self.answered, self.largest_p, self.sizes[-1], self.tallies[-1]
        return Examiner(test, memo, float(alpha), *limits, *counts)

    def start_clock(self) -> None:
        self.deadline = time.monotonic() + (self.limits.seconds or math.inf)

    def poll(self) -> None:
        """To be called often, from the caller's thread."""
        if time.monotonic() > self.deadline:
            self.halt[0] = True
        if self.progress:
            node = int(self.tallies[0][OUTER_NODE])
            self.progress(Progress(self.level, node, self.n, self.n_tests()))

    @contextmanager
    def orienting(self) -> Iterator[None]:
        """What is asked meanwhile is no part of the search."""
        calls, distinct = [sizes.copy() for sizes in self.sizes], self.total(DISTINCT)
        try:
            yield
        finally:
            self.to_orient += self.total(DISTINCT) - distinct
            for sizes, before in zip(self.sizes, calls, strict=True):
                sizes[:] = before

    def why_halted(self) -> str:
        if time.monotonic() > self.deadline:
            return "seconds"
        return "max_size" if self.halt[0] else "max_tests"

    def n_tests(self) -> int:
        return sum(int(sizes.sum()) for sizes in self.sizes)

    def tests_by_size(self) -> list[int]:
        return np.trim_zeros(np.sum(self.sizes, axis=0).tolist(), "b")

    def total(self, entry: int) -> int:
        return sum(int(tally[entry]) for tally in self.tallies)
