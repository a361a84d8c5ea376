"""Running the checked code on one puzzle, and judging it. This happens inside the sandbox."""

import traceback
from dataclasses import dataclass
from functools import partial
from random import Random
from time import monotonic
from typing import Any

from pit_ref.checking import heartbeat
from pit_ref.checking.answers import Answers
from pit_ref.checking.causes import Clues
from pit_ref.checking.command import CommandFailed
from pit_ref.checking.names import Naming
from pit_ref.checking.puzzle import Arcs, Attempt, Fault, Puzzle, Routine, Unfit
from pit_ref.checking.targets import AlgorithmLearner
from pit_ref.checking.tasks import Task
from pit_ref.errors import InputError
from pit_ref.graphs.comparison import Flaw, flaws
from pit_ref.graphs.dag import Dag
from pit_ref.sets import contains


class _Abandoned(Exception):
    """The run was too costly. If it did not even return, the process is not to be trusted again."""

    def __init__(self, returned: bool) -> None:
        self.returned = returned


@dataclass(frozen=True)
class Trial:
    task: Task
    routine: Routine
    naming: Naming  # For the DAGs on which a cause is put to the test
    order_independent: str | None  # What must not depend on the order: "graph" or "skeleton"
    reference: Routine | None  # Whose tests the learner may not outnumber

    def __call__(self, puzzle: Puzzle, seconds: float, explain: bool) -> Attempt:
        """With `explain`, the cause of a fault is sought on other DAGs too."""
        try:
            return self._judge(puzzle, monotonic() + seconds, explain)
        except Unfit:
            return Attempt("unfit")
        except _Abandoned as end:
            return Attempt("abandoned", result=end.returned)

    def _judge(self, puzzle: Puzzle, deadline: float, explain: bool) -> Attempt:
        truth, answers = self.task.truth(puzzle), Answers(puzzle, deadline)
        result = self._run(self.routine, puzzle, answers)
        if isinstance(result, Fault):
            return Attempt("wrong", result)
        if puzzle.other_order:
            fault = self._order_dependence(puzzle, result, deadline)
        else:
            probe = partial(self._probe, deadline) if explain else None
            clues = Clues(puzzle, answers if self.task.asks_questions else None, probe)
            fault = self.task.compare(clues, truth, result) or self._excess(answers, deadline)
        return Attempt("wrong", fault, result) if fault else Attempt("right", depth=answers.depth)

    def _run(self, routine: Routine, puzzle: Puzzle, answers: Answers) -> Any:
        """The result as the task reads it, or a fault."""
        arguments, fault = self.task.arguments(puzzle, answers), None
        try:
            with heartbeat.calling():
                returned = routine(*arguments)
        except MemoryError:  # The price of a large DAG, like time
            raise _Abandoned(returned=False) from None
        except CommandFailed as failure:
            fault = failure.fault
        except SystemExit as error:
            fault = Fault("exit", f"it called sys.exit({error.code!r})", _where(error))
        except BaseException as error:
            message = traceback.format_exception_only(error)[-1].strip()
            fault = Fault("exception", f"it raised {message:.1000}", _where(error))
        if answers.overdue:
            raise _Abandoned(returned=not fault)
        return answers.fault or fault or self.task.read(puzzle, returned)

    def _probe(self, deadline: float, dag: Dag) -> tuple[Answers, bool]:
        puzzle = Puzzle(dag, self.naming(Random(0), dag.n))
        answers = Answers(puzzle, deadline)
        return answers, self._run(self.routine, puzzle, answers) == self.task.truth(puzzle)

    def _order_dependence(self, puzzle: Puzzle, first: Arcs, deadline: float) -> Fault | None:
        order = puzzle.other_order
        reordered = puzzle.restricted(order)
        result = self._run(self.routine, reordered, Answers(reordered, deadline))
        if isinstance(result, Fault):
            return result
        second = Dag(result).reordered([order.index(v) for v in range(len(order))]).parents
        found: Any = flaws(Dag(first).to_networkx(), Dag(second).to_networkx())
        for (a, b, _), flaw in found.items():  # Those of the skeleton come first.
            if flaw is not Flaw.MISDIRECTED:
                cause = None
            elif self.order_independent == "graph":
                cause = "the skeletons agree, so only the arrows depend on the order"
            else:
                break
            one, other = (_edge(puzzle, arcs, a, b) for arcs in (first, second))
            detail = f"the result has {one}, but {other} in the order {puzzle.named(order)}"
            return Fault("order dependence", detail, cause)
        return None

    def _excess(self, answers: Answers, deadline: float) -> Fault | None:
        if self.reference is None:
            return None
        theirs = Answers(answers.puzzle, deadline)
        if isinstance(fault := self._run(self.reference, answers.puzzle, theirs), Fault):
            raise InputError(f"the reference is at fault: {fault.detail}")
        if isinstance(self.reference, AlgorithmLearner):  # It keeps repeats from the test.
            theirs.calls = self.reference.last_n_tests
        for unit, used, allowed in (
            ("tests", answers.calls, theirs.calls),
            ("distinct tests", len(answers.told), len(theirs.told)),
        ):
            if used > allowed:
                return Fault("too many tests", f"{used} {unit}, against the reference's {allowed}")
        return None


def _where(error: BaseException) -> str | None:
    frames = traceback.format_tb(error.__traceback__)[1:]  # The first is `_run`.
    return "\n".join(["see the traceback", "".join(frames[-6:]).rstrip()]) if frames else None


def _edge(puzzle: Puzzle, arcs: Arcs, a: int, b: int) -> str:
    forms = ("no edge between {} and {}", "{} → {}", "{} ← {}", "{} – {}")
    return puzzle.spell(forms[contains(arcs[b], a) + 2 * contains(arcs[a], b)], a, b)
