from typing import Any

import networkx as nx
import numpy as np


def pc(nodes: list[Any], independent: Any, **options: Any) -> nx.DiGraph:
    import pandas as pd
    from pgmpy.causal_discovery import PC

    def test(x: Any, y: Any, given: Any, **_: Any) -> bool:
        return independent(x, y, frozenset(given))

    search = PC(ci_test=test, max_cond_vars=len(nodes), n_jobs=1, show_progress=False, **options)
    unread = pd.DataFrame(np.zeros((2, len(nodes))), columns=pd.Index(nodes, dtype=object))
    return search.fit(unread).causal_graph_


def pc_with_knowledge(nodes: list[Any], independent: Any, knowledge: Any, **options: Any) -> Any:
    from pgmpy.causal_discovery import ExpertKnowledge

    tiers, forbidden = knowledge.tiers, list(knowledge.forbidden)
    if len(tiers) < 2 or sum(map(len, tiers)) < len(nodes):  # pgmpy's tiers must cover every node.
        tier = {name: t for t, names in enumerate(tiers) for name in names}
        forbidden += [(a, b) for a in tier for b in tier if tier[a] > tier[b]]
        tiers = None
    known = ExpertKnowledge(forbidden, knowledge.required, temporal_order=tiers)
    return pc(nodes, independent, expert_knowledge=known, **options)


def pc_on_data(frame: Any, **options: Any) -> nx.DiGraph:
    from pgmpy.causal_discovery import PC

    depth = frame.shape[1]
    search = PC(ci_test="pearsonr", max_cond_vars=depth, n_jobs=1, show_progress=False, **options)
    return on_plain_names(search, frame)


def ges(frame: Any) -> nx.DiGraph:
    from pgmpy.causal_discovery import GES

    return on_plain_names(GES(scoring_method="bic-g"), frame)


def on_plain_names(search: Any, frame: Any) -> nx.DiGraph:
    name = {f"X{v}": column for v, column in enumerate(frame)}
    found = search.fit(frame.set_axis(list(name), axis=1)).causal_graph_
    return nx.relabel_nodes(nx.DiGraph(found), name)


def to_pdag(dag: nx.DiGraph) -> nx.DiGraph:
    return as_dag(dag).to_pdag()


def to_dag(cpdag: nx.DiGraph) -> nx.DiGraph:
    from pgmpy.base import PDAG

    arrows = [(a, b) for a, b in cpdag.edges if not cpdag.has_edge(b, a)]
    lines = [(a, b) for a, b in cpdag.to_undirected(reciprocal=True).edges]
    pdag = PDAG(directed_ebunch=arrows, undirected_ebunch=lines)
    pdag.add_nodes_from(cpdag)
    return pdag.to_dag()


def is_dseparated(dag: nx.DiGraph, x: Any, y: Any, given: set[Any]) -> bool:
    return not as_dag(dag).is_dconnected(x, y, observed=list(given))


def as_dag(dag: nx.DiGraph) -> Any:
    from pgmpy.base import DAG

    theirs = DAG()
    theirs.add_nodes_from(list(dag))
    theirs.add_edges_from(list(dag.edges))
    return theirs
