"""From the first failure to a small one, under the plainest names that still fail."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from random import Random
from time import monotonic
from typing import TypeVar

import numpy as np

from pit_ref.checking.budget import Failure, Schedule
from pit_ref.checking.hangs import TINY, as_hang
from pit_ref.checking.names import Naming, draw_names, positions, scattered_integers
from pit_ref.checking.puzzle import NodeNames, Puzzle
from pit_ref.checking.streams import small_problem
from pit_ref.graphs.generators.plain import shuffled
from pit_ref.harness.problem import Problem
from pit_ref.harness.shrink import shrink

T = TypeVar("T")

SMALL = 10  # Nodes
DRAWS = 8  # Tries for each smaller DAG, when the fault depends on the names or on the extras
LEAPS = 2000  # Random tries for a failure with fewer nodes
LARGEST_LEAP = 7  # Nodes in a DAG that is drawn afresh


class _ShrinkingTimeUp(Exception):
    pass


class Reduction:
    """`puzzle` and `attempt` are always the smallest failure so far.

    Its kind may change on the way, but never to one that the schedule has already reported.
    """

    def __init__(self, schedule: Schedule, failure: Failure, namings: tuple[Naming, ...]) -> None:
        self.sandbox, self.task, self.reported = schedule.sandbox, schedule.task, schedule.reported
        self.puzzle, self.attempt = failure
        self.namings = namings
        self.finished = False
        self._random, self._rng = Random(0), np.random.default_rng(0)
        # No puzzle of up to this many nodes fails, as far as the search can vouch.
        self._all_passed = 0 if self.task.has_extras else schedule.coverage.exhaustive_nodes
        self._hangs = self.attempt.status == "stalled"
        self._glance = min(max(0.1, 4 * self.sandbox.slowest), 1)
        self._patience = schedule.patience

    def run(self, seconds: float) -> None:
        first = self.puzzle, self.attempt
        self._deadline = monotonic() + seconds
        with contextlib.suppress(_ShrinkingTimeUp):
            self._fails_named(self.namings[0])
            self._thin_out()
            while not self.puzzle.other_order:
                names_matter = not all(map(self._fails_named, reversed(self.namings)))
                self._shrink(names_matter)
                self._drop_extras()
                leaps = LEAPS if names_matter or self.puzzle.n < SMALL else LEAPS // 20
                if not self._finds_fewer_nodes(leaps, seconds / 6):
                    break
                self._thin_out()
            self.finished = True
        # Shrinking waits only briefly for each run, so a smaller hang is confirmed at full length.
        if self._hangs and self.puzzle is not first[0]:
            attempt = self.sandbox.attempt(self.puzzle, self._patience, self._patience)
            if attempt.status == "stalled":
                self.attempt = as_hang(self.sandbox, attempt, self._patience)
            else:
                self.puzzle, self.attempt, self.finished = *first, False

    def _thin_out(self) -> None:
        """Quick on large puzzles, and every node keeps its name and its extras."""
        step = self.puzzle.n
        while step := step // 2:
            kept = *range(self.puzzle.n - step), *self.puzzle.problem.hidden
            self._fails(self.puzzle.restricted(kept))
        if self.puzzle.dag.n > SMALL:  # Without its edges, a large DAG is far cheaper to run.
            self._drop_edges()
        puzzle = self.puzzle
        _drop_runs(range(puzzle.dag.n), lambda kept: self._fails(puzzle.restricted(kept)))
        self._drop_extras()
        self._drop_edges()

    def _drop_edges(self) -> None:
        puzzle = self.puzzle
        _drop_runs(puzzle.dag.edges, lambda kept: self._fails(puzzle.with_edges(kept)))

    def _drop_extras(self) -> None:
        puzzle = self.puzzle
        _drop_runs(puzzle.extras, lambda kept: self._fails(replace(puzzle, extras=tuple(kept))))

    def _shrink(self, names_matter: bool) -> None:
        """Edges are contracted too, so the names and the extras are drawn anew."""
        plain, problem = self.namings[0], self.puzzle.problem
        if not names_matter:
            draws = DRAWS if self.task.has_extras else 1
            relabellings = 2 if problem.n <= SMALL and draws == 1 else 0

            def fails(smaller: Problem) -> bool:
                namings = (plain(self._random, smaller.dag.n) for _ in range(draws))
                return any(self._fails_anew(smaller, names) for names in namings)

            shrink(problem, fails, relabellings)
            return

        def fails_renamed(smaller: Problem) -> bool:
            return any(self._fails_anew(smaller, names) for names in self._renamings(smaller.dag.n))

        self._make_names_plain()
        shrink(problem, fails_renamed, 0)
        self._make_names_plain()

    def _finds_fewer_nodes(self, leaps: int, seconds: float) -> bool:
        """A fault that needs a rare order or naming resists small steps, so this takes leaps.

        It tries parts of the DAG in other orders, and new small DAGs.
        """
        problem, rng, end = self.puzzle.problem, self._rng, monotonic() + seconds
        n, skeleton = problem.n, problem.dag.skeleton
        if n <= max(self._all_passed + 1, TINY):
            return False
        for turn in range(leaps):
            fewer = self._random.choice((1, 2))
            if turn % 2 or n > SMALL:
                size = max(min(n, LARGEST_LEAP + 1) - fewer, TINY)
                smaller = small_problem(self.task, rng, self._random, size)
            else:
                lone_first = sorted(range(n), key=lambda v: (skeleton[v] > 0, rng.random()))
                smaller = shuffled(rng, problem.reordered(lone_first[fewer:]))
            if self._fails_anew(smaller, draw_names(self._random, self.namings, smaller.dag.n)):
                return True
            if monotonic() > end:
                break
        return False

    def _make_names_plain(self) -> None:
        """Integers if possible: their hashes are the same in every process."""
        scattered = [scattered_integers] * 30 * (scattered_integers in self.namings)
        any(self._fails_named(naming) for naming in (self.namings[0], *scattered))

    def _renamings(self, n: int) -> Iterator[NodeNames]:
        yield self.puzzle.names[:n]
        yield from (tuple(self._random.sample(self.puzzle.names, n)) for _ in range(DRAWS))

    def _fails_named(self, naming: Naming) -> bool:
        return self._fails(replace(self.puzzle, names=naming(self._random, self.puzzle.dag.n)))

    def _fails_anew(self, problem: Problem, names: NodeNames) -> bool:
        if problem.n < self.task.fewest_nodes:
            return False
        extras = self.task.draw_extras(self._random, problem.dag)
        return self._fails(Puzzle.of(problem, names, extras))

    def _fails(self, puzzle: Puzzle) -> bool:
        if (left := self._deadline - monotonic()) < 0:
            raise _ShrinkingTimeUp
        if puzzle.n < self.task.fewest_nodes:
            return False
        if self.namings == (positions,):  # The code was promised 0..n-1, with no gaps.
            puzzle = replace(puzzle, names=positions(self._random, puzzle.dag.n))
        silence = self._glance if self._hangs or "hang" in self.reported else self._patience
        attempt = self.sandbox.attempt(puzzle, left, silence)
        if attempt.status != self.attempt.status:
            return False
        if attempt.fault and attempt.fault.kind in self.reported:
            return False
        self.puzzle = puzzle
        self.attempt = attempt._replace(fault=attempt.fault or self.attempt.fault)
        return True


def _drop_runs(items: Sequence[T], fails: Callable[[Sequence[T]], bool]) -> None:
    """Drop whatever `fails` can do without: everything, then halves, then quarters, and so on."""
    kept, length = list(items), len(items)
    while length:
        for start in reversed(range(0, len(kept), length)):
            if fails(rest := kept[:start] + kept[start + length :]):
                kept = rest
        length //= 2
