"""Orientation from answers that may disagree: free of node order and of directed cycles."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from pit_ref.graphs.dag import Edge
from pit_ref.graphs.meek import direct, is_forced, is_undirected
from pit_ref.learning.colliders import Triple
from pit_ref.sets import Graph, NodeSet, contains, members, minus, node_set, size, union_over


def orient_robustly(
    graph: Graph, colliders: Mapping[Triple, float]
) -> tuple[list[NodeSet], list[Edge]]:
    """The arrows, and the edges on which the evidence conflicts.

    Colliders are drawn from the weightiest down, then Meek's rules run in rounds. Equal weights
    and all the arrows of a round are drawn at once, so no choice rests on the order of the nodes.
    """
    drawing = _Drawing(graph)
    tiers = defaultdict(list)
    for triple, weight in colliders.items():
        tiers[weight].append(triple)
    for weight in sorted(tiers, reverse=True):
        drawing.draw([arrow for triple in tiers[weight] for arrow in drawing.collider(triple)])

    touched = set(range(len(graph)))
    while touched:
        nearby = {arc for v in touched for w in members(graph[v]) for arc in ((v, w), (w, v))}
        drawn = drawing.draw([arc for arc in nearby if drawing.is_forced(*arc)])
        touched = {v for arrow in drawn for v in arrow}
    return drawing.arrows, sorted(drawing.conflicts)


class _Drawing:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.arrows = [0] * len(graph)
        self.heads = [0] * len(graph)  # The same arrows, by their tails
        self.conflicts: set[Edge] = set()
        self.tied: set[Edge] = set()  # Conflicts with no stronger side, which stay undirected

    def collider(self, triple: Triple) -> list[Edge]:
        """Its two arrows, or none if a weightier collider has pointed one of them away."""
        x, z, y = triple
        opposed = [_edge(tail, z) for tail in (x, y) if contains(self.arrows[tail], z)]
        self.conflicts.update(opposed)
        return [] if opposed else [(x, z), (y, z)]

    def is_forced(self, a: int, b: int) -> bool:
        return self._is_open(a, b) and is_forced(self.graph, self.arrows, a, b)

    def draw(self, arrows: Iterable[Edge]) -> set[Edge]:
        """Draw them together, then take back each that lies on a cycle or opposes another."""
        new = {arrow for arrow in arrows if self._is_open(*arrow)}
        opposed = {(a, b) for a, b in new if (b, a) in new}
        for a, b in new - opposed:
            direct(self.arrows, a, b)
            direct(self.heads, b, a)
        cyclic = {(a, b) for a, b in new - opposed if self._leads_to(b, a)}
        for a, b in opposed | cyclic:
            self.arrows[b] = minus(self.arrows[b], a)
            self.heads[a] = minus(self.heads[a], b)
            self.tied.add(_edge(a, b))
            self.conflicts.add(_edge(a, b))
        return new - opposed - cyclic

    def _is_open(self, a: int, b: int) -> bool:
        return is_undirected(self.arrows, a, b) and _edge(a, b) not in self.tied

    def _leads_to(self, a: int, b: int) -> bool:
        """Searches from both ends, since in a large graph one of them usually runs out soon."""
        after_a = down = node_set([a])
        before_b = up = node_set([b])
        while down and up and not after_a & before_b:
            if size(after_a) <= size(before_b):
                down = union_over(self.heads, down) & ~after_a
            else:
                up = union_over(self.arrows, up) & ~before_b
            after_a, before_b = after_a | down, before_b | up
        return bool(after_a & before_b)


def _edge(a: int, b: int) -> Edge:
    return min(a, b), max(a, b)
