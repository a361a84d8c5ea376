"""From a DAG to its CPDAG, and back."""

from typing import Any

from pit_ref.checking.answers import Answers
from pit_ref.checking.causes import Clues
from pit_ref.checking.faults import arrows_of, directed_cycle, fault_in_graph
from pit_ref.checking.puzzle import Arcs, Fault, Puzzle
from pit_ref.checking.tasks.task import Task
from pit_ref.graphs.dag import Dag
from pit_ref.sets import contains, members, minus


class CpdagTask(Task):
    """`f(dag)` returns its CPDAG."""

    name = "cpdag"
    parameters = ("dag",)
    sees_dag = True

    def arguments(self, puzzle: Puzzle, answers: Answers) -> tuple[Any, ...]:
        return (puzzle.graph(puzzle.dag.parents),)


class ExtensionTask(Task):
    """`f(cpdag)` returns any DAG of that class. The truth is the CPDAG that it must keep to."""

    name = "extension"
    parameters = ("cpdag",)
    has_one_answer = False

    def arguments(self, puzzle: Puzzle, answers: Answers) -> tuple[Any, ...]:
        return (puzzle.graph(self.truth(puzzle)),)

    def compare(self, clues: Clues, truth: Arcs, result: Arcs) -> Fault | None:
        puzzle, dag = clues.puzzle, clues.puzzle.dag
        if Dag(result).skeleton != dag.skeleton:
            return fault_in_graph(clues, truth, result)
        arrows = arrows_of(result)
        for a, b in Dag(result).edges:
            if not contains(arrows[b], a):
                return Fault("missing arrow", puzzle.spell("{} – {} is left undirected", a, b))
            if not contains(truth[b], a):
                return Fault("wrong arrow", puzzle.spell("the given {1} → {0} is reversed", a, b))
        for a, b in Dag(result).edges:
            for c in members(minus(arrows[b] & ~dag.skeleton[a], a)):
                if not contains(dag.compelled[b], a):
                    detail = "the result has {0} → {1} ← {2}, with {0} and {2} not adjacent"
                    return Fault("new collider", puzzle.spell(detail, a, b, c))
        return directed_cycle(puzzle, arrows)
