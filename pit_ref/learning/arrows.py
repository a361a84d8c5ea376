"""From the edges that the search found to a partially directed graph."""

from collections.abc import Callable

from pit_ref.algorithms.orientation import is_known, orient, orient_with_knowledge
from pit_ref.graphs.dag import Dag, Edge
from pit_ref.graphs.extension import Peeling
from pit_ref.graphs.knowledge import Constraints
from pit_ref.graphs.meek import Pdag
from pit_ref.graphs.undirected import edges_of, remove_edge
from pit_ref.learning import colliders
from pit_ref.learning.colliders import MARGIN, NON_COLLIDER, OPEN, Triple
from pit_ref.learning.engines import Engine
from pit_ref.learning.levels import Edges
from pit_ref.learning.result import Oriented
from pit_ref.learning.robust import Drawing, orient_robustly
from pit_ref.sets import Graph, all_nodes, contains, members, node_set

AUDIT_SIZE = 2  # The largest sets with which an edge that rests on knowledge is put to the data

# From the possible parents, or None for no knowledge, to the arrows and the edges in conflict
Draw = Callable[[Graph | None], tuple[Graph, list[Edge]]]


def enforce(graph: Graph, constraints: Constraints) -> list[Edge]:
    """Remove and list the edges that no DAG within the knowledge could have.

    They are those forbidden both ways, and those whose only direction closes a cycle.
    """
    possible, required = constraints
    removed = [
        (a, b)
        for a, b in edges_of(graph)
        if not (contains(possible[b], a) or contains(possible[a], b))
    ]
    known = Dag(tuple(known_arrows(graph, possible)))
    for a, b in Peeling(known.skeleton, known.parents).obstacles():
        if not (contains(required[b], a) or contains(required[a], b)):
            removed.append((a, b))
    for a, b in removed:
        remove_edge(graph, a, b)
    return removed


def known_arrows(graph: Graph, possible: Graph) -> Graph:
    return [
        node_set(a for a in members(neighbours) if is_known(possible, a, b))
        for b, neighbours in enumerate(graph)
    ]


def audit(engine: Engine, constraints: Constraints, max_sets: float) -> list[Edge]:
    """The edges that the data would remove, were it not for the knowledge.

    It has kept the required ones from any test, and others from some common neighbour.
    """
    graph, (possible, _) = engine.search.graph, constraints
    spared = [
        (x, x, y)
        for x, y in edges_of(graph)
        if contains(engine.search.known_neighbours[x], y)
        or graph[x] & graph[y] & ~(possible[x] | possible[y])
    ]
    everyone = [all_nodes(graph)] * len(graph)
    best = engine.survey(spared, everyone, AUDIT_SIZE, max_sets, graph)[:, 0]
    return [(x, y) for (x, _, y), p in zip(spared, best, strict=True) if p > engine.source.alpha]


def weigh_triples(
    engine: Engine, edges: Edges, surveys: bool, max_sets: float, unsure: set[Edge]
) -> dict[Triple, float]:
    """By falling weight. A triple is open if the tests did not settle one of its three pairs."""
    found: dict[int, Triple] = {}
    colliders.list_triples(edges.graph, found)
    triples, source = list(found.values()), engine.source
    weights = [colliders.recorded_weight(edges.sepsets, *triple) for triple in triples]
    if surveys:
        # Data must have their say on every neighbour, to show where they contradict the knowledge.
        everyone = [all_nodes(edges.graph)] * engine.n
        pools = everyone if source.statistical else engine.search.possible_parents
        surveyed = engine.survey(triples, pools, MARGIN, max_sets, edges.graph)
        for i, best in enumerate(surveyed.tolist()):
            if engine.algorithm.stable or max(best) > source.alpha:
                weights[i] = colliders.surveyed_weight(best[0], best[1], source.alpha)
    for i, (x, z, y) in enumerate(triples if unsure else ()):
        if unsure & {(x, y), (min(x, z), max(x, z)), (min(y, z), max(y, z))}:
            weights[i] = OPEN
    return dict(sorted(zip(triples, weights, strict=True), key=lambda item: -item[1]))


def robustly(graph: Graph, weights: dict[Triple, float], untested: list[Edge]) -> Draw:
    def draw(possible: Graph | None) -> tuple[Graph, list[Edge]]:
        drawing = Drawing.blank(graph, Dag.from_edges(len(graph), untested).skeleton)
        orient_robustly(drawing, [*weights], [*weights.values()], possible, possible is not None)
        return drawing.pdag.arrows, edges_of(drawing.conflicts)

    return draw


def plainly(edges: Edges) -> Draw:
    def draw(possible: Graph | None) -> tuple[Graph, list[Edge]]:
        pdag = Pdag.undirected(edges.graph)
        if possible is None:
            orient(pdag, edges.sepsets)
        else:
            orient_with_knowledge(pdag, edges.sepsets, possible)
        return pdag.arrows, []

    return draw


def oriented(
    graph: Graph, draw: Draw, possible: Graph | None, weights: dict[Triple, float]
) -> Oriented:
    """With knowledge the graph is drawn twice, to tell what rests on it."""
    alone, conflicts = draw(None)
    if possible is None:
        return Oriented(alone, conflicts, Peeling(graph, alone).obstacles())
    arrows, conflicts = draw(possible)
    known = known_arrows(graph, possible)
    against = {(a, b) for a, b in Dag(tuple(known)).edges if contains(alone[a], b)}
    for (x, z, y), weight in weights.items():
        if weight == NON_COLLIDER and contains(known[z], x) and contains(known[z], y):
            against |= {(x, z), (y, z)}
    against |= {(a, b) for a, b in conflicts if contains(known[a], b) or contains(known[b], a)}
    disagreements = {(min(edge), max(edge)) for edge in against}
    return Oriented(
        arrows,
        [edge for edge in conflicts if edge not in disagreements],
        Peeling(graph, arrows).obstacles(),
        [(a, b) for a, b in Dag(tuple(arrows)).edges if not contains(alone[b], a)],
        disagreements,
    )
