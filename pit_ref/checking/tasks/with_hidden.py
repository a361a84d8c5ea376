"""Learning when some nodes of the true DAG are hidden."""

from typing import Any

from pit_ref.checking.causes import Clues
from pit_ref.checking.mark_faults import fault_in_marks, read_marks
from pit_ref.checking.puzzle import Fault, Puzzle
from pit_ref.checking.tasks.task import Task
from pit_ref.graphs.comparison import Marks


class PagTask(Task):
    """`f(nodes, independent)` returns the PAG, as {(a, b): the mark at b}."""

    name = "pag"
    most_nodes = 40
    has_hidden_nodes = True

    def write_extras(self, puzzle: Puzzle) -> dict[str, Any]:
        return {"hidden": puzzle.hidden_names}

    def truth(self, puzzle: Puzzle) -> Marks:
        return puzzle.problem.pag.marks()

    def read(self, puzzle: Puzzle, returned: Any) -> Marks | Fault:
        return read_marks(puzzle, returned)

    def named(self, puzzle: Puzzle, result: Marks) -> Marks:
        return {(puzzle.names[a], puzzle.names[b]): result[a, b] for a, b in sorted(result)}

    def compare(self, clues: Clues, truth: Marks, result: Marks) -> Fault | None:
        return fault_in_marks(clues, truth, result)
