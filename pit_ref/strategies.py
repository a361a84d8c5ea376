"""Hypothesis strategies for DAGs, as `networkx.DiGraph`s on the nodes 0..n-1.

A learner's behaviour depends on the order in which it meets the nodes, so that order is drawn apart
from the arrows. Examples shrink towards fewer nodes, fewer edges and the order 0, 1, 2, ...
"""

from itertools import combinations

import networkx as nx
from hypothesis import strategies as st

from pit_ref.errors import InputError
from pit_ref.graphs.dag import Edge

Dags = st.SearchStrategy[nx.DiGraph]


def dags(min_nodes: int = 1, max_nodes: int = 10) -> Dags:
    """A mixture of all the families below."""
    families = (sparse_dags, cycles_with_tails, dense_dags, forests, chains, stars, naive_bayes)
    weighted = (sparse_dags, cycles_with_tails, dense_dags, *families)
    return st.sampled_from([family(min_nodes, max_nodes) for family in weighted]).flatmap(_itself)


@st.composite
def sparse_dags(draw: st.DrawFn, min_nodes: int = 1, max_nodes: int = 12) -> nx.DiGraph:
    """Each node has at most three parents."""
    n = draw(_sizes(min_nodes, max_nodes))
    parents = [draw(st.sets(st.integers(0, b - 1), max_size=3)) for b in range(1, n)]
    return draw(_in_any_order(n, [(a, b) for b in range(1, n) for a in sorted(parents[b - 1])]))


@st.composite
def dense_dags(draw: st.DrawFn, min_nodes: int = 1, max_nodes: int = 8) -> nx.DiGraph:
    """About two pairs in three are adjacent."""
    n = draw(_sizes(min_nodes, max_nodes))
    edges = [pair for pair in combinations(range(n), 2) if draw(st.integers(0, 2))]
    return draw(_in_any_order(n, edges))


@st.composite
def forests(draw: st.DrawFn, min_nodes: int = 1, max_nodes: int = 20) -> nx.DiGraph:
    """The skeleton has no cycle; each edge points either way."""
    n = draw(_sizes(min_nodes, max_nodes))
    links = [(draw(st.integers(-1, b - 1)), b) for b in range(1, n)]
    return draw(_oriented(n, [(a, b) for a, b in links if a >= 0]))


@st.composite
def chains(draw: st.DrawFn, min_nodes: int = 1, max_nodes: int = 20) -> nx.DiGraph:
    """One long path, directed throughout or not."""
    n = draw(_sizes(min_nodes, max_nodes))
    path = [(v - 1, v) for v in range(1, n)]
    return draw(_in_any_order(n, path) | _oriented(n, path))


@st.composite
def stars(draw: st.DrawFn, min_nodes: int = 1, max_nodes: int = 10) -> nx.DiGraph:
    """Every other node is a parent of the centre."""
    n = draw(_sizes(min_nodes, max_nodes))
    return draw(_in_any_order(n, [(leaf, 0) for leaf in range(1, n)]))


def naive_bayes(min_nodes: int = 1, max_nodes: int = 10) -> Dags:
    """Every other node is a child of the centre."""
    return stars(min_nodes, max_nodes).map(nx.DiGraph.reverse)


@st.composite
def cycles_with_tails(draw: st.DrawFn, min_nodes: int = 1, max_nodes: int = 12) -> nx.DiGraph:
    """A ring, perhaps with chords, and trees hanging off it: where BPIT finds paths to block."""
    n = draw(_sizes(min_nodes, max_nodes))
    ring = draw(st.integers(min(4, n), n))
    links = {(v - 1, v) for v in range(1, ring)} | ({(0, ring - 1)} if ring > 2 else set())
    links |= {(draw(st.integers(0, b - 1)), b) for b in range(max(ring, 1), n)}
    if n > 1:
        links |= draw(st.sets(st.sampled_from(list(combinations(range(n), 2))), max_size=2))
    return draw(_oriented(n, sorted(links)))


def _sizes(min_nodes: int, max_nodes: int) -> st.SearchStrategy[int]:
    """The larger of two draws, since most of what can go wrong needs room."""
    if not 0 <= min_nodes <= max_nodes:
        raise InputError(f"no DAG has at least {min_nodes} and at most {max_nodes} nodes")
    return st.tuples(*2 * [st.integers(min_nodes, max_nodes)]).map(max)


@st.composite
def _oriented(draw: st.DrawFn, n: int, links: list[Edge]) -> nx.DiGraph:
    rank = draw(st.permutations(range(n)))
    return draw(_in_any_order(n, [(a, b) if rank[a] < rank[b] else (b, a) for a, b in links]))


@st.composite
def _in_any_order(draw: st.DrawFn, n: int, edges: list[Edge]) -> nx.DiGraph:
    label = draw(st.permutations(range(n)))
    graph = nx.empty_graph(n, nx.DiGraph)
    graph.add_edges_from((label[a], label[b]) for a, b in edges)
    return graph


def _itself(strategy: Dags) -> Dags:
    return strategy
