"""FCI on answers that may err: its second phase, and marks that rest on firm evidence only."""

from pit_ref.algorithms.fci import find_possible_d_sep
from pit_ref.algorithms.zhang import Marking, Recorded, Separations, orient_pag
from pit_ref.graphs.dag import Dag, Edge
from pit_ref.graphs.pag import Pag, ancestors_of
from pit_ref.graphs.undirected import edges_of
from pit_ref.learning import colliders
from pit_ref.learning.colliders import MARGIN, NON_COLLIDER, OPEN, Triple
from pit_ref.learning.engines import Engine
from pit_ref.learning.result import Oriented
from pit_ref.sets import Graph, all_nodes, contains, members


class Surveyed:
    """Weighs each triple as the default orientation does, when a rule first asks about it."""

    def __init__(self, engine: Engine, max_sets: float) -> None:
        """To be made when the first phase has ended."""
        self.engine, self.max_sets = engine, max_sets
        self.first_skeleton = list(engine.search.graph)
        self.unsure: set[Edge] = set()  # The edges that no test could answer
        self._weights: dict[Triple, float] = {}

    def includes(self, x: int, z: int, y: int) -> bool:
        return self._weight(x, z, y) == NON_COLLIDER

    def excludes(self, x: int, z: int, y: int) -> bool:
        return self._weight(x, z, y) > OPEN

    def weigh_unshielded(self) -> None:
        """All at once, which is far faster."""
        found: dict[int, Triple] = {}
        colliders.list_triples(self.engine.search.graph, found)
        self._weigh([triple for triple in found.values() if triple not in self._weights])

    def _weight(self, x: int, z: int, y: int) -> float:
        if self.unsure and self.unsure & {(min(x, z), max(x, z)), (min(y, z), max(y, z))}:
            return OPEN
        if (triple := (min(x, y), z, max(x, y))) not in self._weights:
            self._weigh([triple])
        return self._weights[triple]

    def _weigh(self, triples: list[Triple]) -> None:
        """Each pair is asked again with sets like those of the phase that separated it."""
        engine, first = self.engine, self.first_skeleton
        everyone = [all_nodes(first)] * engine.n
        for late, pools, margin in ((False, first, MARGIN), (True, engine.search.basis, 0)):
            if some := [(x, z, y) for x, z, y in triples if contains(first[x], y) == late]:
                best = engine.survey(some, everyone, margin, self.max_sets, pools).tolist()
                for triple, (without_z, with_z) in zip(some, best, strict=True):
                    weight = colliders.surveyed_weight(without_z, with_z, engine.source.alpha)
                    self._weights[triple] = weight


class Marker:
    """Draws a PAG's marks: those of rule 0 between the two phases, and all of them at the end."""

    def __init__(self, engine: Engine, surveys: bool, max_sets: float) -> None:
        self.engine, self.surveys, self.max_sets = engine, surveys, max_sets
        self._surveyed: Surveyed | None = None

    def begin_second_phase(self) -> None:
        search = self.engine.search
        find_possible_d_sep(search, Marking.blank(search.graph, self._separations([])))

    def oriented(self, untested: list[Edge]) -> Oriented:
        """Arrows that contradict an arrowhead are taken back, with all that followed from them."""
        graph, conflicts = self.engine.search.graph, set[Edge]()
        marking = Marking.blank(graph, self._separations(untested))
        while True:
            marking.barred[:] = Dag.from_edges(len(graph), [*untested, *conflicts]).skeleton
            orient_pag(marking, self.engine.algorithm.zhang_rules)
            if not (found := contradicted(marking.pag)):
                return Oriented(marking.pag.parents, conflicts, heads=marking.pag.heads)
            conflicts.update(found)

    def _separations(self, untested: list[Edge]) -> Separations:
        if not self.surveys:
            return Recorded(self.engine.sepsets())
        self._surveyed = self._surveyed or Surveyed(self.engine, self.max_sets)
        self._surveyed.unsure = set(untested)
        self._surveyed.weigh_unshielded()
        return self._surveyed


def contradicted(pag: Pag) -> list[Edge]:
    """The arrows on a directed path to b from a node that an arrowhead says is no ancestor of b.

    >>> contradicted(Pag([0b110, 0b101, 0b011], [0b100, 0b001, 0b011], [0, 0b001, 0b010]))
    [(0, 1), (1, 2)]
    """
    ancestors = ancestors_of(pag.parents)
    found: Graph = [0] * len(ancestors)
    for start, heads in enumerate(pag.heads):
        for end in (end for end in members(heads) if contains(ancestors[end], start)):
            between = sum(1 << v for v in members(ancestors[end]) if contains(ancestors[v], start))
            for v in members(between):
                found[v] |= pag.parents[v] & between
    return edges_of(Dag(tuple(found)).skeleton)
