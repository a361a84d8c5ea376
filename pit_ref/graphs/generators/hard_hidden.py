"""DAGs that are hard for FCI in ways that random ones seldom are. Hidden nodes come last."""

from itertools import pairwise

import networkx as nx

from pit_ref.graphs.dag import Dag
from pit_ref.graphs.generators.confounded import with_confounders
from pit_ref.graphs.generators.hard import toggled
from pit_ref.graphs.generators.plain import Rng


def _spelt(n: int, arrows: str, spouses: str = "") -> tuple[Dag, int]:
    """Each word is two digits: an arrow's tail and head, or the two children of a hidden node."""
    edges, pairs = ([divmod(int(word), 10) for word in text.split()] for text in (arrows, spouses))
    return with_confounders(Dag.from_edges(n, edges), pairs), n


# Each DAG, with the number of its observed nodes
KNOWN_HIDDEN = {
    "rule 8 is needed": _spelt(7, "02 15 16 25 30 36 42 60", "05"),
    "rule 8 must not pass a circle": _spelt(6, "04 13 21 41 54", "34"),
    "rule 10 is needed": _spelt(5, "03 10 12 14 23 24 40 43"),
    "rule 10 along a longer path": _spelt(9, "01 12 23 34 45 56 67 08 28 38 48 58 78"),
    "rule 10 must not fire on adjacent first nodes": _spelt(6, "04 21 24 32 35 41 52 54", "15"),
    "rule 3 must not fire on adjacent flanks": _spelt(5, "04 13 42", "12 14 23 34"),
    "a discriminating path has only colliders": _spelt(7, "01 05 12 25 31 42 56", "26"),
    "a discriminating path has only parents": _spelt(6, "03 10 12 45 50", "25 35"),
    "the second phase is needed": _spelt(5, "03 14 20 21", "04 13"),
    "the first phase leaves a false collider": _spelt(6, "02 04 13 25 41 53", "45 12"),
}


def varied_hidden(rng: Rng, dag: Dag) -> Dag:
    """With an edge or two added or removed, and perhaps one more observed node, as node 0."""
    new = int(rng.integers(2))
    order = [v + new for v in nx.topological_sort(dag.to_networkx())]
    edges = {(a + new, b + new) for a, b in dag.edges}
    if new:
        order.insert(rng.integers(dag.n + 1), 0)
        a, b = sorted((0, 1 + int(rng.integers(dag.n))), key=order.index)
        edges.add((a, b))
    return toggled(rng, order, edges, 1 + rng.integers(2))


def far_separator(rng: Rng, n: int) -> Dag:
    """0 ↔ … ↔ a ← 2 → b ↔ … ↔ 1, where each collider is a parent of the other end: only the second
    phase finds node 2, at the end of a long walk. Some of the walk's triples are triangles."""
    arrows, spouses, share = [], list[tuple[int, int]](), rng.choice((0, 0.8, 1))
    for end in (0, 1):
        side = range(3 + end, n, 2)
        spouses += pairwise([end, *side])
        arrows += [(2, side[-1]), *((v, 1 - end) for v in side)]
        arrows += [(v, end) for v in side[1:] if rng.random() < share]
    return with_confounders(Dag.from_edges(n, arrows), spouses)


def spoked_chain(rng: Rng, n: int) -> Dag:
    """A chain of which most nodes point to one more: rules 9 and 10 must follow long paths."""
    share = rng.uniform(0.3, 0.9)
    spokes = [(v, n - 1) for v in range(n - 1) if v in (0, n - 2) or rng.random() < share]
    return Dag.from_edges(n, [*pairwise(range(n - 1)), *spokes])
