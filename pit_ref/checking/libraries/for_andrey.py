"""In andrey's matrices, [a, b] is the mark at a: 1 a tail, 2 an arrowhead, 3 a circle."""

from typing import Any

import networkx as nx
import numpy as np

from pit_ref.checking.libraries.positions import by_position, named_graph, named_marks, unread_table


def pc(nodes: list[Any], independent: Any, **options: Any) -> nx.DiGraph:
    import andrey

    found = andrey.pc(oracle_table(nodes, independent), indep_test="oracle", **options)
    return from_marks(nodes, found.structure.to_numpy())


def pc_with_knowledge(nodes: list[Any], independent: Any, knowledge: Any) -> nx.DiGraph:
    import andrey

    tiers, forbidden, required = (
        [[nodes.index(name) for name in group] for group in groups]
        for groups in (knowledge.tiers, knowledge.forbidden, knowledge.required)
    )
    known = andrey.Knowledge(tiers=tiers, forbidden=forbidden, required=required)
    return pc(nodes, independent, knowledge=known)


def fci(nodes: list[Any], independent: Any) -> dict[Any, str]:
    import andrey

    found = andrey.fci(oracle_table(nodes, independent), indep_test="oracle")
    return named_marks(nodes, found.structure.to_numpy(), {1: "-", 2: ">", 3: "o"})


def oracle_table(nodes: list[Any], independent: Any) -> np.ndarray:
    """Registers the test "oracle". andrey may reorder the columns: their first row tells which."""
    from andrey.core.ci import register_indep_test

    table = unread_table(nodes)
    name = dict(zip(table[0], nodes, strict=True))
    register_indep_test("oracle", lambda data: by_position([name[v] for v in data[0]], independent))
    return table


def pc_on_data(frame: Any) -> nx.DiGraph:
    import andrey

    return from_marks(frame.columns, andrey.pc(frame.to_numpy()).structure.to_numpy())


def to_cpdag(dag: nx.DiGraph) -> nx.DiGraph:
    from andrey.core.orient import dag2cpdag

    return from_marks(dag, dag2cpdag(to_marks(dag)))


def to_dag(cpdag: nx.DiGraph) -> nx.DiGraph:
    from andrey.core.orient import pdag2dag

    return from_marks(cpdag, pdag2dag(to_marks(cpdag)))


def to_marks(graph: nx.DiGraph) -> np.ndarray:
    arcs = nx.to_numpy_array(graph, dtype=bool)
    return np.where(arcs, 1, 2 * arcs.T).astype(np.int8)


def from_marks(nodes: Any, marks: np.ndarray) -> nx.DiGraph:
    return named_graph(nodes, np.argwhere(marks == 1))
