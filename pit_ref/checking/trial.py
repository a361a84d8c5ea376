"""Running a learner on one case, and judging it. This happens inside the sandbox."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic

from pit_ref.checking.answers import Answers, OutOfTime
from pit_ref.checking.case import Case, Fault, Learner, Names, Outcome
from pit_ref.checking.faults import (
    Arcs,
    arcs_of,
    fault_in_graph,
    fault_of_form,
    skeleton_of,
)
from pit_ref.errors import InputError
from pit_ref.independence.custom import CustomTest
from pit_ref.learning.learn import learn


@dataclass(frozen=True)
class Trial:
    learner: Learner
    order_independent: str | None  # What must not depend on the order: "graph" or "skeleton"
    reference: str | Learner | None  # Whose tests the learner may not outnumber

    def __call__(self, case: Case, seconds: float, pulse: Callable[[], None]) -> Outcome:
        deadline = monotonic() + seconds
        try:
            return self._judge(case, lambda: Answers(case, deadline, pulse))
        except (OutOfTime, MemoryError):
            return Outcome("abandoned")

    def _judge(self, case: Case, fresh_answers: Callable[[], Answers]) -> Outcome:
        answers = fresh_answers()
        arcs = _run(self.learner, case.names, answers)
        if isinstance(arcs, Fault):
            return Outcome("wrong", arcs)
        if case.other_order:
            other = _run(self.learner, case.other_order, fresh_answers())
            fault = other if isinstance(other, Fault) else self._disagreement(case, arcs, other)
        else:
            fault = fault_in_graph(arcs, answers) or self._excess(answers, fresh_answers)
        return Outcome("wrong", fault, arcs) if fault else Outcome("right", depth=answers.depth)

    def _disagreement(self, case: Case, first: Arcs, second: Arcs) -> Fault | None:
        same_skeleton = skeleton_of(first) == skeleton_of(second)
        if first == second or (same_skeleton and self.order_independent == "skeleton"):
            return None
        cause = "edges are removed while the same level still reads the neighbours"
        if same_skeleton:
            cause = "arrows depend on which separating set, collider or rule comes first"
        else:
            first, second = skeleton_of(first), skeleton_of(second)
        a, b = next(
            (a, b)
            for a in range(case.dag.n)
            for b in range(case.dag.n)
            if (first[b] ^ second[b]) >> a & 1
        )
        one, other = (_edge(case, arcs, a, b) for arcs in (first, second))
        detail = f"the result has {one}, but {other} in the order {list(case.other_order or ())}"
        return Fault("order dependence", detail, cause)

    def _excess(self, answers: Answers, fresh_answers: Callable[[], Answers]) -> Fault | None:
        if self.reference is None:
            return None
        theirs, nodes = fresh_answers(), list(answers.case.names)
        if isinstance(self.reference, str):
            result = learn(CustomTest(nodes, theirs.independent), self.reference)
            theirs.calls = result.n_tests + result.n_orientation_tests  # Repeats never reach it.
        elif isinstance(fault := _run(self.reference, answers.case.names, theirs), Fault):
            raise InputError(f"the reference is at fault: {fault.detail}")
        for unit, used, allowed in (
            ("tests", answers.calls, theirs.calls),
            ("distinct tests", len(answers.told), len(theirs.told)),
        ):
            if used > allowed:
                return Fault("too many tests", f"{used} {unit}, against the reference's {allowed}")
        return None


def _run(learner: Learner, nodes: Names, answers: Answers) -> Arcs | Fault:
    fault = None
    try:
        graph = learner(list(nodes), answers.independent)
    except MemoryError:  # The price of a large DAG, like time
        raise
    except SystemExit as error:
        fault = Fault("exit", f"the learner called sys.exit({error.code!r})", _where(error))
    except BaseException as error:
        message = traceback.format_exception_only(error)[-1].strip()
        fault = Fault("exception", f"the learner raised {message:.1000}", _where(error))
    if answers.out_of_time:
        raise OutOfTime
    case = answers.case
    return answers.fault or fault or fault_of_form(case, graph) or arcs_of(case, graph)


def _where(error: BaseException) -> str | None:
    frames = traceback.format_tb(error.__traceback__)[1:]  # The first is `_run`.
    return "\n".join(["see the traceback", "".join(frames[-6:]).rstrip()]) if frames else None


def _edge(case: Case, arcs: Arcs, a: int, b: int) -> str:
    forms = ("no edge between {} and {}", "{} → {}", "{} ← {}", "{} – {}")
    return case.spell(forms[(arcs[b] >> a & 1) + 2 * (arcs[a] >> b & 1)], a, b)
