from typing import Any

import networkx as nx

from pit_ref.checking.libraries.positions import named_graph, numbered_edges


def fci(counts: Any) -> dict[Any, str]:
    """It takes no oracle, so each row of the table is weighted by its count."""
    import tempfile

    import pyagrum

    nodes, rows = counts.index.names, counts.index.to_frame()
    with tempfile.TemporaryDirectory() as folder:
        rows.to_csv(f"{folder}/rows.csv", header=[f"X{v}" for v in range(len(nodes))], index=False)
        learner = pyagrum.BNLearner(f"{folder}/rows.csv")
    for row, count in enumerate(counts):
        learner.setRecordWeight(row, count)
    learner.setNumberOfThreads(1)
    pag = learner.useFCI().learnPAG()
    return {
        (nodes[a], nodes[b]): ">" if pag.isArrowhead(a, b) else "-" if pag.isTail(a, b) else "o"
        for edge in pag.edges()
        for a, b in (edge, edge[::-1])
    }


def essential_graph(dag: nx.DiGraph) -> nx.DiGraph:
    import pyagrum

    network = pyagrum.BayesNet()
    for v in range(len(dag)):
        network.add(f"X{v}", 2)
    for a, b in numbered_edges(dag)[0]:
        network.addArc(a, b)
    found = pyagrum.EssentialGraph(network)
    return named_graph(dag, [*found.arcs(), *found.edges(), *((b, a) for a, b in found.edges())])


def propagate_to_dag(cpdag: nx.DiGraph) -> nx.DiGraph:
    import pyagrum

    mixed = filled(pyagrum.MixedGraph(), cpdag)
    return named_graph(cpdag, pyagrum.MeekRules().propagateToDAG(mixed).arcs())


def is_dseparated(dag: nx.DiGraph, x: Any, y: Any, given: set[Any]) -> bool:
    import pyagrum

    number = list(dag).index
    return filled(pyagrum.DAG(), dag).dSeparation(number(x), number(y), list(map(number, given)))


def filled(theirs: Any, graph: nx.DiGraph) -> Any:
    arrows, lines = numbered_edges(graph)
    theirs.addNodes(len(graph))
    for a, b in arrows:
        theirs.addArc(a, b)
    for a, b in lines:
        theirs.addEdge(a, b)
    return theirs
