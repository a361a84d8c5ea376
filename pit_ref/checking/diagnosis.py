"""From a failure to its report: shrunk, repeated, explained, and in the user's own names."""

from dataclasses import replace
from typing import Any

from pit_ref.checking.answers import Answers
from pit_ref.checking.budget import Failure, Schedule
from pit_ref.checking.names import Naming
from pit_ref.checking.reduction import Reduction
from pit_ref.checking.report import Lie, Report
from pit_ref.checking.reproduction import is_same, note_on_names, unsteadiness
from pit_ref.checking.snippets import snippet

LEAST_SHRINKING_SECONDS = 30


def diagnosed(
    blank: Report,
    schedule: Schedule,
    failure: Failure,
    namings: tuple[Naming, ...],
    library: str | None,
) -> Report:
    """The blank report, with this failure in it."""
    sandbox, task = schedule.sandbox, schedule.task
    reduction = Reduction(schedule, failure, namings)
    reduction.run(max(schedule.seconds, LEAST_SHRINKING_SECONDS))
    puzzle, attempt = reduction.puzzle, reduction.attempt
    notes = [] if reduction.finished else ["Shrinking ran out of time: a smaller DAG may fail too."]

    fault: Any = attempt.fault
    if attempt.status == "wrong" and (unsteady := unsteadiness(sandbox, puzzle, attempt)):
        fault = unsteady
    elif attempt.status == "wrong" and not puzzle.other_order:
        if note := note_on_names(sandbox, puzzle, namings):
            notes.append(note)
        explained = sandbox.attempt(puzzle, schedule.patience, schedule.patience, explain=True)
        fault = explained.fault if is_same(explained, attempt) else fault
    if blank.hash_seed is None and notes and not all(isinstance(v, int) for v in puzzle.names):
        notes.append(
            "Text hashes differently in each process. If the failure does not recur, set "
            "PYTHONHASHSEED and check again."
        )

    counterexample = puzzle.graph(puzzle.dag.parents)
    counterexample.add_nodes_from(puzzle.hidden_names, hidden=True)
    counterexample.graph.update(task.write_extras(puzzle))
    arguments = task.arguments(puzzle, Answers(puzzle, 0))
    is_plain = not puzzle.other_order and fault.kind != "too many tests"
    return replace(
        blank,
        verdict="refuted",
        printed=attempt.printed,
        fault=fault,
        counterexample=counterexample,
        expected=None if puzzle.other_order else task.named(puzzle, task.truth(puzzle)),
        learned=None if attempt.result is None else task.named(puzzle, attempt.result),
        table=dict(zip(task.parameters, arguments, strict=True)).get("frame"),
        snippet=snippet(library, task, puzzle, attempt.result, fault)
        if library and is_plain
        else None,
        other_order=puzzle.named(puzzle.other_order) or None,
        lies=[Lie(x, y, tuple(z)) for x, y, *z in map(puzzle.named, puzzle.nodes_of("lie"))],
        notes=notes,
    )
