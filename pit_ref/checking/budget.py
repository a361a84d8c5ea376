"""Spending the budget: the smallest DAGs first, then all the streams, interleaved by time."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from time import monotonic

from pit_ref.checking.hangs import TINY, as_hang, find_hang
from pit_ref.checking.puzzle import Attempt, Puzzle
from pit_ref.checking.sandbox import Sandbox
from pit_ref.checking.streams import REQUIRED_NODES, Stream
from pit_ref.checking.tasks import Task

Failure = tuple[Puzzle, Attempt]

AFTERMATH = 1 / 3  # After a fault, the search ends when this much of the budget brings no new kind.


@dataclass
class Coverage:
    """What the checked code got right."""

    dags: Counter[str] = field(default_factory=Counter)  # By stream
    exhaustive_nodes: int = 0  # Every labelled class, or DAG, of up to this many nodes
    most_nodes: int = 0
    largest_conditioning_set: int = 0
    abandoned: int = 0  # DAGs too costly to finish, which count neither way
    skipped: int = 0  # DAGs of which no fair puzzle could be made


class Schedule:
    def __init__(
        self, sandbox: Sandbox, task: Task, streams: list[Stream], seconds: float, patience: float
    ) -> None:
        self.sandbox, self.task, self.streams = sandbox, task, streams
        self.seconds, self.patience = seconds, patience
        self.coverage = Coverage()
        self.reported: set[str] = set()  # The kinds of fault that are of no further interest
        self.printed = ""  # By the first run that printed
        self.spoilt = False  # Cutting a run short broke something outside the sandbox.
        self._allowance = min(max(seconds / 15, 0.3), 10)  # For one DAG
        self._silence = min(max(seconds / 15, 1, sandbox.grace), patience)
        self._known_good: Puzzle | None = None

    def failures(self, own: Iterable[Puzzle]) -> Iterator[Failure]:
        """Those of a kind not yet reported. The caller's `own` come first, outside the budget."""
        spent, limit, started = 0.0, self.seconds, False
        for puzzle in own:
            puzzle, attempt = self._attempt(puzzle, self.seconds + self.patience)
            if self._is_news("given DAGs", puzzle, attempt):
                yield puzzle, attempt
                limit = self.seconds * AFTERMATH
        while spent < limit and not self.spoilt:
            stream = self._next_stream()
            began = monotonic() - self.sandbox.loading
            if (drawn := stream.next_puzzle()) is None:
                next_size = stream.exhaustive_nodes == self.coverage.exhaustive_nodes + 1
                self.coverage.exhaustive_nodes += next_size and stream.passed == stream.tried
                continue
            allowance = self._allowance + self.patience * _is_required(stream)
            puzzle, attempt = self._attempt(drawn, allowance)
            seconds = monotonic() - self.sandbox.loading - began
            stream.record(attempt.status, seconds)
            # The first puzzle is not charged to the budget: its time goes on loading and imports.
            spent += seconds * started
            started = True
            if self._is_news(stream.name, puzzle, attempt):
                yield puzzle, attempt
                limit = min(spent + self.seconds * AFTERMATH, self.seconds)

    @property
    def covered_enough(self) -> bool:
        """Whether every small puzzle has passed, and every other stream has had a turn."""
        all_met = all(stream.tried or stream.exhausted for stream in self.streams)
        return all_met and self.coverage.exhaustive_nodes >= REQUIRED_NODES and not self.spoilt

    def _next_stream(self) -> Stream:
        waiting = (stream for stream in self.streams if not stream.exhausted)
        first = (s for s in self.streams if _is_required(s) and not (s.exhausted or self.reported))
        return next(first, None) or min(waiting, key=lambda s: s.seconds / s.share)

    def _attempt(self, puzzle: Puzzle, allowance: float) -> Failure:
        sandbox, patience = self.sandbox, self.patience
        if "hang" in self.reported:
            return puzzle, sandbox.attempt(puzzle, allowance, min(0.25, patience))
        tiny, interrupted = puzzle.n <= TINY, sandbox.interruptions > 0
        attempt = sandbox.attempt(puzzle, allowance, patience if tiny else self._silence)
        if attempt.fault and attempt.fault.detail.endswith("Killed"):
            # The system may kill correct code when memory is short, so it must happen twice.
            attempt = sandbox.attempt(puzzle, allowance, patience)
        if attempt.status == "stalled" and tiny:
            attempt = as_hang(sandbox, attempt, patience)
        elif attempt.status == "stalled":
            interrupted = True
            if found := find_hang(sandbox, puzzle, patience, self.task):
                puzzle, attempt = found
            elif puzzle.n <= REQUIRED_NODES:
                attempt = sandbox.attempt(puzzle, allowance, patience)
            elif self.task.asks_questions:
                self._silence = min(2 * self._silence, patience)
        elif attempt.status == "abandoned" and puzzle.n <= REQUIRED_NODES:
            # No verdict of `holds` is given without the small DAGs, so each gets a second chance.
            attempt = sandbox.attempt(puzzle, allowance, patience)
        is_new = attempt.fault and attempt.fault.kind not in self.reported
        if is_new and interrupted and not self._still_works():
            self.spoilt = True
            return puzzle, Attempt("abandoned")
        return puzzle, attempt

    def _still_works(self) -> bool:
        """Whether a new process can do what an earlier one did."""
        self.sandbox.stop()
        if self._known_good is None:
            return True
        wait = self.patience
        attempts = (self.sandbox.attempt(self._known_good, wait, wait) for _ in range(3))
        return any(attempt.status == "right" for attempt in attempts)

    def _is_news(self, stream: str, puzzle: Puzzle, attempt: Attempt) -> bool:
        """Count the attempt, and say whether it shows a new kind of fault."""
        coverage = self.coverage
        self.printed = self.printed or attempt.printed
        if attempt.status == "right":
            coverage.dags[stream] += 1
            coverage.most_nodes = max(coverage.most_nodes, puzzle.n)
            coverage.largest_conditioning_set = max(
                coverage.largest_conditioning_set, attempt.depth
            )
            if puzzle.n <= REQUIRED_NODES and puzzle.dag.edges:
                self._known_good = puzzle
        elif attempt.status == "unfit":
            coverage.skipped += 1
        elif not attempt.fault:
            coverage.abandoned += 1
        return attempt.fault is not None and attempt.fault.kind not in self.reported


def _is_required(stream: Stream) -> bool:
    return 0 < stream.exhaustive_nodes <= REQUIRED_NODES
