"""The task `pc`, of which every other task overrides a few parts."""

from collections.abc import Hashable, Mapping
from random import Random
from typing import Any

from pit_ref.checking.answers import Answers
from pit_ref.checking.causes import Clues
from pit_ref.checking.faults import fault_in_graph, read_graph, with_arrows
from pit_ref.checking.puzzle import Extras, Fault, Puzzle
from pit_ref.graphs.dag import Dag


class Task:
    """`f(nodes, independent)` returns the CPDAG."""

    name = "pc"
    parameters: tuple[str, ...] = ("nodes", "independent")
    fewest_nodes = 1
    most_nodes = 300  # Like the fewest, it counts observed nodes only.
    sees_dag = False  # If not, one DAG stands for its whole equivalence class.
    has_extras = False
    has_hidden_nodes = False
    has_one_answer = True
    why_skipped = "the task cannot use them"  # When it raises `Unfit`

    @property
    def asks_questions(self) -> bool:
        return "independent" in self.parameters

    # The puzzles

    def draw_extras(self, random: Random, dag: Dag) -> Extras:
        """Whatever else makes a puzzle of this DAG."""
        return ()

    def arguments(self, puzzle: Puzzle, answers: Answers) -> tuple[Any, ...]:
        """A value for each of the parameters. It may raise `Unfit`."""
        return puzzle.observed_names, answers.independent

    def write_extras(self, puzzle: Puzzle) -> dict[str, Any]:
        """As they stand in a witness, beside "nodes" and "edges"."""
        return {}

    def read_extras(self, written: Mapping[str, Any], index: Mapping[Hashable, int]) -> Extras:
        return ()

    # The truth

    def truth(self, puzzle: Puzzle) -> Any:
        """In the form of `read`. It may raise `Unfit`."""
        return with_arrows(puzzle.dag, puzzle.dag.compelled)

    # The comparison

    def read(self, puzzle: Puzzle, returned: Any) -> Any:
        """The result by node positions, or a `Fault` if it has the wrong form."""
        return read_graph(puzzle, returned)

    def named(self, puzzle: Puzzle, result: Any) -> Any:
        """The reverse of `read`."""
        return puzzle.graph(result)

    def compare(self, clues: Clues, truth: Any, result: Any) -> Fault | None:
        return fault_in_graph(clues, truth, result)
