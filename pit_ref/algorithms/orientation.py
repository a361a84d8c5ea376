"""Line 12: colliders from the separating sets, then Meek's rules to a fixed point."""

from pit_ref.compiling.jit import jitable
from pit_ref.graphs.meek import close_under_meek, direct, is_undirected
from pit_ref.sets import Graph, PairTable, above, contains, members


@jitable
def orient(graph: Graph, sepsets: PairTable, arrows: Graph) -> None:
    """The paper's plain rule. Where answers disagree, the arrow drawn first stays."""
    for z in range(len(graph)):
        arrows[z] = 0
    for z in range(len(graph)):
        for x in members(graph[z]):
            for y in members(above(graph[z] & ~graph[x], x)):
                if not contains(sepsets[x, y], z):
                    for tail in (x, y):
                        if is_undirected(arrows, tail, z):
                            direct(arrows, tail, z)
    close_under_meek(graph, arrows)
