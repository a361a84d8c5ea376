"""How far a learned graph is from the truth."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import networkx as nx

from pit_ref.graphs.bits import contains
from pit_ref.graphs.dag import Dag
from pit_ref.learners.result import Result

# Each adjacent pair, with the head of its arrow, or nothing if it is undirected
Marks = dict[frozenset[Any], tuple[Any, ...]]


class Comparison(NamedTuple):
    missing: int  # True adjacencies that were not learned
    extra: int  # Learned adjacencies that are false
    shd: int  # The paper's structural Hamming distance: missing + extra, whatever the arrows
    shd_percent: float  # The same, as a percentage of the true edges
    cpdag_shd: int  # Pairs whose edge or direction differs from the true CPDAG's
    precision: float  # Of adjacencies. Like the other shares, 1 if there is nothing to count
    recall: float
    arrow_precision: float  # Of directed edges, against the true CPDAG's
    arrow_recall: float


def compare(result: Result | nx.DiGraph, true_dag: nx.DiGraph) -> Comparison:
    """Compare a result, or a graph with an undirected edge as both arcs, with the true CPDAG.

    >>> compare(nx.DiGraph([("A", "B")]), nx.DiGraph([("A", "B"), ("B", "C")])).cpdag_shd
    2
    """
    learned = _marks(result if isinstance(result, nx.DiGraph) else result.to_networkx())
    truth = _marks(cpdag_of(true_dag))
    missing, extra = len(truth.keys() - learned), len(learned.keys() - truth)
    return Comparison(
        missing,
        extra,
        missing + extra,
        100 * (missing + extra) / max(len(truth), 1),
        sum(learned.get(pair) != truth.get(pair) for pair in learned.keys() | truth),
        _share(learned, truth),
        _share(truth, learned),
        _share(_arrows(learned), _arrows(truth)),
        _share(_arrows(truth), _arrows(learned)),
    )


def cpdag_of(dag: nx.DiGraph) -> nx.DiGraph:
    """The DAG's equivalence class, with an undirected edge as both arcs."""
    names, numbered = list(dag), Dag.from_networkx(dag)
    reversible = [(a, b) for a, b in numbered.edges if not contains(numbered.compelled[b], a)]
    cpdag = nx.DiGraph(dag)
    cpdag.add_edges_from((names[b], names[a]) for a, b in reversible)
    return cpdag


def _marks(graph: nx.DiGraph) -> Marks:
    return {frozenset((a, b)): () if graph.has_edge(b, a) else (b,) for a, b in graph.edges}


def _arrows(marks: Marks) -> list[Any]:
    return [(pair, head) for pair, head in marks.items() if head]


def _share(some: Iterable[Any], among: Iterable[Any]) -> float:
    counted = set(some)
    return len(counted.intersection(among)) / len(counted) if counted else 1.0
