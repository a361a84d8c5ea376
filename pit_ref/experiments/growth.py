"""The families of the paper's Table 1, at growing sizes, for runs under the oracle."""

from collections.abc import Callable
from typing import NamedTuple

import networkx as nx

from pit_ref.graphs.dag import Dag
from pit_ref.graphs.generators.plain import band, bushy_tree, naive_bayes, star


class GrowthCurve(NamedTuple):
    dag: Callable[[int], Dag]  # On n nodes. A hub or root comes last, the worst order.
    sizes: tuple[int, ...]
    bounds: dict[str, str]  # Table 1's entries


FAMILIES = {
    "bounded degree": GrowthCurve(
        band,
        (6, 9, 14, 24, 40, 60),
        {"pc": "N^{d+2}", "pit": "N^{s+2}"},
    ),
    "star": GrowthCurve(
        lambda n: star(n, n - 1),
        (4, 6, 8, 10, 13, 16),
        {"pc": "2^{N-1}", "pit": "N^2"},
    ),
    "naive Bayes": GrowthCurve(
        lambda n: naive_bayes(n, n - 1),
        (4, 6, 8, 10, 13, 16),
        {"pc": "2^{N-1}", "pit": "N^3"},
    ),
    "forest": GrowthCurve(
        bushy_tree,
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
        Structure(name, f"{name} of {n}", family.dag(n).to_networkx())
        for name, family in FAMILIES.items()
        for n in family.sizes
    ]
