"""A claim against a batch: by groups of rows as far as its predicates allow, then one by one."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from pit_ref.compiling.internals import is_compiling
from pit_ref.harness.batches import Batch, Column, Swept
from pit_ref.harness.case import Case, Undecided
from pit_ref.harness.claim import Claim
from pit_ref.harness.profiles import Profile
from pit_ref.learning.catalogue import FaultyAlgorithm
from pit_ref.loading import described

NO, YES, OPEN = range(3)
EVERY_ROW = slice(None)
TICK = 0.02  # Seconds between looks at the clock

FEW_ROWS = 50  # Each of so few is asked the hypothesis first, which may spare a costly run.

# Above `Profile.labelled` nodes, a shard with more open classes than the first gets only a sample.
FEW_CLASSES, SAMPLE = 1000, 32


class Tally(NamedTuple):
    """Of rows. One that stands for a class is met, or fails, if any of its DAGs does."""

    tried: int = 0
    met: int = 0  # Known to meet the hypothesis, which may go unasked where the predicate holds
    failed: int = 0
    skipped: int = 0  # Not tried, as too costly
    first: Any = None  # The first counterexample
    error: str | None = None  # What the claim's own code raised
    notes: tuple[str, ...] = ()


class OutOfTime(BaseException):
    """The predicate has used up its time."""


class Judge:
    """For one claim on one source of evidence. It remembers what each group of rows gave."""

    def __init__(self, claim: Claim, profile: Profile, seconds: float | None) -> None:
        """`seconds`: the processor time that the predicates may take in all."""
        self.claim, self.profile, self.seconds = claim, profile, seconds
        self._informed = claim.about == "knowledge"
        self._memos: dict[Any, dict[Any, Any]] = {}

    def __call__(self, batch: Batch) -> Tally:
        met, holds = np.full((2, batch.count), OPEN, np.int8)
        first: dict[int, Any] = {}  # For a row that fails, the example that does
        error = None
        try:
            with self._clock(batch):
                if self.claim.about != "values":
                    self._judge_groups(batch, met, holds)
                for row in self._open_rows(batch, met, holds):
                    met[row], holds[row] = self._one_by_one(batch, row, first)
        except OutOfTime:
            pass
        except (_Raised, FaultyAlgorithm) as raised:
            error = str(raised)
        failing = np.flatnonzero((met == YES) & (holds == NO))
        tried = int(np.count_nonzero((met == NO) | (holds == YES))) + len(failing)
        counts = tried, int(np.count_nonzero((met == YES) & (holds != OPEN))), len(failing)
        example = None
        for row in failing[:1].tolist():
            example = first[row] if row in first else batch.problem(row)
        return Tally(*counts, batch.count - tried, example, error, tuple(sorted(batch.notes)))

    def _judge_groups(self, batch: Batch, met: np.ndarray, holds: np.ndarray) -> None:
        claim = self.claim
        met[:] = self._by_groups(claim.applies_to, batch, EVERY_ROW) if claim.where else YES
        # With too many to ask the hypothesis of each, it is asked only where the predicate fails.
        asked = met != NO if batch.count > FEW_ROWS else met == YES
        if asked.any():
            rows = EVERY_ROW if asked.all() else np.flatnonzero(asked)
            holds[rows] = self._by_groups(claim.holds_on, batch, rows)

    def _open_rows(self, batch: Batch, met: np.ndarray, holds: np.ndarray) -> list[int]:
        if max(met.max(initial=NO), holds.max(initial=NO)) != OPEN:
            return []
        rows = np.flatnonzero((met != NO) & (holds != YES) & ((met == OPEN) | (holds == OPEN)))
        rng = np.random.default_rng(self.profile.seed)
        top = self.profile.labelled - 2 * self._informed  # Knowledge multiplies the examples.
        if isinstance(batch, Swept) and batch.n > top and len(rows) > FEW_CLASSES:
            rows = np.sort(rng.choice(rows, min(SAMPLE, len(rows)), replace=False))
        elif len(unasked := np.flatnonzero((met == OPEN) & (holds == YES))):
            rows = np.union1d(rows, rng.choice(unasked, 4))  # To show that some meet the hypothesis
        return rows.tolist()

    def _one_by_one(self, batch: Batch, row: int, first: dict[int, Any]) -> tuple[int, int]:
        met, holds = NO, YES
        for example in batch.members(row):
            applies = self._ask(self.claim.applies_to, batch, row, example)
            answer = self._ask(self.claim.holds_on, batch, row, example) if applies == YES else YES
            if answer == NO:
                first[row] = example
                return YES, NO
            if OPEN in (applies, answer):
                return OPEN, OPEN
            met = max(met, applies)
        return met, holds

    def _ask(self, function: Callable[[Any], Any], batch: Batch, row: int, example: Any) -> int:
        on_values = self.claim.about == "values"
        case = example if on_values else Case(batch, row, self._informed, example)
        try:
            answer = function(case) is True
        except Undecided:
            return OPEN
        except Exception as error:
            cause = error if isinstance(error, FaultyAlgorithm) else f"it raised {described(error)}"
            raise _Raised(f"on {example}, {cause}") from None
        return OPEN if not on_values and case._undecided else int(answer)

    def _by_groups(
        self,
        function: Callable[[Any], Any],
        batch: Batch,
        rows: Any,
        columns: tuple[Column, ...] = (),
    ) -> Any:
        """The answer for each row, from one call for each distinct set of values in these columns.

        If the function goes on to read another column, that group is split by it too.
        """
        values = [batch.column(column)[rows] for column in columns]
        firsts, group_of = _distinct(values)
        keys = list(zip(*(each[firsts].tolist() for each in values), strict=True)) or [()]
        memo = self._memos.setdefault((function, columns), {})
        for key, row in zip(
            keys, (firsts if rows is EVERY_ROW else rows[firsts]).tolist(), strict=True
        ):
            if key not in memo:
                memo[key] = self._for_group(function, batch, row, columns)
        answers = [memo[key] for key in keys]
        if len(distinct := set(answers)) == 1:
            [answer] = distinct
            is_final = not isinstance(answer, tuple)
            return answer if is_final else self._by_groups(function, batch, rows, columns + answer)
        found = np.array([OPEN if isinstance(a, tuple) else a for a in answers], np.int8)[group_of]
        for more in (answer for answer in distinct if isinstance(answer, tuple)):
            split = np.flatnonzero(np.array([answer == more for answer in answers])[group_of])
            some_rows = split if rows is EVERY_ROW else rows[split]
            found[split] = self._by_groups(function, batch, some_rows, columns + more)
        return found

    def _for_group(
        self, function: Callable[[Any], Any], batch: Batch, row: int, columns: tuple[Column, ...]
    ) -> int | tuple[Column, ...]:
        """The answer, or the further columns on which it depends."""
        case = Case(batch, row, self._informed)
        try:
            answer = int(function(case) is True)
        except FaultyAlgorithm:
            raise
        except (Undecided, Exception):  # Outside its hypothesis, a predicate may well raise.
            answer = OPEN
        more = tuple([column for column in case._reads if column not in columns])
        return more or (OPEN if case._undecided else answer)

    @contextmanager
    def _clock(self, batch: Batch) -> Iterator[None]:
        """Raises `OutOfTime` inside a predicate. Time spent on compiled runs does not count."""
        is_main = threading.current_thread() is threading.main_thread()
        if self.seconds is None or not (is_main and hasattr(signal, "setitimer")):
            yield
            return
        if self.seconds <= 0:
            raise OutOfTime
        last = time.process_time()

        def is_overdrawn() -> bool:
            """After charging the time since the last call, if that was the predicate's."""
            nonlocal last
            before, last = max(last, batch.measured_at), time.process_time()
            if self.seconds is None or before > last or is_compiling():
                return False
            self.seconds -= min(last - before, 2 * TICK)  # A longer gap was compiled code.
            return self.seconds <= 0

        def tick(_: int, frame: Any) -> None:
            # In Hypothesis's hook on the garbage collector, an exception would only be printed.
            if is_overdrawn() and frame.f_code.co_name != "gc_callback":
                raise OutOfTime

        previous = signal.signal(signal.SIGVTALRM, tick)
        signal.setitimer(signal.ITIMER_VIRTUAL, TICK, TICK)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            signal.signal(signal.SIGVTALRM, previous)
            is_overdrawn()


class _Raised(BaseException):
    """The claim's own code is at fault."""


def _distinct(columns: list[np.ndarray]) -> tuple[np.ndarray, Any]:
    """One row of each group that agrees on all the columns, and each row's group."""
    groups: Any = 0
    span = 1
    for column in columns:
        low, high = int(column.min()), int(column.max())
        if span > 2**31:
            groups, span = np.unique(groups, return_inverse=True)[1], len(column)
        if low < high:
            groups = groups * (high - low + 1) + np.subtract(column, low, dtype=np.int64)
            span *= high - low + 1
    if span == 1:
        return np.zeros(1, np.int64), 0
    groups = np.unique(groups, return_inverse=True)[1]
    firsts = np.empty(groups.max() + 1, np.int64)
    firsts[groups] = np.arange(len(groups))
    return firsts, groups
