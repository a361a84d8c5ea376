"""Every labelled DAG, and every labelled equivalence class, of up to 7 nodes: the extent of
networkx's atlas of graphs.

Each is one orientation of one unlabelled skeleton (a `Shape`) under one of that skeleton's
distinct labellings. A learner sees only the oracle, so one DAG for each class is enough; labels
matter, because the loops run in node order.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, permutations

import networkx as nx
import numpy as np

from pit_ref.graphs.dag import Dag, Edge

MAX_LISTED_NODES = 7


@dataclass(frozen=True)
class Shape:
    n: int
    edges: tuple[Edge, ...]

    @cached_property
    def labellings(self) -> np.ndarray:
        """Rows of `orders(n)`: one for each distinct labelled skeleton of this shape."""
        return np.sort(np.unique(_codes(self.n, *self._places()), return_index=True)[1])

    def dags(self) -> list[Dag]:
        """Every acyclic orientation."""
        return [self._oriented(forward) for forward in self._orientations()]

    def dags_up_to_renaming(self) -> list[Dag]:
        """One orientation from each orbit of the shape's symmetries."""
        forward, (a, b) = self._orientations(), self._places()
        skeletons = _codes(self.n, a, b)
        symmetric = skeletons == skeletons[0]
        a, b = a[symmetric, None], b[symmetric, None]  # [symmetry, orientation, edge]
        codes = (1 << np.where(forward, a * self.n + b, b * self.n + a)).sum(axis=2).min(axis=0)
        return [self._oriented(forward[i]) for i in np.unique(codes, return_index=True)[1]]

    def classes(self) -> list[Dag]:
        """One orientation for each set of immoralities."""
        forward = self._orientations()
        points = {(a, b): forward[:, i] for i, (a, b) in enumerate(self.edges)}
        points |= {(b, a): ~column for (a, b), column in points.items()}
        immoralities = [
            points[x, z] & points[y, z]
            for x, y in combinations(range(self.n), 2)
            for z in range(self.n)
            if (x, y) not in points and (x, z) in points and (y, z) in points
        ]
        firsts = _first_of_each(np.array(immoralities, bool).reshape(-1, len(forward)).T)
        return [self._oriented(row) for row in forward[firsts]]

    def standard(self) -> "Shape":
        """The one labelling that all graphs of this shape share."""
        a, b = self._places()
        best = _codes(self.n, a, b).argmin()
        ends = zip(a[best].tolist(), b[best].tolist(), strict=True)
        return Shape(self.n, tuple(sorted((min(edge), max(edge)) for edge in ends)))

    def _orientations(self) -> np.ndarray:
        """For each orientation and each edge (a, b), whether it runs a → b."""
        a, b = self._places()
        return (a < b)[_first_of_each(a < b)]

    def _places(self) -> tuple[np.ndarray, np.ndarray]:
        """For each order and each edge, where its two ends stand."""
        places = _places(self.n)
        return places[:, [a for a, _ in self.edges]], places[:, [b for _, b in self.edges]]

    def _oriented(self, forward: np.ndarray) -> Dag:
        arrows = zip(self.edges, forward.tolist(), strict=True)
        return Dag.from_edges(self.n, (edge if ahead else edge[::-1] for edge, ahead in arrows))


def _codes(n: int, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """A number for each row's undirected graph, from the ends of its edges."""
    return (1 << (np.minimum(a, b) * n + np.maximum(a, b))).sum(axis=1)


@cache
def _places(n: int) -> np.ndarray:
    return np.argsort(orders(n), axis=1)


def _first_of_each(rows: np.ndarray) -> np.ndarray:
    """Where each distinct row of at most 62 flags first stands."""
    return np.unique(rows @ (1 << np.arange(rows.shape[1])), return_index=True)[1]


@cache
def orders(n: int) -> np.ndarray:
    """Every order of n nodes, as for `Dag.reordered`."""
    return np.array(list(permutations(range(n))), np.int64)


@cache
def shapes(n: int) -> tuple[Shape, ...]:
    """Every unlabelled graph of n nodes, by number of edges."""
    return tuple(Shape(n, tuple(graph.edges)) for graph in _atlas() if len(graph) == n)


_atlas = cache(nx.graph_atlas_g)


def labelled_classes(n: int) -> Iterator[Dag]:
    """One DAG for each labelled equivalence class, by number of edges."""
    return _labelled(n, Shape.classes)


def labelled_dags(n: int) -> Iterator[Dag]:
    return _labelled(n, Shape.dags)


def _labelled(n: int, orientations: Callable[[Shape], list[Dag]]) -> Iterator[Dag]:
    for shape in shapes(n):
        labellings = orders(n)[shape.labellings].tolist()
        for dag in orientations(shape):
            yield from map(dag.reordered, labellings)
