"""DAGs that are hard for learners in particular ways, yet cheap for a correct one."""

from itertools import combinations, pairwise

import networkx as nx
import numpy as np

from pit_ref.graphs.dag import Dag, Edge
from pit_ref.graphs.generators.plain import Rng, chain, random_dag, ring_with_tails, shuffled
from pit_ref.sets import members, node_set


def _typed(edges: str) -> Dag:
    """Each word is an edge, as the digits of its tail and its head."""
    pairs = [(int(word[0]), int(word[1])) for word in edges.split()]
    return Dag.from_edges(1 + max(map(max, pairs)), pairs)


KNOWN_HARD = {
    "printed BPIT's window skips the separating set": _typed("05 10 14 20 23 35 40 64"),
    "rule 3 must not fire on adjacent flanks": _typed("10 12 15 25 30 31 32 35 42 50"),
    "only one end's neighbours separate": _typed("01 03 13 21"),
    "rule 3, then rules 1 and 2": _typed("01 02 03 13 23 34 04 45"),
    "rule 3 on three flanks, two of them adjacent": _typed("01 02 03 04 12 14 24 34"),
    "rule 3 twice at one node": _typed("01 02 03 13 23 04 05 06 46 56"),
    "rule 3 from two nodes": _typed("01 02 03 04 12 13 14 24 34"),
    "rule 2 feeds rule 2": _typed("02 12 23 13 34 14 45 15"),
    "an undirected edge below arrows": _typed("02 12 23 24 34 35 45"),
    "a collider's descendant opens it": _typed("01 12 32 24 45 05 36 56"),
    "separating one path opens another": _typed("10 12 32 34 20 24 51 54"),
    "two separating sets with no node in common": _typed("01 02 13 24 35 45 14"),
}


def arranged(rng: Rng, dag: Dag) -> Dag:
    """Usually in a random order; otherwise by arrows or by degree, from either end."""
    dag = shuffled(rng, dag)
    if (draw := rng.random()) < 0.6:
        return dag
    if draw < 0.9:
        order = list(nx.topological_sort(dag.to_networkx()))
    else:
        order = sorted(range(dag.n), key=lambda v: dag.skeleton[v].bit_count())
    return dag.reordered(order if rng.random() < 0.5 else order[::-1])


def varied(rng: Rng, dag: Dag) -> Dag:
    """With up to two new nodes, and a few edges added or removed."""
    dag = shuffled(rng, dag)
    order = list(nx.topological_sort(dag.to_networkx()))
    edges = set(dag.edges)
    for new in range(dag.n, dag.n + rng.integers(3)):
        order.insert(rng.integers(new + 1), new)
        tail, head = sorted((new, int(rng.integers(new))), key=order.index)
        edges.add((tail, head))
    return toggled(rng, order, edges, rng.integers(3))


def nearly_chordal(rng: Rng, n: int) -> Dag:
    """A DAG without immoralities, slightly spoilt: Meek's rules then have the most to decide."""
    parents, keep = [0], rng.uniform(0.5, 1)
    for v in range(1, n):
        anchor = int(rng.integers(max(0, v - 3), v))
        shared = [p for p in members(parents[anchor]) if rng.random() < keep]
        parents.append(node_set([anchor, *shared[-4:]]))
    return toggled(rng, list(range(n)), set(Dag(tuple(parents)).edges), rng.integers(1, 4))


def tangled_ring(rng: Rng, n: int) -> Dag:
    """A ring with tails and an edge or two changed, where pruning the candidates can go wrong."""
    dag = ring_with_tails(rng, n)
    return toggled(
        rng, list(nx.topological_sort(dag.to_networkx())), set(dag.edges), rng.integers(2)
    )


def toggled(rng: Rng, order: list[int], edges: set[Edge], count: int | np.integer) -> Dag:
    """With up to so many edges added or removed, all of them along the order."""
    pairs = list(combinations(order, 2))
    flips = {pairs[i] for i in rng.integers(len(pairs), size=count)}
    return Dag.from_edges(len(order), edges ^ flips)


# Each family below grows one quantity, k, on which a learner may have a hidden limit.


def mediators(rng: Rng, k: int) -> Dag:
    """Only a set of k nodes separates 0 from 1: each is a mediator or a common cause."""
    share = rng.choice((0, 0, 0.5, 1))
    firsts = [(v, 0) if rng.random() < share else (0, v) for v in range(2, k + 2)]
    return Dag.from_edges(k + 2, [*firsts, *((v, 1) for v in range(2, k + 2))])


def hub(rng: Rng, k: int) -> Dag:
    """A node with k neighbours: parents, children or both."""
    n_parents = rng.choice((0, 2, k // 2, k))
    return Dag.from_edges(k + 1, ((v, k) if v < n_parents else (k, v) for v in range(k)))


def near_clique(rng: Rng, k: int) -> Dag:
    return toggled(rng, list(range(k)), set(combinations(range(k), 2)), rng.integers(3))


def collider_with_tail(rng: Rng, k: int) -> Dag:
    """Rule 1 must travel k edges."""
    return Dag.from_edges(k + 3, [(0, 2), *pairwise(range(1, k + 3))])


def fan(rng: Rng, k: int) -> Dag:
    """One parent of the collider points to all of its tail as well: rule 2 must travel k edges."""
    spokes = ((1, v) for v in range(3, k + 3))
    return Dag.from_edges(k + 3, [*collider_with_tail(rng, k).edges, *spokes])


def open_chain(rng: Rng, k: int) -> Dag:
    """No collider, so no arrow at all."""
    return chain(k)


def ring(rng: Rng, k: int) -> Dag:
    """Two directed paths from one node to another, so that the far side of the ring matters."""
    cut = int(rng.integers(1, k + 2))
    paths = [0, *range(1, cut), k + 2], [0, *range(cut, k + 2), k + 2]
    return Dag.from_edges(k + 3, (edge for path in paths for edge in pairwise(path)))


def winding_tree(rng: Rng, k: int) -> Dag:
    """Connected and long, with colliders enough that most pairs part at once."""
    links = [(max(0, v - int(rng.choice((1, 1, 2)))), v) for v in range(1, k)]
    return Dag.from_edges(k, (link if rng.random() < 0.6 else link[::-1] for link in links))


def islands(rng: Rng, k: int) -> Dag:
    """Small DAGs side by side, k nodes in all: size at the least cost."""
    hard, parents = list(KNOWN_HARD.values()), list[int]()
    while (start := len(parents)) < k:
        island = hard[rng.integers(len(hard))]
        if rng.random() < 0.5:
            island = random_dag(rng, int(rng.integers(1, 7)), 2)
        parents += [tails << start for tails in island.parents]
    return Dag(tuple(parents)).reordered(range(k))


# The largest k of each family that `pit verify` tries. `pit check` climbs as far as time allows.
LADDERS = {
    mediators: 12,
    hub: 13,
    near_clique: 10,
    collider_with_tail: 40,
    open_chain: 30,
    fan: 9,
    ring: 24,
    winding_tree: 60,
    islands: 130,
}
