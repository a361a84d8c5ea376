"""The true DAG that a learned graph is compared with."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import networkx as nx

from pit_ref.errors import InputError
from pit_ref.experiments.metrics import Comparison, compare
from pit_ref.graphs.comparison import Flaw, Link, cpdag_of, flaws
from pit_ref.graphs.reading.matching import Matcher
from pit_ref.learning.result import Result
from pit_ref.wording import some


class Truth(NamedTuple):
    dag: nx.DiGraph  # On the table's columns
    notes: list[str]

    def against(self, result: Result) -> tuple[Comparison, dict[Flaw, list[Link]]]:
        found = flaws(cpdag_of(self.dag), result.to_networkx())
        by_kind = {kind: [link for link in found if found[link] is kind] for kind in Flaw}
        return compare(result, self.dag), by_kind


def on_columns(dag: nx.DiGraph, columns: Sequence[Hashable]) -> Truth:
    """A DAG from a file, on the table's columns. Nodes that match no column are left out."""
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
    kept = nx.DiGraph()
    kept.add_nodes_from(columns)
    edges = ((matches[a], matches[b]) for a, b in dag.edges)
    kept.add_edges_from(edge for edge in edges if None not in edge)
    note = (
        f"The comparison leaves out the true graph's {some(absent)}, which the learner did not "
        "see. An edge counted as false may stand for a path through them."
    )
    return Truth(kept, [note] if absent else [])
