"""Put the nodes of a connected graph in layers, so that arrows point down and edges are short."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import networkx as nx
import numpy as np
from scipy.optimize import linprog
from scipy.sparse import coo_array

from pit_ref.errors import InputError
from pit_ref.graphs.dag import Edge

MAX_BENDS = 10_000


@dataclass
class Layering:
    """Slots 0..n-1 are the nodes. The others are bends: an edge has one in each layer it skips."""

    n: int
    rows: list[list[int]]  # The slots of each layer, from left to right
    chains: list[list[int]]  # The slots of each edge, from top to bottom

    @property
    def n_slots(self) -> int:
        return sum(map(len, self.rows))

    def links(self) -> list[np.ndarray]:
        """For each layer but the last, the (upper, lower) slots of the links down to the next."""
        layer = {slot: i for i, row in enumerate(self.rows) for slot in row}
        links: list[list[Edge]] = [[] for _ in self.rows[1:]]
        for chain in self.chains:
            for upper, lower in pairwise(chain):
                links[layer[upper]].append((upper, lower))
        return [np.array(pairs).T for pairs in links]


def downward(n: int, arrows: Sequence[Edge], lines: Sequence[Edge], root: int) -> tuple[Edge, ...]:
    """Each edge as (upper, lower). Lines lead away from `root` as far as the arrows allow."""
    flow = nx.empty_graph(n, nx.DiGraph)
    for a, b in arrows:
        if not nx.has_path(flow, b, a):  # An arrow that closes a cycle has to point up.
            flow.add_edge(a, b)
    distance = nx.shortest_path_length(nx.Graph([*arrows, *lines]), root)
    place = {v: i for i, v in enumerate(nx.lexicographical_topological_sort(flow, distance.get))}
    return tuple((a, b) if place[a] < place[b] else (b, a) for a, b in (*arrows, *lines))


def layered(n: int, edges: Sequence[Edge]) -> Layering:
    layer = _shortest_layers(n, edges)
    if sum(layer[b] - layer[a] - 1 for a, b in edges) > MAX_BENDS:
        raise InputError(f"too tangled to draw: edges would skip over {MAX_BENDS:,} layers in all")
    chains = []
    for a, b in edges:
        skipped = range(layer[a] + 1, layer[b])
        chains.append([a, *range(len(layer), len(layer) + len(skipped)), b])
        layer.extend(skipped)
    rows: list[list[int]] = [[] for _ in range(max(layer) + 1)]
    for slot, i in enumerate(layer):
        rows[i].append(slot)
    return Layering(n, rows, chains)


def _shortest_layers(n: int, edges: Sequence[Edge]) -> list[int]:
    """Minimise the total length of the edges. The linear program has an integer optimum."""
    count = len(edges)
    places = np.repeat(np.arange(count), 2), np.ravel(edges)
    lengths = coo_array((np.tile([-1, 1], count), places), shape=(count, n))
    best = linprog(lengths.sum(axis=0), A_ub=-lengths, b_ub=-np.ones(count), method="highs-ds").x
    return np.rint(best - best.min()).astype(int).tolist()
