"""The usual families of DAGs. Those drawn at random take their choices from an `Rng`."""

from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import Any, TypeAlias

import networkx as nx
import numpy as np

from pit_ref.graphs.dag import Dag, Edge
from pit_ref.graphs.knowledge import Knowledge

# numpy's generator, or Hypothesis' draws behind the same `integers` and `permutation`. Each family
# is simplest when `integers` gives its lowest value, which is where Hypothesis shrinks to.
Rng: TypeAlias = Any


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


def shuffled(rng: Rng, dag: Any) -> Any:
    """In a random node order."""
    return dag.reordered(rng.permutation(dag.n).tolist())


def oriented(rng: Rng, n: int, links: list[Edge]) -> Dag:
    """Each link points either way, but no cycle forms."""
    rank = rng.permutation(n).tolist()
    return Dag.from_edges(n, ((a, b) if rank[a] < rank[b] else (b, a) for a, b in links))


def few_parents(rng: Rng, n: int) -> Dag:
    """Each node has at most three parents."""
    return Dag.from_edges(
        n, [(rng.integers(b), b) for b in range(1, n) for _ in range(rng.integers(4))]
    )


def dense(rng: Rng, n: int) -> Dag:
    """About two pairs in three are adjacent."""
    return Dag.from_edges(n, [pair for pair in combinations(range(n), 2) if rng.integers(3)])


def forest(rng: Rng, n: int) -> Dag:
    links = [(int(rng.integers(-1, b)), b) for b in range(1, n)]
    return oriented(rng, n, [(a, b) for a, b in links if a >= 0])


def ring_with_tails(rng: Rng, n: int) -> Dag:
    """A ring, perhaps with chords, and trees hanging off it: where BPIT finds paths to block."""
    length = int(rng.integers(min(4, n), n + 1))
    links = [*pairwise(range(length)), *[(0, length - 1)] * (length > 2)]
    links += [(int(rng.integers(b)), b) for b in range(max(length, 1), n)]
    pairs = list(combinations(range(n), 2))
    links += [pairs[rng.integers(len(pairs))] for _ in range(rng.integers(3) if pairs else 0)]
    return oriented(rng, n, links)


def star(n: int, centre: int) -> Dag:
    return Dag.from_edges(n, ((leaf, centre) for leaf in range(n) if leaf != centre))


def naive_bayes(n: int, centre: int) -> Dag:
    return Dag(star(n, centre).children)


def chain(n: int) -> Dag:
    return Dag.from_edges(n, ((v - 1, v) for v in range(1, n)))


def band(n: int) -> Dag:
    """Each node is a child of the next two."""
    return Dag.from_edges(n, ((v + step, v) for step in (1, 2) for v in range(n - step)))


def bushy_tree(n: int) -> Dag:
    """Each node has up to eight children, and the root comes last."""
    return Dag.from_edges(n, ((n - 1 - (v - 1) // 8, n - 1 - v) for v in range(1, n)))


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


def random_knowledge(rng: Rng, dag: Dag) -> Knowledge:
    """Some of what is true of the DAG: tiers, which may leave nodes out, and single arrows."""
    order: list[int] = []
    rank = rng.permutation(dag.n).tolist()
    while len(order) < dag.n:
        placed = sum(1 << v for v in order)
        order.append(next(v for v in rank if v not in order and not dag.parents[v] & ~placed))
    tiers: list[list[int]] = [[]]
    coverage = rng.integers(4)  # A node is in a tier with so many thirds' chance.
    for v in order if coverage else ():
        if rng.integers(3) == 2:
            tiers.append([])
        if rng.integers(3) >= 3 - coverage:
            tiers[-1].append(v)
    absent = [
        (a, b) for a in range(dag.n) for b in range(dag.n) if a != b and (a, b) not in dag.edges
    ]
    reversed_arrows = [(b, a) for a, b in dag.edges]

    def few(arrows: Any, most: int) -> list[Edge]:
        count = rng.integers(most + 1) if arrows else 0
        return sorted({arrows[rng.integers(len(arrows))] for _ in range(count)})

    forbidden = sorted({*few(absent, dag.n), *few(reversed_arrows, 2)})
    return Knowledge([sorted(tier) for tier in tiers if tier], forbidden, few(dag.edges, 2))
