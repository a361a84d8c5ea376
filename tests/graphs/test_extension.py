"""DAG extensions and the members of a class, against brute force."""

from itertools import combinations, permutations, product

import numpy as np
import pytest

from pit_ref.graphs.classes import labelled_dags
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.extension import Peeling
from pit_ref.graphs.generators import plain
from pit_ref.graphs.members import class_members, fits, shared_arrows


def colliders(graph, arrows):
    pairs = ((a, z, b) for (a, z), (b, y) in combinations(sorted(arrows), 2) if z == y)
    return {(a, z, b) for a, z, b in pairs if not graph.adjacent(a, b)}


def along(order, graph):
    return {tuple(sorted(edge, key=order.index)) for edge in graph.edges}


def partially_directed():
    rng = np.random.default_rng(0)
    for n, marks in [
        *((4, marks) for marks in product(range(4), repeat=6)),
        *((6, rng.choice(4, 15, p=[0.5, 0.3, 0.15, 0.05])) for _ in range(150)),
    ]:
        pairs = dict(zip(combinations(range(n), 2), marks, strict=True))
        arrows = {pair[:: 1 if mark == 2 else -1] for pair, mark in pairs.items() if mark > 1}
        yield Dag.from_edges(n, (pair for pair, mark in pairs.items() if mark)), arrows


def test_obstacles_are_listed_exactly_when_no_dag_extends_the_graph():
    for graph, arrows in partially_directed():
        peeling = Peeling(graph.skeleton, Dag.from_edges(graph.n, arrows).parents)
        dags = [d for order in permutations(range(graph.n)) if arrows <= (d := along(order, graph))]
        obstacles, own = peeling.obstacles(), colliders(graph, arrows)
        assert (not obstacles) == any(colliders(graph, dag) == own for dag in dags)
        assert (peeling.order() is None) == (not dags)
        if dags:
            dag = along(peeling.order(), graph)
            assert arrows <= dag
            for a, z, b in colliders(graph, dag) - own:
                assert {tuple(sorted((a, z))), tuple(sorted((b, z)))} & set(obstacles)


def test_edges_upstream_of_an_obstacle_are_not_blamed():
    square, above = [(0, 1), (1, 2), (2, 3), (0, 3)], [(4, 5), (5, 6)]
    arrows = [(tail, head) for tail in (4, 6) for head in range(4)]
    graph = Dag.from_edges(7, square + above + arrows)
    assert Peeling(graph.skeleton, Dag.from_edges(7, arrows).parents).obstacles() == sorted(square)


@pytest.mark.parametrize("n", [3, 4])
def test_members_are_the_dags_with_the_same_skeleton_and_colliders(n):
    classes = {}
    for dag in labelled_dags(n):
        classes.setdefault((dag.skeleton, *sorted(colliders(dag, dag.edges))), set()).add(dag)
    for dags in classes.values():
        assert all(set(class_members(dag)) == dags for dag in dags)


def test_shared_arrows_need_not_list_the_whole_class():
    rng = np.random.default_rng(0)
    for _ in range(300):
        dag = plain.random_dag(rng, 8, 1.8)
        known = plain.random_knowledge(rng, dag).on(range(8))
        fitting = [set(each.edges) for each in class_members(dag) if fits(each, known)]
        assert set(Dag(shared_arrows(dag, known)).edges) == set.intersection(*fitting)
