"""The families of the paper's Table 1, at growing sizes, for runs under the oracle."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import networkx as nx

from pit_ref.graphs.dag import Dag, Edge


class GrowthCurve(NamedTuple):
    edges: Callable[[int], Iterable[Edge]]  # On n nodes. A hub or root comes last, the worst order.
    sizes: tuple[int, ...]
    bounds: dict[str, str]  # Table 1's entries


FAMILIES = {
    "bounded degree": GrowthCurve(
        lambda n: ((v + step, v) for step in (1, 2) for v in range(n - step)),
        (6, 9, 14, 24, 40, 60),
        {"pc": "N^{d+2}", "pit": "N^{s+2}"},
    ),
    "star": GrowthCurve(
        lambda n: ((leaf, n - 1) for leaf in range(n - 1)),
        (4, 6, 8, 10, 13, 16),
        {"pc": "2^{N-1}", "pit": "N^2"},
    ),
    "naive Bayes": GrowthCurve(
        lambda n: ((n - 1, leaf) for leaf in range(n - 1)),
        (4, 6, 8, 10, 13, 16),
        {"pc": "2^{N-1}", "pit": "N^3"},
    ),
    "forest": GrowthCurve(
        lambda n: ((n - 1 - (v - 1) // 8, n - 1 - v) for v in range(1, n)),
        (6, 9, 14, 24, 40, 60),
        {"pc": "N^{d+2}", "pit": "N^3"},
    ),
}


class Structure(NamedTuple):
    """A network with no probabilities."""

    name: str
    digest: str
    dag: nx.DiGraph


def family_members() -> list[Structure]:
    return [
        Structure(name, f"{name} of {n}", Dag.from_edges(n, family.edges(n)).to_networkx())
        for name, family in FAMILIES.items()
        for n in family.sizes
    ]
