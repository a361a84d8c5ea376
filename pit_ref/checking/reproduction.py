"""What a failure depends on, besides its DAG: the run, earlier runs, or the names."""

from dataclasses import replace
from random import Random

from pit_ref.checking.names import Naming
from pit_ref.checking.puzzle import Attempt, Fault, Puzzle
from pit_ref.checking.sandbox import Sandbox

SECONDS = 2  # For each question asked here
RUNS = 20


def unsteadiness(sandbox: Sandbox, puzzle: Puzzle, attempt: Attempt) -> Fault | None:
    """The fault to report instead, if a new process does not keep giving the same result."""
    sandbox.stop()
    repeats = _attempts(sandbox, [puzzle] * RUNS)
    if attempt.fault is None or all(is_same(repeat, attempt) for repeat in repeats):
        return None
    wrong = sum(repeat.status == "wrong" for repeat in repeats)
    return Fault(
        "nondeterminism",
        f"the same input gives different results ({attempt.fault.kind}: {attempt.fault.detail}); "
        f"a new process was wrong in {wrong} of {len(repeats)} runs",
        "it uses chance, or keeps something from one call to the next",
    )


def note_on_names(sandbox: Sandbox, puzzle: Puzzle, namings: tuple[Naming, ...]) -> str | None:
    random = Random(0)
    renamed = [replace(puzzle, names=naming(random, puzzle.dag.n)) for naming in namings * 2]
    attempts = _attempts(sandbox, renamed)
    if not (right := sum(attempt.status == "right" for attempt in attempts)):
        return None
    return (
        f"The names matter: the same DAG in the same order came out right under {right} of "
        f"{len(attempts)} other namings."
    )


def _attempts(sandbox: Sandbox, puzzles: list[Puzzle]) -> list[Attempt]:
    """As many as there is time for, less those that did not finish."""
    attempts, spent = [], 0.0
    for puzzle in puzzles:
        attempts.append(sandbox.attempt(puzzle, SECONDS, SECONDS))
        if (spent := spent + attempts[-1].seconds) > SECONDS:
            break
    return [attempt for attempt in attempts if attempt.status in ("right", "wrong")]


def is_same(one: Attempt, other: Attempt) -> bool:
    """The details of the faults may differ, as an address in a message does."""
    kinds = [attempt.fault and attempt.fault.kind for attempt in (one, other)]
    return one.result == other.result and kinds[0] == kinds[1]
