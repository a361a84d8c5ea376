"""Spending the budget: the smallest classes first, then all the streams, interleaved by time."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from time import monotonic

from pit_ref.checking.case import Case, Outcome
from pit_ref.checking.hangs import TINY, find_hang, hang
from pit_ref.checking.sandbox import Sandbox
from pit_ref.checking.streams import REQUIRED_NODES, Stream

Failure = tuple[Case, Outcome]


@dataclass
class Coverage:
    """What the learner got right."""

    dags: Counter[str] = field(default_factory=Counter)  # By stream
    exhaustive_nodes: int = 0  # Every labelled class of up to this many nodes
    most_nodes: int = 0
    largest_conditioning_set: int = 0
    abandoned: int = 0  # DAGs too costly to finish, which count neither way


class Search:
    def __init__(
        self, sandbox: Sandbox, streams: list[Stream], seconds: float, patience: float
    ) -> None:
        self.sandbox, self.streams = sandbox, streams
        self.seconds, self.patience = seconds, patience
        self.coverage = Coverage()
        self._allowance = min(max(seconds / 15, 0.3), 10)  # For one DAG
        self._silence = min(max(seconds / 15, 1), patience)
        self._deadline: float | None = None

    def run(self, own_cases: Iterable[Case]) -> Failure | None:
        """The first failure. The caller's own cases come first, outside the budget."""
        for case in own_cases:
            case, outcome = self._attempt(case, self.seconds + self.patience)
            self._record("given DAGs", case, outcome)
            if outcome.fault:
                return case, outcome
        while stream := self._next_stream():
            if failure := self._take_turn(stream):
                return failure
        return None

    @property
    def covered_enough(self) -> bool:
        """Whether every small class has passed, and every other stream has had a turn."""
        all_met = all(stream.passed or stream.abandoned for stream in self.streams)
        return all_met and self.coverage.exhaustive_nodes >= REQUIRED_NODES

    def _next_stream(self) -> Stream | None:
        if self._deadline is not None and monotonic() > self._deadline:
            return None
        waiting = (stream for stream in self.streams if not stream.exhausted)
        return min(waiting, key=lambda s: -1 if _is_required(s) else s.seconds / s.share)

    def _take_turn(self, stream: Stream) -> Failure | None:
        began = monotonic()
        if (case := stream.next_case()) is None:
            if stream.class_size == self.coverage.exhaustive_nodes + 1 and not stream.abandoned:
                self.coverage.exhaustive_nodes += 1
            return None
        allowance = self._allowance + self.patience * _is_required(stream)
        case, outcome = self._attempt(case, allowance)
        stream.record(outcome.status == "right")
        stream.seconds += monotonic() - began
        self._record(stream.name, case, outcome)
        # The clock starts after the first case, which pays for any imports inside the learner.
        self._deadline = self._deadline or monotonic() + self.seconds
        return (case, outcome) if outcome.fault else None

    def _attempt(self, case: Case, allowance: float) -> Failure:
        tiny = case.dag.n <= TINY
        outcome = self.sandbox.attempt(case, allowance, self.patience if tiny else self._silence)
        if outcome.status != "stalled":
            return case, outcome
        if tiny:
            return case, outcome._replace(fault=hang(self.sandbox, self.patience))
        if found := find_hang(self.sandbox, case, self.patience):
            return found[0], outcome._replace(fault=found[1])
        self._silence = min(2 * self._silence, self.patience)
        if case.dag.n <= REQUIRED_NODES:
            return case, self.sandbox.attempt(case, allowance, self.patience)
        return case, outcome

    def _record(self, stream: str, case: Case, outcome: Outcome) -> None:
        coverage = self.coverage
        if outcome.status == "right":
            coverage.dags[stream] += 1
            coverage.most_nodes = max(coverage.most_nodes, case.dag.n)
            coverage.largest_conditioning_set = max(
                coverage.largest_conditioning_set, outcome.depth
            )
        elif not outcome.fault:
            coverage.abandoned += 1


def _is_required(stream: Stream) -> bool:
    return 0 < stream.class_size <= REQUIRED_NODES
