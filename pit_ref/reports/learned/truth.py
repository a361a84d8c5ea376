"""The true DAG that a learned graph is compared with."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import networkx as nx

from pit_ref.errors import InputError
from pit_ref.experiments.metrics import Comparison, MarkComparison, compare, compare_marks
from pit_ref.graphs.comparison import Flaw, Link, cpdag_of, flaws, pag_of
from pit_ref.graphs.reading.matching import Matcher
from pit_ref.learning.result import Result
from pit_ref.wording import some


class Truth(NamedTuple):
    dag: nx.DiGraph  # On the table's columns, and any nodes with the attribute `hidden`
    expected: nx.DiGraph  # Its CPDAG, or its PAG
    notes: list[str]

    def against(self, result: Result) -> tuple[Comparison | MarkComparison, dict[Flaw, list[Link]]]:
        found = flaws(self.expected, result.to_networkx())
        by_kind = {kind: [link for link in found if found[link] is kind] for kind in Flaw}
        if result.is_pag:
            hidden = [name for name in self.dag if name not in self.expected]
            return compare_marks(result, self.dag, hidden), by_kind
        return compare(result, self.dag), by_kind


def on_columns(dag: nx.DiGraph, columns: Sequence[Hashable], allows_hidden: bool = False) -> Truth:
    """A DAG from a file, on the table's columns. Its other nodes are hidden, or else left out."""
    matcher = Matcher(columns)
    matches = {v: matcher.find(v) for v in dag}
    claims = Counter(matches.values())  # Of the nodes x and X, only x is the column x.
    matches = {v: c if claims[c] == 1 or str(c) == str(v) else None for v, c in matches.items()}
    absent = [v for v, name in matches.items() if name is None]
    if len(dag) - len(absent) < min(2, len(columns)):
        raise InputError(
            f"the true graph is on other variables: it has {some(list(dag)) or 'none'}, "
            f"and the data have {some(columns)}"
        )
    kept = nx.empty_graph(list(columns), nx.DiGraph)
    if allows_hidden:
        kept.add_nodes_from(absent, hidden=True)
        matches |= {v: v for v in absent}
    edges = ((matches[a], matches[b]) for a, b in dag.edges)
    kept.add_edges_from(edge for edge in edges if None not in edge)
    if allows_hidden:
        note = f"The comparison takes the true graph's {some(absent)} as hidden."
        return Truth(kept, pag_of(kept, absent), [note] if absent else [])
    note = (
        f"The comparison leaves out the true graph's {some(absent)}, which the learner did not "
        "see. An edge counted as false may stand for a path through them."
    )
    return Truth(kept, cpdag_of(kept), [note] if absent else [])
