"""How far a learned graph is from the truth."""

from collections import Counter
from typing import NamedTuple

import networkx as nx

from pit_ref.graphs.comparison import Flaw, cpdag_of, flaws, links
from pit_ref.learning.result import Result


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
    learned = result if isinstance(result, nx.DiGraph) else result.to_networkx()
    expected = cpdag_of(true_dag)
    wrong, ours, theirs = flaws(expected, learned), list(links(learned)), list(links(expected))
    counts = Counter(wrong.values())
    missing, extra = counts[Flaw.LOST], counts[Flaw.FALSE]
    right_arrows = sum(link.directed and link not in wrong for link in ours)
    return Comparison(
        missing,
        extra,
        missing + extra,
        100 * (missing + extra) / max(len(theirs), 1),
        len(wrong),
        _share(len(ours) - extra, len(ours)),
        _share(len(theirs) - missing, len(theirs)),
        _share(right_arrows, sum(link.directed for link in ours)),
        _share(right_arrows, sum(link.directed for link in theirs)),
    )


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 1.0
