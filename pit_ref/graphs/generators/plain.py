"""Seeded families of DAGs, for searches that need more examples than Hypothesis can draw."""

from collections.abc import Iterator

import networkx as nx
import numpy as np

from pit_ref.graphs.dag import Dag


def random_parents(rng: np.random.Generator, count: int, n: int, degrees: np.ndarray) -> np.ndarray:
    """`count` DAGs of up to 62 nodes, as rows of parent sets, each with one of the mean degrees."""
    rank = rng.random((count, n), np.float32)
    density = rng.choice(degrees, count) / max(n - 1, 1)
    present = rng.random((count, n, n), np.float32) < density[:, None, None]
    return (present & (rank[:, None, :] < rank[:, :, None])) @ (1 << np.arange(n))


def random_dag(rng: np.random.Generator, n: int, mean_degree: float) -> Dag:
    """Independent edges, and a node order that has nothing to do with the arrows."""
    present = np.triu(rng.random((n, n)) < mean_degree / max(n - 1, 1), 1)
    return shuffled(rng, Dag.from_edges(n, map(tuple, np.argwhere(present))))


def shuffled(rng: np.random.Generator, dag: Dag) -> Dag:
    return dag.reordered(rng.permutation(dag.n).tolist())


def star(n: int, centre: int) -> Dag:
    return Dag.from_edges(n, ((leaf, centre) for leaf in range(n) if leaf != centre))


def naive_bayes(n: int, centre: int) -> Dag:
    return Dag(star(n, centre).children)


def chain(n: int) -> Dag:
    return Dag.from_edges(n, ((v - 1, v) for v in range(1, n)))


def adverse_forests(rng: np.random.Generator, n: int) -> Iterator[Dag]:
    """Trees in which most pairs are dependent, in orders that put the separating nodes last."""
    broom = [(min(v - 1, n // 2), v) for v in range(1, n)]
    binary = [((v - 1) // 2, v) for v in range(1, n)]
    grown = [(int(rng.integers(v)), v) for v in range(1, n)]
    flipped = [edge if rng.random() < 0.8 else edge[::-1] for edge in grown]
    yield naive_bayes(n, n - 1)
    for tree in (
        chain(n),
        *(Dag.from_edges(n, edges) for edges in (broom, binary, grown, flipped)),
    ):
        distance = nx.shortest_path_length(tree.to_networkx().to_undirected(), n // 2)
        yield tree.reordered(sorted(range(n), key=lambda v: -distance[v]))
        yield tree.reordered(sorted(range(n), key=lambda v: (tree.skeleton[v].bit_count(), -v)))
