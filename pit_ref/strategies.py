"""Hypothesis strategies for DAGs, as `networkx.DiGraph`s on the nodes 0..n-1.

A learner's behaviour depends on the order in which it meets the nodes, so that order is drawn apart
from the arrows. Examples shrink towards fewer nodes, fewer edges and the order 0, 1, 2, ...
"""

from collections.abc import Callable
from functools import cache

import networkx as nx
import numpy as np
from hypothesis import strategies as st

from pit_ref.errors import InputError
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.generators import confounded, plain
from pit_ref.graphs.knowledge import Knowledge

Dags = st.SearchStrategy[nx.DiGraph]
Generator = Callable[[plain.Rng, int], Dag]


def dags(min_nodes: int = 1, max_nodes: int = 10) -> Dags:
    """A mixture of all the families below."""
    tangled = plain.few_parents, plain.ring_with_tails, plain.dense
    others = plain.forest, _chain, _star, _naive_bayes
    return _drawn((*tangled, *tangled, *others), min_nodes, max_nodes)


def sparse_dags(min_nodes: int = 1, max_nodes: int = 12) -> Dags:
    """Each node has at most three parents."""
    return _drawn((plain.few_parents,), min_nodes, max_nodes)


def dense_dags(min_nodes: int = 1, max_nodes: int = 8) -> Dags:
    """About two pairs in three are adjacent."""
    return _drawn((plain.dense,), min_nodes, max_nodes)


def forests(min_nodes: int = 1, max_nodes: int = 20) -> Dags:
    """The skeleton has no cycle; each edge points either way."""
    return _drawn((plain.forest,), min_nodes, max_nodes)


def chains(min_nodes: int = 1, max_nodes: int = 20) -> Dags:
    """One long path, directed throughout or not."""
    return _drawn((_chain,), min_nodes, max_nodes)


def stars(min_nodes: int = 1, max_nodes: int = 10) -> Dags:
    """Every other node is a parent of the centre."""
    return _drawn((_star,), min_nodes, max_nodes)


def naive_bayes(min_nodes: int = 1, max_nodes: int = 10) -> Dags:
    """Every other node is a child of the centre."""
    return _drawn((_naive_bayes,), min_nodes, max_nodes)


def cycles_with_tails(min_nodes: int = 1, max_nodes: int = 12) -> Dags:
    """A ring, perhaps with chords, and trees hanging off it: where BPIT finds paths to block."""
    return _drawn((plain.ring_with_tails,), min_nodes, max_nodes)


@cache
def with_knowledge(graphs: Dags) -> st.SearchStrategy[tuple[nx.DiGraph, Knowledge]]:
    """Each DAG with some background knowledge that it fits."""

    @st.composite
    def pairs(draw: st.DrawFn) -> tuple[nx.DiGraph, Knowledge]:
        graph = draw(graphs)
        return graph, plain.random_knowledge(_Draws(draw), Dag.from_networkx(graph))

    return pairs()


@cache
def hidden_causes(min_nodes: int = 1, max_nodes: int = 8) -> Dags:
    """So many observed nodes, and some with the attribute `hidden=True`.

    They include long discriminating paths, and pairs that only FCI's second phase separates.
    """
    return _drawn(confounded.FAMILIES, min_nodes, max_nodes)


@cache
def with_hidden(graphs: Dags) -> Dags:
    """Each DAG with up to a third of its nodes hidden, unless it has hidden nodes already."""

    @st.composite
    def hiding(draw: st.DrawFn) -> nx.DiGraph:
        graph = draw(graphs).copy()
        if len(graph) >= 3 and not nx.get_node_attributes(graph, "hidden"):
            hidden = draw(st.sets(st.sampled_from(list(graph)), max_size=len(graph) // 3))
            graph.add_nodes_from(hidden, hidden=True)
        return graph

    return hiding()


@cache  # Claims with the same strategy then share its examples, and the runs on them.
def _drawn(families: tuple[Generator, ...], min_nodes: int, max_nodes: int) -> Dags:
    if not 0 <= min_nodes <= max_nodes:
        raise InputError(f"no DAG has at least {min_nodes} and at most {max_nodes} nodes")

    @st.composite
    def dags(draw: st.DrawFn) -> nx.DiGraph:
        rng = _Draws(draw)
        family = families[rng.integers(len(families))]
        # The larger of two draws, since most of what can go wrong needs room.
        n = max(rng.integers(min_nodes, max_nodes + 1) for _ in range(2))
        dag = family(rng, n)
        graph = dag.reordered([*rng.permutation(n).tolist(), *range(n, dag.n)]).to_networkx()
        graph.add_nodes_from(range(n, dag.n), hidden=True)
        return graph

    return dags()


class _Draws:
    """Lets Hypothesis make a generator's choices, and so shrink them."""

    def __init__(self, draw: st.DrawFn) -> None:
        self.draw = draw

    def integers(self, low: int, high: int | None = None) -> int:
        return self.draw(st.integers(0, low - 1) if high is None else st.integers(low, high - 1))

    def permutation(self, n: int) -> np.ndarray:
        return np.array(self.draw(st.permutations(range(n))), int)


def _chain(rng: plain.Rng, n: int) -> Dag:
    return plain.oriented(rng, n, list(plain.chain(n).edges)) if rng.integers(2) else plain.chain(n)


def _star(rng: plain.Rng, n: int) -> Dag:
    return plain.star(n, 0)


def _naive_bayes(rng: plain.Rng, n: int) -> Dag:
    return plain.naive_bayes(n, 0)
