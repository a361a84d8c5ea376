"""Whether a set d-separates two nodes."""

from collections.abc import Hashable, Mapping
from random import Random
from typing import Any

import numpy as np

from pit_ref.checking.answers import Answers
from pit_ref.checking.causes import Clues
from pit_ref.checking.faults import wrong_type
from pit_ref.checking.puzzle import Extra, Extras, Fault, Puzzle, Unfit
from pit_ref.checking.tasks.task import Task
from pit_ref.graphs.dag import Dag
from pit_ref.sets import NodeSet, contains, members, node_set


class SeparationTask(Task):
    """`f(dag, x, y, given)` returns a bool."""

    name = "d-separation"
    parameters = ("dag", "x", "y", "given")
    fewest_nodes = 2
    sees_dag = has_extras = True

    def draw_extras(self, random: Random, dag: Dag) -> Extras:
        """Often the parents of one end, give or take a node: then one detail decides the answer."""
        pairs = [random.sample(range(dag.n), 2) for _ in range(4)]
        x, y = next(((x, y) for x, y in pairs if not contains(dag.skeleton[x], y)), pairs[0])
        if random.random() < 0.5:
            given = set(members(dag.parents[random.choice((x, y))])) ^ {random.randrange(dag.n)}
        else:
            given = set(random.sample(range(dag.n), int(dag.n * random.random() ** 2 + 0.7)))
        return Extra("pair", (x, y)), *(Extra("given", (v,)) for v in sorted(given - {x, y}))

    def arguments(self, puzzle: Puzzle, answers: Answers) -> tuple[Any, ...]:
        x, y, given = self.write_extras(puzzle)["query"].values()
        return puzzle.graph(puzzle.dag.parents), x, y, set(given)

    def write_extras(self, puzzle: Puzzle) -> dict[str, Any]:
        x, y, given = _query(puzzle)
        names = puzzle.names
        return {"query": {"x": names[x], "y": names[y], "given": puzzle.named(members(given))}}

    def read_extras(self, written: Mapping[str, Any], index: Mapping[Hashable, int]) -> Extras:
        query = written["query"]
        x, y, *given = nodes = [index[name] for name in (query["x"], query["y"], *query["given"])]
        if len(set(nodes)) < len(nodes):
            raise ValueError("a node is named twice")
        return Extra("pair", (x, y)), *(Extra("given", (v,)) for v in given)

    def truth(self, puzzle: Puzzle) -> bool:
        return puzzle.dag.separated(*_query(puzzle))

    def read(self, puzzle: Puzzle, returned: Any) -> bool | Fault:
        is_bool = isinstance(returned, bool | np.bool_)
        return bool(returned) if is_bool else wrong_type(returned, "a bool")

    def named(self, puzzle: Puzzle, result: bool) -> bool:
        return result

    def compare(self, clues: Clues, truth: bool, result: bool) -> Fault | None:
        if result == truth:
            return None
        x, y, given = _query(clues.puzzle)
        pair = clues.puzzle.spell("{} and {}", x, y) + f" given {clues.puzzle.spell_set(given)}"
        if truth:
            return Fault("false connection", f"it connects {pair}, but every path is blocked")
        return Fault("false separation", f"it separates {pair}, but a path is open")


def _query(puzzle: Puzzle) -> tuple[int, int, NodeSet]:
    for x, y in puzzle.nodes_of("pair"):
        return x, y, node_set(v for (v,) in puzzle.nodes_of("given"))
    raise Unfit
