"""Where the nodes stand and the edges run. Graphviz decides; units are points, and y runs up."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import networkx as nx
import numpy as np
from pygraphviz import AGraph

from pit_ref.errors import InputError
from pit_ref.graphs.comparison import Link
from pit_ref.pictures import marks
from pit_ref.pictures.fonts import load_fonts
from pit_ref.pictures.marks import INCH, Attributes

MAX_NODES, MAX_EDGES = 500, 1000
PORT_WIDTH = 11  # What each edge needs of a node's side, for arrowheads to stay apart
COMPONENT_GAP, LEAST_ROW = 28, 480
LEAST_GAP, MOST_GAP, GAP_PER_EDGE = 46, 400, 2.5  # Between two layers
# The time of `dot` grows with the layers that edges skip, summed over the edges. Past the first
# of these sums it polishes less. Past the second, springs take the place of layers.
MOST_SKIPS_TO_POLISH, MOST_SKIPS_IN_LAYERS = 2000, 10_000


@dataclass(frozen=True)
class Arrangement:
    """A route is the tip at one end, the control points of a cubic spline, and the other tip.

    The spline stops an arrowhead short of each tip, so one route serves either direction or none.
    """

    size: np.ndarray
    centres: dict[Hashable, np.ndarray]
    widths: dict[Hashable, float]  # In inches
    routes: dict[tuple[Hashable, Hashable], np.ndarray]

    def route(self, a: Hashable, b: Hashable) -> np.ndarray:
        return self.routes[a, b] if (a, b) in self.routes else self.routes[b, a][::-1]


def require_drawable(n_nodes: int, n_edges: int = 0) -> None:
    for count, limit, things in ((n_nodes, MAX_NODES, "nodes"), (n_edges, MAX_EDGES, "edges")):
        if count > limit:
            raise InputError(f"too large to draw: {count:,} {things}, and the limit is {limit:,}")


def arrange(names: Sequence[Hashable], links: Sequence[Link], stretch: float = 1) -> Arrangement:
    """In layers, from the top left at (0, 0). Of arrows in a cycle, the last one points up.

    `stretch` lengthens the edges.

    >>> centres = arrange("AB", [Link("B", "A", "->")]).centres
    >>> bool(centres["B"][1] > centres["A"][1])
    True
    """
    require_drawable(len(names), len({frozenset(link[:2]) for link in links}))
    number = {name: v for v, name in enumerate(names)}
    numbered = [Link(number[a], number[b], ends) for a, b, ends in links]
    dag = _downward(len(names), numbered)
    layer = _layers(dag)
    skips = sum(layer[b] - layer[a] - 1 for a, b in dag.edges)
    dag.add_edges_from((a, b) for a, b, _ in numbered if a == b)  # Loops, which have no layers
    components = sorted(nx.weakly_connected_components(dag), key=len, reverse=True)
    parts = [_component(dag, sorted(nodes), names, layer, skips, stretch) for nodes in components]
    return _packed(parts)


def _component(
    dag: nx.DiGraph,
    nodes: list[int],
    names: Sequence[Hashable],
    layer: dict[int, int],
    skips: int,
    stretch: float,
) -> Arrangement:
    edges, layered = list(dag.edges(nodes)), skips <= MOST_SKIPS_IN_LAYERS
    # Wide layers stand further apart, or the edges between them would lie flat.
    widest = max(Counter(layer[b] for _, b in edges).values(), default=0)
    gap = stretch * np.clip(widest * GAP_PER_EDGE, LEAST_GAP, MOST_GAP)
    graph = new_graph(nodesep=0.3, ranksep=gap / INCH)
    for v in nodes:
        ports = max(dag.in_degree[v], dag.out_degree[v], 3) if layered else 3
        graph.add_node(v, **marks.node(names[v]), width=ports * PORT_WIDTH / INCH)
    graph.add_edges_from(edges, dir="both")
    if layered:
        graph.layout("dot", "-Gnslimit=1 -Gmclimit=0.2" if skips > MOST_SKIPS_TO_POLISH else "")
    else:
        spring = stretch * (1 + len(edges) / len(nodes) / 2)  # In inches, and longer if dense
        graph.layout("neato", f"-Elen={spring} -Goverlap=vpsc -Gsep=+20 -Gmaxiter=100")

    corner, far_corner = _points(graph.graph_attr["bb"])
    routes = {}
    for edge in graph.edges():
        start, end, *spline = _points(edge.attr["pos"]) - corner
        routes[names[int(edge[0])], names[int(edge[1])]] = np.array([start, *spline, end])
    return Arrangement(
        size=far_corner - corner,
        centres={names[int(v)]: _points(v.attr["pos"])[0] - corner for v in graph},
        widths={names[int(v)]: float(v.attr["width"]) for v in graph},
        routes=routes,
    )


def _packed(parts: list[Arrangement]) -> Arrangement:
    """Side by side in rows, which are wide enough to keep the whole roughly square."""
    area = sum((part.size + COMPONENT_GAP).prod() for part in parts)
    room = max([LEAST_ROW, 1.3 * area**0.5, *(part.size[0] for part in parts)])
    whole, left, top = Arrangement(np.zeros(2), {}, {}, {}), 0.0, 0.0
    for part in parts:
        if left + part.size[0] > room:
            left, top = 0, whole.size[1] + COMPONENT_GAP
        right, bottom = part.size + np.array([left, top])
        shift = np.array([left, -bottom])
        whole.centres.update({v: centre + shift for v, centre in part.centres.items()})
        whole.routes.update({edge: route + shift for edge, route in part.routes.items()})
        whole.widths.update(part.widths)
        whole.size[:] = np.maximum(whole.size, (right, bottom))
        left = right + COMPONENT_GAP
    return whole


def new_graph(**attributes: object) -> AGraph:
    load_fonts()
    return AGraph(directed=True, strict=False, **attributes)


def width_of(node: Attributes) -> float:
    graph = new_graph()
    graph.add_node(0, **node)
    graph.layout("dot")
    return float(graph.get_node(0).attr["width"]) * INCH


def _downward(n: int, links: Sequence[Link]) -> nx.DiGraph:
    """Each linked pair once, upper node first. Undirected edges fan out from a central node."""
    lines = nx.Graph([(a, b) for a, b, ends in links if ends[0] == ends[1]])
    depth: dict[Hashable, int] = {}
    for root in sorted(lines, key=lines.degree, reverse=True):
        if root not in depth:
            depth |= nx.single_source_shortest_path_length(lines, root)
    dag = nx.empty_graph(n, nx.DiGraph)
    for a, b, ends in links:
        if ends[0] == ends[1] and depth[b] < depth[a]:
            a, b = b, a
        if a != b:
            dag.add_edge(*((b, a) if nx.has_path(dag, b, a) else (a, b)))
    return dag


def _layers(dag: nx.DiGraph) -> dict[int, int]:
    """A quick guess at each node's layer. The layers of `dot` leave no more skips than these."""
    layer = {v: i for i, nodes in enumerate(nx.topological_generations(dag)) for v in nodes}
    for v in reversed(list(layer)):
        if dag.out_degree[v] >= max(dag.in_degree[v], 1):  # It gains by sinking to its children.
            layer[v] = min(layer[child] for child in dag[v]) - 1
    return layer


def _points(text: str) -> np.ndarray:
    """The (x, y) rows of a Graphviz position, such as `s,1,2 e,7,8 3,4 5,6`."""
    numbers = [word for word in text.replace(",", " ").split() if word not in ("s", "e")]
    return np.array(numbers, float).reshape(-1, 2)
