"""Pictures at the size limit, on the shapes of graph that are slowest to lay out."""

import networkx as nx
import pytest

from pit_ref.reports.drawing import draw_difference

SHAPES = {
    "sparse": nx.gnm_random_graph(500, 1000, seed=0),
    "dense": nx.gnm_random_graph(100, 1000, seed=0),
    "nearly complete": nx.gnm_random_graph(40, 700, seed=0),
    "complete": nx.complete_graph(45),
    "long edges": nx.circulant_graph(500, [1, 250]),
    "two hubs": nx.complete_bipartite_graph(2, 498),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_two_panels_as_svg(shape, benchmark, tmp_path):
    dag, path = nx.DiGraph(sorted(map(sorted, SHAPES[shape].edges))), tmp_path / "a.svg"
    benchmark.pedantic(draw_difference, (dag, dag, path), rounds=1)
    assert path.read_text(encoding="utf-8").count('class="edge') >= 2 * len(dag.edges)
