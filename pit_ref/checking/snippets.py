"""A program that shows a library's fault without this package, and fails until it is mended."""

import ast
import inspect
import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from textwrap import dedent, indent
from typing import Any

import networkx as nx

from pit_ref.checking.answers import Answers
from pit_ref.checking.peers import BNLEARN, BNLEARN_SCRIPT, PEERS
from pit_ref.checking.puzzle import Fault, Puzzle, Routine
from pit_ref.checking.tasks import Task
from pit_ref.checking.tasks.with_counts import exact_counts, strong_seed
from pit_ref.checking.tasks.with_data import exact_frame, strong_model


def snippet(library: str, task: Task, puzzle: Puzzle, result: Any, fault: Fault) -> str:
    """Where the task has many right answers, it asserts only that this wrong one is gone."""
    values = task.arguments(puzzle, Answers(puzzle, 0))
    arguments = dict(zip(task.parameters, values, strict=True))
    same = task.has_one_answer or result is None
    other = task.named(puzzle, task.truth(puzzle) if same else result)
    other = list(other.edges) if isinstance(other, nx.DiGraph) else other
    comment = f"# {' '.join(f'{fault.kind.capitalize()}: {fault.detail}'.split())}"
    if library == BNLEARN:
        lines = list(_in_r(task, puzzle, arguments))
        check = _r_check(other, same)
    else:
        lines = list(_in_python(PEERS[library].routines[task.name], puzzle, arguments))
        check = _python_check(other, same)
    is_checked = task.has_one_answer or result is not None
    return "\n".join([*lines, comment, *[check] * is_checked]) + "\n"


def _in_python(routine: Routine, puzzle: Puzzle, arguments: dict[str, Any]) -> Iterator[str]:
    function, options = (
        (routine.func, routine.keywords) if isinstance(routine, partial) else (routine, {})
    )
    definitions = _definitions(function)
    for name, maker in (("frame", exact_frame), ("counts", exact_counts)):
        definitions |= _definitions(maker) if name in arguments else {}
    yield "import networkx as nx"
    if any("np." in source for source in definitions.values()):
        yield "import numpy as np"
    if "knowledge" in arguments:
        yield "from types import SimpleNamespace"
    yield from (f"\n{source}" for source in definitions.values())
    yield f"\nnodes = {puzzle.observed_names!r}"
    for name, value in arguments.items():
        match name:
            case "dag" | "cpdag" | "independent" | "counts":
                graph = value if name in ("dag", "cpdag") else puzzle.graph(puzzle.dag.parents)
                variable = "cpdag" if name == "cpdag" else "dag"
                yield f"{variable} = nx.empty_graph(nodes, nx.DiGraph)"
                if puzzle.n_hidden:
                    yield f"dag.add_nodes_from({puzzle.hidden_names!r})  # Hidden from the learner"
                yield f"{variable}.add_edges_from({list(graph.edges)!r})"
                if name == "independent":
                    yield "independent = lambda x, y, z: nx.is_d_separator(dag, x, y, set(z))"
                if name == "counts":
                    yield f"counts = exact_counts(dag, nodes, {strong_seed(puzzle.dag, puzzle.n)})"
            case "knowledge":
                parts = (f"{k}={getattr(value, k)!r}" for k in ("tiers", "forbidden", "required"))
                yield f"knowledge = SimpleNamespace({', '.join(parts)})"
            case "frame":
                weights, rows = strong_model(puzzle.dag)
                yield f"frame = exact_frame(nodes, weights={weights.tolist()}, rows={rows})"
            case "x" | "y" | "given":
                yield f"{name} = {value!r}"
    call = [*arguments, *(f"{name}={value!r}" for name, value in options.items())]
    yield f"result = {function.__name__}({', '.join(call)})"


def _definitions(function: Any) -> dict[str, str]:
    """Its source without annotations, and that of each function of ours that it calls."""
    function = inspect.unwrap(function)
    tree: Any = ast.parse(inspect.getsource(function))
    found = {function.__name__: ""}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.returns, node.decorator_list = None, []
        elif isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            called = function.__globals__.get(node.func.id)
            if called and node.func.id not in found:
                found |= _definitions(called)
    return found | {function.__name__: ast.unparse(tree).replace("\n\n", "\n")}


def _python_check(other: Any, same: bool) -> str:
    if isinstance(other, bool):
        return f"assert result == {other}, result"
    if isinstance(other, dict):
        return f"assert result == {other!r}, result  # (a, b): the mark at b"
    arcs = f"{{{repr(other)[1:-1]}}}" if other else "set()"
    return f"assert set(result.edges) {'==' if same else '!='} {arcs}, result.edges"


def _in_r(task: Task, puzzle: Puzzle, arguments: dict[str, Any]) -> Iterator[str]:
    yield "library(bnlearn)"
    yield f"nodes <- {_vector(puzzle.names)}"
    for name, value in arguments.items():
        match name:
            case "dag" | "cpdag":
                yield f"arcs <- {_pairs(value.edges)}"
            case "independent":
                yield "dag <- empty.graph(nodes)"
                yield f"arcs(dag) <- {_pairs(puzzle.graph(puzzle.dag.parents).edges)}"
                yield "independent <- function(x, y, z)"
                yield "  if (length(z)) dsep(dag, x, y, z) else dsep(dag, x, y)"
            case "knowledge":
                yield f"tiers <- list({', '.join(map(_vector, value.tiers))})"
                yield f"forbidden <- {_pairs(value.forbidden)}"
                yield f"required <- {_pairs(value.required)}"
            case "frame":
                (weights, rows), n = strong_model(puzzle.dag), puzzle.dag.n
                yield f"weights <- matrix(c({', '.join(map(str, weights.T.ravel()))}), {n})"
                yield f"noise <- qr.Q(qr(scale(matrix(rnorm({rows * n}), {rows}))))"
                yield f"frame <- setNames(data.frame(noise %*% solve(diag({n}) - weights)), nodes)"
            case "x" | "y" | "given":
                yield f"{name} <- {_vector(value if name == 'given' else [value])}"
    script = BNLEARN_SCRIPT.read_text(encoding="utf-8")
    (block,) = re.findall(rf'"{task.name}" = quote\({{\n(.*?)\n  }}\)', script, re.DOTALL)
    yield f"result <- {{\n{indent(dedent(block), '  ')}\n}}"


def _r_check(other: Any, same: bool) -> str:
    if isinstance(other, bool):
        return f"stopifnot(result == {str(other).upper()})"
    arcs = _vector(f"{a} {b}" for a, b in other)
    learned = "paste(result$arcs[, 1], result$arcs[, 2])"
    return f"stopifnot({'' if same else '!'}setequal({learned}, {arcs}))"


def _vector(names: Any) -> str:
    listed = ", ".join(json.dumps(str(name)) for name in names)
    return f"c({listed})" if listed else "character()"


def _pairs(arcs: Any) -> str:
    return f"matrix({_vector(chain(*arcs))}, ncol = 2, byrow = TRUE)"
