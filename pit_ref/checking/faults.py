"""The first thing wrong with a returned graph: its form, then its skeleton, then its arrows."""

import reprlib
from typing import Any

import networkx as nx

from pit_ref.checking import causes
from pit_ref.checking.causes import Clues
from pit_ref.checking.puzzle import Arcs, Fault, Puzzle
from pit_ref.graphs.comparison import Flaw, flaws
from pit_ref.graphs.dag import Dag, Edge
from pit_ref.sets import Graph, contains


def read_graph(puzzle: Puzzle, graph: Any) -> Arcs | Fault:
    if not isinstance(graph, nx.DiGraph):
        return wrong_type(graph, "a networkx.DiGraph")
    index = {name: v for v, name in enumerate(puzzle.names)}
    if strangers := [name for name in graph if name not in index]:
        detail = f"the result has the node {min(strangers, key=repr)!r}, which was not given"
        by_position = list(graph) == list(range(len(index)))
        return Fault("unknown node", detail, "positions stand for names" if by_position else None)
    if lost := [name for name in index if name not in graph]:
        lone = [name for name, v in index.items() if not puzzle.dag.skeleton[v]]
        cause = "the result has only the nodes that have edges" if lost == lone else None
        return Fault("lost node", f"the result lacks the node {lost[0]!r}", cause)
    return Dag.from_edges(len(index), ((index[a], index[b]) for a, b in graph.edges())).parents


def wrong_type(value: Any, wanted: str) -> Fault:
    return Fault(
        "wrong type", f"returned {type(value).__name__} {reprlib.repr(value)}, not {wanted}"
    )


def with_arrows(dag: Dag, arrows: Graph) -> Arcs:
    """The DAG's skeleton, in which only these arrows are directed."""
    heads = Dag(tuple(arrows)).children
    return tuple(dag.skeleton[v] & ~heads[v] for v in range(dag.n))


def arrows_of(arcs: Arcs) -> Arcs:
    return tuple(tails & ~heads for tails, heads in zip(arcs, Dag(arcs).children, strict=True))


def fault_in_graph(clues: Clues, expected: Arcs, result: Arcs) -> Fault | None:
    if result == expected:
        return None
    puzzle = clues.puzzle
    found = flaws(Dag(expected).to_networkx(), Dag(result).to_networkx())

    def edges(flaw: Flaw, directed: tuple[bool, ...] = (False, True)) -> list[Any]:
        return [link[:2] for link in found if found[link] is flaw and link.directed in directed]

    for x, y in edges(Flaw.FALSE):
        if x == y:
            return Fault("cycle", puzzle.spell("the result has the loop {0} → {0}", x))
        detail = puzzle.spell("the result joins {} and {}, which are not adjacent", x, y)
        return Fault("false edge", detail, causes.of_false_edge(clues, x, y))
    for x, y in edges(Flaw.LOST):
        detail = puzzle.spell("the edge {} – {} is missing", x, y)
        return Fault("lost edge", detail, causes.of_lost_edge(clues, x, y))
    if wrong := edges(Flaw.MISDIRECTED, (True,)):
        return _wrong_arrow(clues, expected, arrows_of(result), wrong)
    missing = [(a, b) if contains(expected[b], a) else (b, a) for a, b in edges(Flaw.MISDIRECTED)]
    edge, cause = causes.of_missing_arrows(clues, arrows_of(result), missing)
    detail = puzzle.spell("{0} – {1} is left undirected, and should be {0} → {1}", *edge)
    return Fault("missing arrow", detail, cause)


def _wrong_arrow(clues: Clues, expected: Arcs, arrows: Arcs, wrong: list[Edge]) -> Fault:
    (a, b), cause = causes.of_wrong_arrows(clues, arrows, wrong)
    right = "undirected" if contains(expected[b], a) else "{1} → {0}"
    detail = clues.puzzle.spell("{0} → {1} should be " + right, a, b)
    if cycle := directed_cycle(clues.puzzle, arrows):
        return Fault("cycle", f"{cycle.detail}; {detail}", cause)
    return Fault("wrong arrow", detail, cause)


def directed_cycle(puzzle: Puzzle, arrows: Arcs) -> Fault | None:
    drawn = Dag(arrows).to_networkx()
    if nx.is_directed_acyclic_graph(drawn):
        return None
    cycle = [puzzle.spell("{}", tail) for tail, _ in nx.find_cycle(drawn)]
    return Fault("cycle", f"the result has {' → '.join([*cycle, cycle[0]])}")
