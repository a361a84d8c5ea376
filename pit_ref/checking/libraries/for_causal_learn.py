from typing import Any

import networkx as nx
import numpy as np

from pit_ref.checking.libraries.positions import (
    by_position,
    named_graph,
    named_marks,
    numbered_edges,
    unread_table,
)


def pc(nodes: list[Any], independent: Any, **options: Any) -> nx.DiGraph:
    from causallearn.search.ConstraintBased import PC

    register_oracle(nodes, independent)
    found = PC.pc(unread_table(nodes), indep_test="oracle", show_progress=False, **options)
    return from_marks(nodes, found.G.graph)


def fci(nodes: list[Any], independent: Any) -> dict[Any, str]:
    from causallearn.search.ConstraintBased import FCI

    register_oracle(nodes, independent)
    found, _ = FCI.fci(unread_table(nodes), "oracle", show_progress=False)
    return named_marks(nodes, found.graph, {-1: "-", 1: ">", 2: "o"})


def register_oracle(nodes: list[Any], independent: Any) -> None:
    from causallearn.utils.cit import CIT_Base, register_ci_test

    class GivenTest(CIT_Base):
        method = "oracle"
        __call__ = staticmethod(by_position(nodes, independent))

    register_ci_test("oracle", GivenTest)


def pc_with_knowledge(nodes: list[Any], independent: Any, knowledge: Any) -> nx.DiGraph:
    from causallearn.graph.GraphNode import GraphNode
    from causallearn.utils.PCUtils.BackgroundKnowledge import BackgroundKnowledge

    node = {name: GraphNode(f"X{v + 1}") for v, name in enumerate(nodes)}
    known = BackgroundKnowledge()
    for t, tier in enumerate(knowledge.tiers):
        for name in tier:
            known.add_node_to_tier(node[name], t)
    for a, b in knowledge.forbidden:
        known.add_forbidden_by_node(node[a], node[b])
    for a, b in knowledge.required:
        known.add_required_by_node(node[a], node[b])
    return pc(nodes, independent, background_knowledge=known)


def pc_on_data(frame: Any) -> nx.DiGraph:
    from causallearn.search.ConstraintBased import PC

    return from_marks(frame.columns, PC.pc(frame.to_numpy(), show_progress=False).G.graph)


def ges(frame: Any) -> nx.DiGraph:
    from causallearn.search.ScoreBased import GES

    return from_marks(frame.columns, GES.ges(frame.to_numpy())["G"].graph)


def to_cpdag(dag: nx.DiGraph) -> nx.DiGraph:
    from causallearn.utils.DAG2CPDAG import dag2cpdag

    return from_marks(dag, dag2cpdag(general_graph(dag)).graph)


def to_dag(cpdag: nx.DiGraph) -> nx.DiGraph:
    from causallearn.utils.PDAG2DAG import pdag2dag

    return from_marks(cpdag, pdag2dag(general_graph(cpdag)).graph)


def is_dseparated(dag: nx.DiGraph, x: Any, y: Any, given: set[Any]) -> bool:
    graph = general_graph(dag)
    node = dict(zip(dag, graph.get_nodes(), strict=True))
    return graph.is_dseparated_from(node[x], node[y], [node[v] for v in dag if v in given])


def general_graph(graph: nx.DiGraph) -> Any:
    from causallearn.graph.Edge import Edge
    from causallearn.graph.Endpoint import Endpoint
    from causallearn.graph.GeneralGraph import GeneralGraph
    from causallearn.graph.GraphNode import GraphNode

    nodes = [GraphNode(f"X{v + 1}") for v in range(len(graph))]
    theirs = GeneralGraph(nodes)
    for edges, mark in zip(numbered_edges(graph), (Endpoint.ARROW, Endpoint.TAIL), strict=True):
        for a, b in edges:
            theirs.add_edge(Edge(nodes[a], nodes[b], Endpoint.TAIL, mark))
    return theirs


def from_marks(nodes: Any, marks: np.ndarray) -> nx.DiGraph:
    """marks[a, b] is the mark at a: -1 for a tail, 1 for an arrowhead."""
    return named_graph(nodes, np.argwhere((marks == -1) | (marks == 1) & (marks.T == 1)))
