"""The two kinds of learner that can be compared, and what each pays for a batch of DAGs."""

import math
from contextlib import closing
from functools import cached_property
from random import Random

import numpy as np

from pit_ref.algorithms.rules import Algorithm
from pit_ref.checking.answers import Answers
from pit_ref.checking.names import NAMINGS
from pit_ref.checking.puzzle import Fault, Puzzle, Routine
from pit_ref.checking.targets import AlgorithmLearner, Target, is_program, label_of, load_target
from pit_ref.checking.tasks import TASKS
from pit_ref.errors import InputError
from pit_ref.graphs.classes import shapes
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.knowledge import Knowledge
from pit_ref.harness.batches import Batch, Drawn, Swept
from pit_ref.harness.random_runs import MAX_NODES
from pit_ref.harness.runs import UNKNOWN, Setup, problems_of
from pit_ref.independence.oracle import Oracle
from pit_ref.learning.catalogue import OURS
from pit_ref.learning.engines import engine_for
from pit_ref.learning.limits import Limits
from pit_ref.loading import described

# The rows of what `costs` returns. An unfinished run has UNFINISHED in each.
COSTS = ("correct", "n_tests", "n_distinct_tests", "largest_set")
CORRECT, CALLS, DISTINCT, LARGEST = range(4)

LOADING_SECONDS = 60


class AlgorithmRival:
    """One of ours, or one made by `pit_ref.algorithm`."""

    def __init__(self, algorithm: Algorithm) -> None:
        self.label, self._setup = algorithm.name, Setup(algorithm)
        self.notes: set[str] = set()
        self.compiled = True

    def prepare(self, sizes: set[int]) -> None:
        """Compile once for all the workers, and for these sizes too. Run nothing: it might hang."""
        no_dags = np.zeros((0, 1), np.int64)
        for batch in (Swept(problems_of(no_dags), shapes(1)[0], lambda _: []), Drawn(no_dags)):
            batch.column((self._setup, "correct"))
            self.notes |= batch.notes
        self.compiled = not self.notes
        for n in sizes:
            if self.compiled and n > MAX_NODES:
                oracle, free = Oracle(Dag((0,) * n)), Knowledge().on(range(n))
                settings = self._setup.algorithm, free, Limits(), None, False, False
                with closing(engine_for(oracle, *settings)) as engine:
                    engine.prepare(surveys=False)

    def costs(self, batch: Batch) -> np.ndarray:
        costs = np.array([batch.column((self._setup, fact)) for fact in COSTS], np.int64)
        for row in np.flatnonzero(costs[CALLS] == UNKNOWN).tolist():
            costs[:, row] = [batch.learned(row, self._setup, fact) for fact in COSTS]
        return costs


class FunctionRival:
    """A `learner(nodes, independent)`, a library or a program, as for `pit check`."""

    compiled = False

    def __init__(self, target: Target, learner: Routine | None) -> None:
        self.label, self._target, self._learner = label_of(target), target, learner
        self.notes: set[str] = set()
        self._naming = NAMINGS["words" if is_program(target) else "positions"][0]

    def prepare(self, sizes: set[int]) -> None:
        pass

    def costs(self, batch: Batch) -> np.ndarray:
        return np.array([self._run(batch.problem(row).dag) for row in range(batch.count)]).T

    @cached_property
    def _routine(self) -> Routine:
        """A program cannot be shared, so each worker starts its own."""
        return self._learner or load_target(self._target, LOADING_SECONDS)[0]

    def _run(self, dag: Dag) -> tuple[int, ...]:
        task, routine = TASKS["pc"], self._routine
        puzzle = Puzzle(dag, self._naming(Random(0), dag.n))
        answers = Answers(puzzle, math.inf)
        try:
            result = task.read(puzzle, routine(*task.arguments(puzzle, answers)))
        except (Exception, SystemExit) as error:
            result = Fault("exception", f"it raised {described(error):.300}")
        if isinstance(fault := answers.fault or result, Fault) and not self.notes:
            self.notes.add(f"{self.label} gave no graph on some DAGs: {fault.detail}")
        correct = not answers.fault and result == task.truth(puzzle)
        return int(correct), answers.calls, len(answers.told), answers.depth


Rival = AlgorithmRival | FunctionRival


def rival_named(target: Target) -> Rival:
    if getattr(OURS.get(str(target)), "allows_hidden", False):
        raise InputError(f"{target} returns a PAG, and only learners of a CPDAG can be compared")
    learner = None if is_program(target) else load_target(target, LOADING_SECONDS)[0]
    if isinstance(learner, AlgorithmLearner):
        return AlgorithmRival(learner.algorithm)
    return FunctionRival(target, learner)
