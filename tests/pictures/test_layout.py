"""The layout's promises, measured on its geometry."""

from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pit_ref.errors import InputError
from pit_ref.experiments.networks import load_network
from pit_ref.graphs.comparison import identifiable, links
from pit_ref.reports.layout.arrange import arrange
from pit_ref.reports.picture.marks import length_of, points_along


@st.composite
def graphs(draw):
    """Sizes, arrows and lines. The arrows may have cycles."""
    n = draw(st.integers(0, 14))
    size = st.tuples(st.integers(36, 300), st.sampled_from([30, 46, 110]))
    arrows, lines = [], []
    for a, b in combinations(range(n), 2):
        kind = draw(st.sampled_from(["none", "none", "none", "forth", "back", "line"]))
        if kind != "none":
            (lines if kind == "line" else arrows).append((b, a) if kind == "back" else (a, b))
    return draw(st.lists(size, min_size=n, max_size=n)), arrows, lines


def inside(box, points, margin):
    x, y = np.transpose(points)
    across = (box.left - margin < x) & (x < box.right + margin)
    return across & (box.top - margin < y) & (y < box.bottom + margin)


def crossings(layout):
    """Every route runs down, so two cross where the difference of their x changes sign."""
    count = 0
    for one, other in combinations(layout.routes.values(), 2):
        y = np.arange(max(one[0, 1], other[0, 1]), min(one[-1, 1], other[-1, 1]))
        gap = np.interp(y, *one.T[::-1]) - np.interp(y, *other.T[::-1])
        count += np.count_nonzero(np.diff(gap > 0))
    return count


def laid_out(graph):
    edges = list(links(nx.convert_node_labels_to_integers(graph)))
    kinds = ([edge[:2] for edge in edges if edge.directed is kind] for kind in (True, False))
    return arrange([(80, 30)] * len(graph), *kinds)


@settings(max_examples=40)
@given(graphs())
@example(([(90, 30)] * 40, [*pairwise(range(40)), (0, 39), (1, 18), (2, 35)], []))
def test_nodes_are_apart_and_edges_touch_only_their_ends(graph):
    sizes, arrows, lines = graph
    layout = arrange(*graph)
    assert len(layout.routes) == len(arrows) + len(lines)
    for v, (width, height) in enumerate(sizes):
        assert layout.boxes[v].width >= width
        assert layout.boxes[v].height >= height
    for a, b in combinations(layout.boxes.values(), 2):
        assert max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom) > 20
    for a, b in arrows + lines:
        route = layout.route(a, b)
        assert inside(layout.boxes[a], route[0], 0.01)
        assert inside(layout.boxes[b], route[-1], 0.01)
        points = points_along(route, np.arange(0, length_of(route)))
        for v, box in layout.boxes.items():
            assert not inside(box, points, -0.01 if v in (a, b) else 1).any()
    ends = [route[i] for route in layout.routes.values() for i in (0, -1)]
    assert all(np.hypot(*(p - q)) > 9 for p, q in combinations(ends, 2))


def test_arrows_point_down_and_the_layout_repeats(witness):
    layout, again = laid_out(witness), laid_out(witness)
    assert all(layout.boxes[a].bottom < layout.boxes[b].top for a, b in witness.edges)
    assert layout.boxes == again.boxes
    assert crossings(layout) == 0


@pytest.mark.parametrize(("name", "most"), [("asia", 0), ("sachs", 1), ("alarm", 8)])
def test_known_networks_have_few_crossings(name, most):
    assert crossings(laid_out(identifiable(load_network(name).dag))) <= most


def test_the_crossing_that_cannot_be_avoided_is_counted():
    assert crossings(laid_out(nx.DiGraph([(0, 2), (0, 3), (1, 2), (1, 3)]))) == 1


@pytest.mark.parametrize("seed", range(3))
def test_a_tree_has_no_crossing(seed):
    assert crossings(laid_out(nx.random_labeled_tree(40, seed=seed).to_directed())) == 0


def test_isolated_nodes_fill_a_block():
    width, height = laid_out(nx.empty_graph(200, nx.DiGraph)).corners()[1]
    assert 0.5 < width / height < 3


def test_a_tangle_is_refused():
    dag = nx.path_graph(300, nx.DiGraph)
    dag.add_edges_from((v, v + 150) for v in range(150))
    with pytest.raises(InputError, match="too tangled"):
        laid_out(dag)
