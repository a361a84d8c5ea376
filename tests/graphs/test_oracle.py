"""The oracle against Definition 5, networkx and pgmpy."""

from itertools import combinations, permutations

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pit_ref import InputError, Oracle
from pit_ref.graphs import definitions as paper
from pit_ref.graphs.classes import shapes
from pit_ref.graphs.reading.documents import graph_from_json
from pit_ref.strategies import dags


@st.composite
def questions(draw):
    dag = draw(dags(min_nodes=2, max_nodes=14))
    x, y, *rest = draw(st.permutations(list(dag)))
    return dag, x, y, set(rest[: draw(st.integers(0, min(4, len(rest))))])


def test_walks_agree_with_trails_on_every_dag_of_5_nodes():
    for dag in (dag for shape in shapes(5) for dag in shape.dags()):
        for x, y in combinations(range(5), 2):
            for observed in paper.subsets(paper.others(5, x, y)):
                expected = paper.d_separated(dag, x, y, observed)
                assert dag.separated(x, y, observed) == dag.separated(y, x, observed) == expected


@settings(max_examples=300)
@given(questions())
def test_agrees_with_networkx(question):
    dag, x, y, observed = question
    assert Oracle(dag).independent(x, y, observed) == nx.is_d_separator(dag, x, y, observed)


@given(questions())
def test_agrees_with_pgmpy(question):
    dag, x, y, observed = question
    theirs = pytest.importorskip("pgmpy.base").DAG()
    theirs.add_nodes_from(list(dag))
    theirs.add_edges_from(list(dag.edges))
    connected = theirs.is_dconnected(x, y, observed=list(observed))
    assert Oracle(dag).independent(x, y, observed) != connected


def test_names_need_only_be_hashable():
    for a, b, c in permutations([("tuple", 1), frozenset(), 2.5]):
        oracle = Oracle(nx.DiGraph([(a, b), (b, c)]))
        assert oracle.independent(a, c, [b])
        assert not oracle.independent(a, c)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (("A", "C", "A"), "'A' is both tested and in the conditioning set"),
        (("A", "C", "C"), "'C' is both tested and in the conditioning set"),
        (("A", "Q", ""), "unknown node 'Q'"),
        (("A", "C", "Z"), "unknown node 'Z'"),
        (("A", "A", ""), "'A' is tested against itself"),
    ],
)
def test_an_ill_formed_question_names_its_fault(question, cause):
    with pytest.raises(InputError, match=cause):
        Oracle(nx.DiGraph(["AB", "BC"])).independent(*question)


@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        (nx.DiGraph(["AB", "BC", "CA"]), "cycle: A → B → C → A"),
        (nx.DiGraph(["AA"]), "cycle: A → A"),
        (nx.Graph(["AB"]), "DiGraph, not Graph"),
    ],
)
def test_only_a_dag_makes_an_oracle(graph, cause):
    with pytest.raises(InputError, match=cause):
        Oracle(graph)


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ([], "must have the form"),
        ({"nodes": [0, 0], "edges": []}, "node 0 is repeated"),
        ({"nodes": [[0]], "edges": []}, "neither text nor an integer"),
        ({"nodes": [0, 1], "edges": [[0]]}, "not a pair"),
        ({"nodes": [0, 1], "edges": [[0, 2]]}, "unknown node 2"),
        ({"nodes": [0, 1], "edges": [[0, 1], [1, 0]]}, "cycle"),
    ],
)
def test_a_bad_json_graph_names_its_fault(document, cause):
    with pytest.raises(InputError, match=cause):
        graph_from_json(document)
