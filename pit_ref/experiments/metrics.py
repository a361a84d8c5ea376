"""How far a learned graph is from the truth."""

from collections import Counter
from collections.abc import Collection, Hashable
from typing import Any, NamedTuple

import networkx as nx

from pit_ref.graphs.comparison import Flaw, Link, cpdag_of, flaws, links, marks_of, pag_of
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


class MarkComparison(NamedTuple):
    """The fields that it shares with `Comparison` are about the true PAG's adjacencies."""

    missing: int
    extra: int
    shd: int
    shd_percent: float
    precision: float
    recall: float
    pag_shd: int  # Pairs whose edge, or either of its marks, differs from the true PAG's
    wrong_marks: int  # Ends of edges that differ. A missing or an extra edge has two.
    arrowhead_precision: float
    arrowhead_recall: float
    tail_precision: float
    tail_recall: float


def compare(result: Result | nx.DiGraph, true_dag: nx.DiGraph) -> Comparison:
    """Compare a result, or a graph with an undirected edge as both arcs, with the true CPDAG.

    >>> compare(nx.DiGraph([("A", "B")]), nx.DiGraph([("A", "B"), ("B", "C")])).cpdag_shd
    2
    """
    learned = result if isinstance(result, nx.DiGraph) else result.to_networkx()
    expected = cpdag_of(true_dag)
    wrong = flaws(expected, learned)
    ours, theirs = ({link for link in links(each) if link.directed} for each in (learned, expected))
    return Comparison(
        **_adjacencies(expected, wrong),
        cpdag_shd=len(wrong),
        arrow_precision=_share(len(ours & theirs), len(ours)),
        arrow_recall=_share(len(ours & theirs), len(theirs)),
    )


def compare_marks(
    result: Result | nx.DiGraph, true_dag: nx.DiGraph, hidden: Collection[Hashable] = ()
) -> MarkComparison:
    """Compare a result, or a graph with marks, with the true PAG.

    >>> compare_marks(nx.DiGraph(["AB"]), nx.DiGraph(["UA", "UB"]), hidden=["U"]).wrong_marks
    2
    """
    learned = result if isinstance(result, nx.DiGraph) else result.to_networkx()
    expected = pag_of(true_dag, hidden)
    wrong, ours, theirs = flaws(expected, learned), marks_of(learned), marks_of(expected)
    right = Counter(mark for _, mark in ours.items() & theirs.items())
    drawn, true = Counter(ours.values()), Counter(theirs.values())
    return MarkComparison(
        **_adjacencies(expected, wrong),
        pag_shd=len(wrong),
        wrong_marks=len(ours.keys() | theirs.keys()) - right.total(),
        arrowhead_precision=_share(right[">"], drawn[">"]),
        arrowhead_recall=_share(right[">"], true[">"]),
        tail_precision=_share(right["-"], drawn["-"]),
        tail_recall=_share(right["-"], true["-"]),
    )


def _adjacencies(expected: nx.DiGraph, wrong: dict[Link, Flaw]) -> dict[str, Any]:
    counts, true = Counter(wrong.values()), len(list(links(expected)))
    missing, extra = counts[Flaw.LOST], counts[Flaw.FALSE]
    return {
        "missing": missing,
        "extra": extra,
        "shd": missing + extra,
        "shd_percent": 100 * (missing + extra) / max(true, 1),
        "precision": _share(true - missing, true - missing + extra),
        "recall": _share(true - missing, true),
    }


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 1.0
