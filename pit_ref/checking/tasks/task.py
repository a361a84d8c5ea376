"""The task `pc`, of which every other task overrides a few parts."""

from collections.abc import Hashable, Mapping
from random import Random
from typing import Any

from pit_ref.checking.answers import Answers
from pit_ref.checking.causes import Clues
from pit_ref.checking.faults import fault_in_graph, read_graph, with_arrows
from pit_ref.checking.problem import Extras, Fault, Problem
from pit_ref.graphs.dag import Dag


class Task:
    """`f(nodes, independent)` returns the CPDAG."""

    name = "pc"
    parameters: tuple[str, ...] = ("nodes", "independent")
    fewest_nodes = 1
    most_nodes = 300
    sees_dag = False  # If not, one DAG stands for its whole equivalence class.
    has_extras = False
    has_one_answer = True
    why_skipped = "no fair problem could be made"  # When it raises `Unfit`

    @property
    def asks_questions(self) -> bool:
        return "independent" in self.parameters

    # The problems

    def draw_extras(self, random: Random, dag: Dag) -> Extras:
        """Whatever else makes a problem of this DAG."""
        return ()

    def arguments(self, problem: Problem, answers: Answers) -> tuple[Any, ...]:
        """A value for each of the parameters. It may raise `Unfit`."""
        return list(problem.names), answers.independent

    def write_extras(self, problem: Problem) -> dict[str, Any]:
        """As they stand in a witness, beside "nodes" and "edges"."""
        return {}

    def read_extras(self, written: Mapping[str, Any], index: Mapping[Hashable, int]) -> Extras:
        return ()

    # The truth

    def truth(self, problem: Problem) -> Any:
        """In the form of `read`. It may raise `Unfit`."""
        return with_arrows(problem.dag, problem.dag.compelled)

    # The comparison

    def read(self, problem: Problem, returned: Any) -> Any:
        """The result by node positions, or a `Fault` if it has the wrong form."""
        return read_graph(problem, returned)

    def named(self, problem: Problem, result: Any) -> Any:
        """The reverse of `read`."""
        return problem.graph(result)

    def compare(self, clues: Clues, truth: Any, result: Any) -> Fault | None:
        return fault_in_graph(clues, truth, result)
