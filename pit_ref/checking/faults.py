"""How a learner's graph differs from the CPDAG. Faults of the skeleton come before arrows."""

import reprlib
from typing import Any

import networkx as nx

from pit_ref.checking import causes
from pit_ref.checking.answers import Answers
from pit_ref.checking.case import Case, Fault
from pit_ref.graphs.dag import Dag, Edge
from pit_ref.sets import NodeSet, contains, members

# Each node's set of tails. An undirected edge stands as both arcs.
Arcs = tuple[NodeSet, ...]


def fault_of_form(case: Case, graph: Any) -> Fault | None:
    """Whatever keeps the returned value from being read as a graph on the case's nodes."""
    if not isinstance(graph, nx.DiGraph):
        detail = f"returned {type(graph).__name__} {reprlib.repr(graph)}, not a networkx.DiGraph"
        return Fault("wrong type", detail)
    if strangers := graph.nodes - set(case.names):
        detail = f"the result has the node {min(strangers, key=repr)!r}, which was not given"
        return Fault("unknown node", detail, "positions or converted names stand for the names")
    for v, name in enumerate(case.names):
        if name not in graph:
            cause = None if case.dag.skeleton[v] else "the graph is built from its edges alone"
            return Fault("lost node", f"the result lacks the node {name!r}", cause)
    return None


def arcs_of(case: Case, graph: nx.DiGraph) -> Arcs:
    index = {name: v for v, name in enumerate(case.names)}
    return Dag.from_edges(case.dag.n, ((index[a], index[b]) for a, b in graph.edges())).parents


def skeleton_of(arcs: Arcs) -> Arcs:
    return Dag(arcs).skeleton


def expected_arcs(dag: Dag) -> Arcs:
    """The CPDAG: every arc but those that run against a compelled arrow."""
    heads = Dag(dag.compelled).children
    return tuple(dag.skeleton[v] & ~heads[v] for v in range(dag.n))


def fault_in_graph(arcs: Arcs, answers: Answers) -> Fault | None:
    case, dag = answers.case, answers.case.dag
    if arcs == expected_arcs(dag):
        return None
    for v in range(dag.n):
        if contains(arcs[v], v):
            return Fault("cycle", case.spell("the result has the loop {0} → {0}", v))
    return _fault_in_skeleton(skeleton_of(arcs), answers) or _fault_in_arrows(arcs, answers)


def _fault_in_skeleton(skeleton: Arcs, answers: Answers) -> Fault | None:
    case, truth = answers.case, answers.case.dag.skeleton
    for y, x in _surplus(skeleton, truth):
        detail = case.spell("the result joins {} and {}, which are not adjacent", x, y)
        return Fault("false edge", detail, causes.of_false_edge(answers, x, y))
    for y, x in _surplus(truth, skeleton):
        detail = case.spell("the edge {} – {} is missing", x, y)
        return Fault("lost edge", detail, causes.of_lost_edge(answers, x, y))
    return None


def _fault_in_arrows(arcs: Arcs, answers: Answers) -> Fault:
    case, truth = answers.case, answers.case.dag.compelled
    arrows = tuple(tails & ~heads for tails, heads in zip(arcs, Dag(arcs).children, strict=True))
    if not (wrong := _surplus(arrows, truth)):
        edge, cause = causes.of_missing_arrows(case, arrows, _surplus(truth, arrows))
        detail = case.spell("{0} – {1} is left undirected, and should be {0} → {1}", *edge)
        return Fault("missing arrow", detail, cause)

    (a, b), likely = causes.of_wrong_arrows(case, arrows, wrong)
    right = "{1} → {0}" if contains(truth[a], b) else "undirected"
    detail = case.spell("{0} → {1} should be " + right, a, b)
    drawn = Dag(arrows).to_networkx()
    if nx.is_directed_acyclic_graph(drawn):
        return Fault("wrong arrow", detail, likely)
    cycle = [str(case.names[tail]) for tail, _ in nx.find_cycle(drawn)]
    return Fault("cycle", f"the result has {' → '.join([*cycle, cycle[0]])}; {detail}", likely)


def _surplus(arcs: Arcs, others: Arcs) -> list[Edge]:
    return [(a, b) for b in range(len(arcs)) for a in members(arcs[b] & ~others[b])]
