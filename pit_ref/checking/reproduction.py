"""What a failure depends on, besides its DAG: the run, earlier runs, or the names."""

from dataclasses import replace
from random import Random

from pit_ref.checking.case import Case, Fault, Outcome
from pit_ref.checking.names import Naming
from pit_ref.checking.sandbox import Sandbox

SECONDS = 2  # For each question asked here
RUNS = 20


def unsteadiness(sandbox: Sandbox, case: Case, outcome: Outcome) -> Fault | None:
    """The fault to report instead, if a new process does not keep giving the same result."""
    sandbox.stop()
    repeats = _attempts(sandbox, [case] * RUNS)
    if outcome.fault is None or all(_same(repeat, outcome) for repeat in repeats):
        return None
    wrong = sum(repeat.status == "wrong" for repeat in repeats)
    return Fault(
        "nondeterminism",
        f"the same input gives different results ({outcome.fault.kind}: {outcome.fault.detail}); "
        f"a new process was wrong in {wrong} of {len(repeats)} runs",
        "the learner uses chance, or keeps something from one call to the next",
    )


def note_on_names(sandbox: Sandbox, case: Case, namings: tuple[Naming, ...]) -> str | None:
    random = Random(0)
    renamed = [replace(case, names=naming(random, case.dag.n)) for naming in namings * 2]
    outcomes = _attempts(sandbox, renamed)
    if not (right := sum(outcome.status == "right" for outcome in outcomes)):
        return None
    return (
        f"The names matter: the same DAG in the same order came out right under {right} of "
        f"{len(outcomes)} other namings."
    )


def _attempts(sandbox: Sandbox, cases: list[Case]) -> list[Outcome]:
    """As many as there is time for, less those that did not finish."""
    outcomes, spent = [], 0.0
    for case in cases:
        outcomes.append(sandbox.attempt(case, SECONDS, SECONDS))
        if (spent := spent + outcomes[-1].seconds) > SECONDS:
            break
    return [outcome for outcome in outcomes if outcome.status in ("right", "wrong")]


def _same(one: Outcome, other: Outcome) -> bool:
    """Details may differ, as an address in a message does."""
    return (one.arcs, one.fault and one.fault.kind) == (
        other.arcs,
        other.fault and other.fault.kind,
    )
