"""pybnesian's names are text. Here each is the node's position."""

from typing import Any

import networkx as nx

from pit_ref.checking.libraries.positions import by_position, named_graph, numbered_edges


def pc(nodes: list[Any], independent: Any, **options: Any) -> nx.DiGraph:
    import pybnesian

    names, p_value = [str(v) for v in range(len(nodes))], by_position(nodes, independent)

    class OracleTest(pybnesian.IndependenceTest):
        def variable_names(self) -> list[str]:
            return names

        def num_variables(self) -> int:
            return len(names)

        def has_variables(self, variables: Any) -> bool:
            return True

        def name(self, index: int) -> str:
            return names[index]

        def pvalue(self, x: str, y: str, z: Any = None) -> float:
            return p_value(int(x), int(y), map(int, [z] if isinstance(z, str) else z or []))

    return from_pdag(nodes, pybnesian.PC().estimate(OracleTest(), **options))


def pc_with_knowledge(nodes: list[Any], independent: Any, knowledge: Any) -> nx.DiGraph:
    tier = {name: t for t, names in enumerate(knowledge.tiers) for name in names}
    forbidden = [*knowledge.forbidden, *((a, b) for a in tier for b in tier if tier[a] > tier[b])]
    blacklist, whitelist = (
        [(str(nodes.index(a)), str(nodes.index(b))) for a, b in arrows]
        for arrows in (forbidden, knowledge.required)
    )
    return pc(nodes, independent, arc_blacklist=blacklist, arc_whitelist=whitelist)


def pc_on_data(frame: Any) -> nx.DiGraph:
    import pybnesian

    test = pybnesian.LinearCorrelation(frame.set_axis(map(str, range(frame.shape[1])), axis=1))
    return from_pdag(frame.columns, pybnesian.PC().estimate(test))


def to_pdag(dag: nx.DiGraph) -> nx.DiGraph:
    import pybnesian

    arrows = [(str(a), str(b)) for a, b in numbered_edges(dag)[0]]
    return from_pdag(dag, pybnesian.Dag([str(v) for v in range(len(dag))], arrows).to_pdag())


def to_dag(cpdag: nx.DiGraph) -> nx.DiGraph:
    import pybnesian

    arrows, lines = ([(str(a), str(b)) for a, b in edges] for edges in numbered_edges(cpdag))
    pdag = pybnesian.PartiallyDirectedGraph([str(v) for v in range(len(cpdag))], arrows, lines)
    return named_graph(cpdag, pdag.to_dag().arcs())


def from_pdag(nodes: Any, pdag: Any) -> nx.DiGraph:
    return named_graph(nodes, [*pdag.arcs(), *pdag.edges(), *((b, a) for a, b in pdag.edges())])
