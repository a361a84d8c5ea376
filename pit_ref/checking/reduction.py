"""From the first failure to a small one, under the plainest names that still fail."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from time import monotonic
from typing import TypeVar

from pit_ref.checking.case import Case, Outcome
from pit_ref.checking.names import Naming, scattered_integers
from pit_ref.checking.sandbox import Sandbox
from pit_ref.graphs.dag import Dag
from pit_ref.harness.shrink import shrink

T = TypeVar("T")

SMALL = 10  # Nodes
RENAMINGS = 8  # Tries for each smaller DAG, when the fault depends on the names


class _TimeUp(Exception):
    pass


class Reduction:
    """`case` and `outcome` are always the smallest failure so far."""

    def __init__(
        self, sandbox: Sandbox, case: Case, outcome: Outcome, namings: tuple[Naming, ...]
    ) -> None:
        self.sandbox, self.case, self.outcome, self.namings = sandbox, case, outcome, namings
        self.finished = False
        self._random = Random(0)
        self._hangs = outcome.status == "stalled"
        self._glance = min(max(0.1, 4 * sandbox.slowest), 1)

    def run(self, seconds: float) -> None:
        first = self.case, self.outcome
        self._deadline = monotonic() + seconds
        with contextlib.suppress(_TimeUp):
            if not self.case.other_order:
                self._fails_named(self.case.dag, self.namings[0])
            self._thin_out()
            if not self.case.other_order:
                self._shrink()
            self.finished = True
        if self._hangs and self.case is not first[0]:  # A glance can mistake a busy machine.
            wait = 5 * self._glance
            if self.sandbox.attempt(self.case, wait, wait).status != "stalled":
                self.case, self.outcome, self.finished = *first, False

    def _thin_out(self) -> None:
        """Quick on large cases, and every node keeps its name."""
        step = self.case.dag.n
        while step := step // 2:
            self._fails(self.case.restricted(range(self.case.dag.n - step)))
        if self.case.dag.n > SMALL:  # Without its edges, a large DAG is far cheaper to run.
            self._drop_edges()
        case = self.case
        _drop_runs(range(case.dag.n), lambda kept: self._fails(case.restricted(kept)))
        case = self.case
        _drop_runs(case.lies, lambda kept: self._fails(replace(case, lies=tuple(kept))))
        self._drop_edges()

    def _drop_edges(self) -> None:
        case = self.case
        _drop_runs(case.dag.edges, lambda kept: self._fails(case.with_edges(kept)))

    def _shrink(self) -> None:
        plain, dag = self.namings[0], self.case.dag
        relabellings = 2 if dag.n <= SMALL else 0
        if all(self._fails_named(dag, naming) for naming in reversed(self.namings)):
            shrink(dag, lambda smaller: self._fails_named(smaller, plain), relabellings)
            return
        self._make_names_plain()
        shrink(dag, self._fails_renamed, relabellings=0)
        self._make_names_plain()

    def _make_names_plain(self) -> None:
        """Integers if possible: their hashes are the same in every process."""
        scattered = [scattered_integers] * 30 * (scattered_integers in self.namings)
        for naming in (self.namings[0], *scattered):
            if self._fails_named(self.case.dag, naming):
                return

    def _fails_renamed(self, dag: Dag) -> bool:
        names = self.case.names
        choices = (tuple(self._random.sample(names, dag.n)) for _ in range(RENAMINGS))
        return self._fails(Case(dag, names[: dag.n])) or any(
            self._fails(Case(dag, choice)) for choice in choices
        )

    def _fails_named(self, dag: Dag, naming: Naming) -> bool:
        return self._fails(Case(dag, naming(self._random, dag.n)))

    def _fails(self, case: Case) -> bool:
        left = self._deadline - monotonic()
        if left < 0:
            raise _TimeUp
        if case.dag.n == 0:
            return False
        outcome = self.sandbox.attempt(case, left, self._glance if self._hangs else left)
        if outcome.status != self.outcome.status:
            return False
        self.case, self.outcome = case, self.outcome if self._hangs else outcome
        return True


def _drop_runs(items: Sequence[T], fails: Callable[[Sequence[T]], bool]) -> None:
    """Drop whatever `fails` can do without: everything, then halves, then quarters, and so on."""
    kept, length = list(items), len(items)
    while length:
        for start in reversed(range(0, len(kept), length)):
            if fails(rest := kept[:start] + kept[start + length :]):
                kept = rest
        length //= 2
