"""The layout's promises, measured on its geometry."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pit_ref.graphs.comparison import links
from pit_ref.pictures.arrangement import arrange


def arranged(graph):
    return arrange(list(graph), list(links(graph)))


def assert_sound(graph):
    """Nodes are apart, and each route joins its own two nodes."""
    layout = arranged(graph)
    half = {v: np.array([36 * width, 15]) for v, width in layout.widths.items()}
    for a, b in combinations(graph, 2):
        assert (abs(layout.centres[a] - layout.centres[b]) > half[a] + half[b]).any()
    for a, b in graph.edges:
        for v, tip in zip((a, b), layout.route(a, b)[[0, -1]], strict=True):
            assert (abs(tip - layout.centres[v]) < half[v] + 4).all()


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), max_size=40))
def test_any_graph_is_laid_out_even_with_cycles_and_loops(edges):
    assert_sound(nx.DiGraph(edges))


def test_a_graph_too_tangled_for_layers_is_laid_out():
    dag = nx.path_graph(220, nx.DiGraph)
    dag.add_edges_from((v, v + 110) for v in range(110))
    assert_sound(dag)


def test_arrows_point_down_and_the_layout_repeats(witness):
    layout, again = arranged(witness), arranged(witness)
    assert all(layout.centres[a][1] > layout.centres[b][1] for a, b in witness.edges)
    assert all((layout.centres[v] == again.centres[v]).all() for v in witness)


@pytest.mark.parametrize("seed", range(3))
def test_an_undirected_tree_hangs_from_one_root(seed):
    tree = nx.random_labeled_tree(40, seed=seed)
    height = {v: y for v, (_, y) in arranged(tree.to_directed()).centres.items()}
    assert sum(all(height[u] < height[v] for u in tree[v]) for v in tree) == 1


def test_isolated_nodes_beside_a_wide_graph_make_it_no_wider():
    star = nx.DiGraph((0, leaf) for leaf in range(1, 20))
    width = arranged(star).size[0]
    star.add_nodes_from(range(20, 50))
    assert arranged(star).size[0] == width


def test_isolated_nodes_fill_a_block():
    width, height = arranged(nx.empty_graph(200, nx.DiGraph)).size
    assert 0.5 < width / height < 3
