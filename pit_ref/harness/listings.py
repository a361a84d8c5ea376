"""The listed examples that claims are tried on, beside the generated and compiled ones."""

from collections.abc import Iterator
from functools import cache
from itertools import islice

import numpy as np

from pit_ref.graphs.classes import Shape, labelled_classes, orders, shapes
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.generators import plain as families
from pit_ref.harness.claim import Listing
from pit_ref.harness.profiles import Profile

BRUTE_FORCE_NODES = 6  # Seven would take the brute-force definitions hours.


def unlabelled_dags(profile: Profile) -> Listing:
    """For claims about parents, which need every DAG but not every node order."""
    top = min(profile.exhaustive, BRUTE_FORCE_NODES)
    return Listing(
        f"all DAGs of ≤{top} nodes, up to renaming",
        lambda: (dag for shape in _shapes(top) for dag in _up_to_renaming(shape)),
        top,
    )


def unlabelled_graphs(profile: Profile) -> Listing:
    """For claims about an undirected graph: one orientation stands for each."""
    top = min(profile.exhaustive, BRUTE_FORCE_NODES)
    return Listing(
        f"all graphs of ≤{top} nodes, up to renaming",
        lambda: (Dag.from_edges(shape.n, map(sorted, shape.edges)) for shape in _shapes(top)),  # type: ignore[arg-type]
        top,
    )


def small_classes(profile: Profile) -> Listing:
    top = min(profile.exhaustive, profile.interpreted)
    return Listing(
        f"all classes of ≤{top} nodes",
        lambda: (dag for n in range(1, top + 1) for dag in labelled_classes(n)),
        top,
    )


def adverse_forests(profile: Profile) -> Listing:
    def forests() -> Iterator[Dag]:
        for n, count in profile.forests.items():
            yield from islice(families.adverse_forests(np.random.default_rng(n), n), count)

    return Listing(f"adverse forests of ≤{max(profile.forests)} nodes", forests)


def hubs(profile: Profile) -> Listing:
    """Leaves are interchangeable, so the centre's place is all there is to a labelling."""
    return Listing(
        f"all of ≤{profile.star_nodes} nodes",
        lambda: (
            family(n, centre)
            for n in range(3, profile.star_nodes + 1)
            for centre in range(n)
            for family in (families.star, families.naive_bayes)
        ),
    )


def _shapes(top: int) -> Iterator[Shape]:
    return (shape for n in range(1, top + 1) for shape in shapes(n))


@cache
def _up_to_renaming(shape: Shape) -> list[Dag]:
    """One orientation from each orbit of the shape's symmetries."""
    edges = {frozenset(edge) for edge in shape.edges}
    symmetries = [
        order
        for order in orders(shape.n).tolist()
        if all(frozenset((order[a], order[b])) in edges for a, b in shape.edges)
    ]
    seen: set[Dag] = set()
    kept = []
    for dag in shape.dags():
        if dag not in seen:
            kept.append(dag)
            seen.update(map(dag.reordered, symmetries))
    return kept
