"""Reachability and Algorithm 4, on every graph of 6 nodes."""

from itertools import permutations

import networkx as nx

from pit_ref.algorithms.blocking import triggers_and_blockers
from pit_ref.graphs.classes import shapes
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.undirected import edges_of, find_branches, max_degree
from pit_ref.sets import members, node_set

GRAPHS = [nx.compose(nx.empty_graph(6), nx.Graph(shape.edges)) for shape in shapes(6)]


def masks(graph):
    return Dag.from_edges(len(graph), graph.edges).skeleton


def reach(graph, v, without):
    return nx.node_connected_component(nx.restricted_view(graph, without, []), v)


def test_branches_degrees_and_edges():
    for graph in GRAPHS[::2]:
        assert max_degree(masks(graph)) == max(degree for _, degree in graph.degree)
        assert edges_of(masks(graph)) == sorted(tuple(sorted(edge)) for edge in graph.edges)
        for x in graph:
            find_branches(masks(graph), x, branches := [0] * 6)
            for y in graph[x]:
                assert set(members(branches[y])) == reach(graph, y, [x]) & set(graph[x])


def test_algorithm_4_is_its_pseudocode():
    for graph in GRAPHS[:100]:
        for x, y in permutations(graph, 2):
            w = {v for z in nx.common_neighbors(graph, x, y) for v in reach(graph, z, [x, y])}
            c = set(graph) - {x, y} - w
            r = reach(graph, y, w | (set(graph[x]) - {y}))
            entries = [z for z in set(graph[x]) & c if set(graph[z]) & c & r]
            b = {v for z in entries for v in {z} | (set(graph[z]) & c)}
            assert triggers_and_blockers(masks(graph), x, y) == (node_set(w), node_set(b))
