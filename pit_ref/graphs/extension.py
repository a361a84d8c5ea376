"""From a partially directed graph to a DAG with its arrows and no other immorality.

Such a DAG has a last node: one with no arrow out, whose undirected neighbours can all point to it
without colliding. Taking such nodes away in turn finds one (Dor and Tarsi 1992).
"""

from heapq import heapify, heappop, heappush

from pit_ref.graphs.dag import Dag, Edge
from pit_ref.graphs.undirected import reachable
from pit_ref.sets import Graph, NodeSet, all_nodes, contains, first, members, minus, node_set


class Peeling:
    """
    >>> square = Peeling(Dag.from_edges(4, [(0, 1), (1, 2), (2, 3), (0, 3)]).skeleton, [0] * 4)
    >>> square.obstacles()
    [(0, 1), (0, 3), (1, 2), (2, 3)]
    """

    def __init__(self, graph: Graph, arrows: Graph) -> None:
        self.graph, self.arrows, self.heads = graph, arrows, Dag(tuple(arrows)).children
        self.lines = [graph[v] & ~arrows[v] & ~self.heads[v] for v in range(len(graph))]

    def obstacles(self) -> list[Edge]:
        """The edges that prevent such a DAG: none exactly if there is one.

        They are the arrows on directed cycles, and the undirected edges of which some must collide.
        """
        found = []
        for part in self._parts(self._peeled(all_nodes(self.graph))[1]):
            stuck = self._peeled(part)[1]
            for a in members(stuck):
                found += [(a, b) for b in members(self.lines[a] & stuck) if a < b]
                before = reachable(self.arrows, node_set([a]), stuck, self.heads[a])
                found += [(min(a, b), max(a, b)) for b in members(before)]
        return sorted(found)

    def order(self) -> list[int] | None:
        """Causes before effects, or None if the arrows have a cycle.

        Where the undirected edges of this order collide, they are among the `obstacles`.
        """
        order, rest = self._peeled(all_nodes(self.graph))
        for part in self._parts(rest):
            peeled, stuck = self._peeled(part)
            forced, stuck = self._peeled(stuck, may_collide=True)
            if stuck:
                return None
            order += peeled + forced
        return order[::-1]

    def _peeled(self, nodes: NodeSet, may_collide: bool = False) -> tuple[list[int], NodeSet]:
        """The nodes that can be taken away, last first, and those left.

        Arrows into these nodes from outside count, and arrows out of them do not.
        """
        peeled, waiting = [], [-v for v in members(nodes)]
        heapify(waiting)
        while waiting:
            v = -heappop(waiting)
            if not contains(nodes, v) or self.heads[v] & nodes:
                continue
            lines = self.lines[v] & nodes
            parents = lines | self.arrows[v]
            if may_collide or not any(minus(parents, w) & ~self.graph[w] for w in members(lines)):
                peeled.append(v)
                nodes = minus(nodes, v)
                for w in members(parents & nodes):
                    heappush(waiting, -w)
        return peeled, nodes

    def _parts(self, nodes: NodeSet) -> list[NodeSet]:
        """The sets of nodes that reach one another by arrows and undirected edges, effects first.

        No part has a say in how the edges of another are directed.
        """
        forth = [lines | heads for lines, heads in zip(self.lines, self.heads, strict=True)]
        back = [lines | tails for lines, tails in zip(self.lines, self.arrows, strict=True)]
        parts, pending = [], [nodes]
        while pending:
            if rest := pending.pop():
                start = node_set([first(rest)])
                after = reachable(forth, start, rest, rest)
                part = reachable(back, start, after, after)
                if part == rest:
                    parts.append(part)
                else:
                    pending += [rest & ~after, part, after & ~part]
        return parts
