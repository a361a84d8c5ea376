"""Order each layer so that few edges cross."""

import random

import networkx as nx
import numpy as np

from pit_ref.reports.layout.layers import Layering

SWEEPS = 4
SIFTINGS = 4


def untangle(layering: Layering, chance: random.Random) -> int:
    """Reorder the rows in place, from a start left to `chance`. Returns the number of crossings."""
    order = _Order(layering, chance)
    layers = list(range(len(layering.rows)))
    for _ in range(SWEEPS * chance.randrange(2)):  # Trees do better without, dense graphs with.
        for i in layers[1:]:
            order.sort_by(i, *order.links[i - 1][::-1])
        for i in layers[-2::-1]:
            order.sort_by(i, *order.links[i])
    for _ in range(SIFTINGS):
        layers.reverse()
        if not sum(order.sift(i) for i in layers):
            break
    return order.crossings()


class _Order:
    def __init__(self, layering: Layering, chance: random.Random) -> None:
        self.rows, self.links = layering.rows, layering.links()
        self.place = np.zeros(layering.n_slots, int)
        graph = nx.Graph()
        for chain in chance.sample(layering.chains, len(layering.chains)):
            nx.add_path(graph, chain)
        walk = nx.dfs_preorder_nodes(graph) if chance.randrange(2) else nx.bfs_tree(graph, 0)
        self.place[list(walk)] = range(len(graph))
        for row in self.rows:
            row.sort(key=self.place.__getitem__)
            self.place[row] = range(len(row))

    def sort_by(self, i: int, own: np.ndarray, other: np.ndarray) -> None:
        """Sort layer i by the mean place of each slot's neighbours in one adjacent layer."""
        row = self.rows[i]
        degree = np.bincount(self.place[own], minlength=len(row))
        total = np.bincount(self.place[own], self.place[other], len(row))
        linked, slots = np.flatnonzero(degree), np.array(row)
        slots[linked] = slots[linked[np.argsort(total[linked] / degree[linked], kind="stable")]]
        row[:] = slots.tolist()
        self.place[row] = range(len(row))

    def sift(self, i: int) -> int:
        """Move each slot of layer i to its best place. Returns the crossings saved."""
        row = self.rows[i]
        sides = [links[::-1] for links in self.links[max(i - 1, 0) : i]] + self.links[i : i + 1]
        crossings = sum(self._crossings_by_pair(len(row), *side) for side in sides)
        passing = np.transpose(crossings) - crossings  # [u, v]: the cost of u moving right past v
        order, saved = list(range(len(row))), 0
        for u in range(len(row)):
            old = order.index(u)
            del order[old]
            costs = np.concatenate(([0], passing[u, order].cumsum()))
            new = int(costs.argmin())
            order.insert(new, u)
            saved += costs[old] - costs[new]
        row[:] = [row[u] for u in order]
        self.place[row] = range(len(row))
        return saved

    def crossings(self) -> int:
        places = (self.place[links] for links in self.links)
        return sum(int(((a[:, None] < a) & (b[:, None] > b)).sum()) for a, b in places)

    def _crossings_by_pair(self, size: int, own: np.ndarray, other: np.ndarray) -> np.ndarray:
        """[u, v]: how often the links of u cross those of v, if u stands to the left."""
        mine, theirs = self.place[own], self.place[other]
        first, second = np.nonzero(theirs[:, None] > theirs)
        return np.bincount(mine[first] * size + mine[second], minlength=size**2).reshape(size, size)
