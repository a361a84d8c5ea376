"""The enumerator against the published counts, and the CPDAG against its definition."""

from collections import defaultdict
from functools import reduce
from itertools import combinations
from operator import and_

import pytest
from hypothesis import given

from pit_ref.graphs import definitions as paper
from pit_ref.graphs.classes import labelled_classes, labelled_dags, shapes
from pit_ref.graphs.dag import Dag
from pit_ref.sets import members
from pit_ref.strategies import dags

LABELLED_DAGS = [1, 3, 25, 543, 29_281, 3_781_503]  # OEIS A003024
LABELLED_CLASSES = [1, 2, 11, 185, 8_782, 1_067_825, 312_510_571]  # OEIS A007984
UNLABELLED_DAGS = [1, 2, 6, 31, 302, 5_984]  # OEIS A003087


def separations(dag):
    return frozenset(
        (x, y, observed)
        for x, y in combinations(range(dag.n), 2)
        for observed in paper.subsets(paper.others(dag.n, x, y))
        if dag.separated(x, y, observed)
    )


@pytest.mark.parametrize(("n", "published"), list(enumerate(LABELLED_CLASSES, 1)))
def test_number_of_classes(n, published):
    assert sum(len(shape.classes()) * len(shape.labellings) for shape in shapes(n)) == published


@pytest.mark.parametrize(("n", "published"), list(enumerate(LABELLED_DAGS, 1)))
def test_number_of_dags(n, published):
    assert sum(len(shape.dags()) * len(shape.labellings) for shape in shapes(n)) == published


def test_number_of_dags_up_to_renaming():
    assert [sum(len(s.dags_up_to_renaming()) for s in shapes(n)) for n in range(1, 7)] == list(
        UNLABELLED_DAGS
    )


def test_nothing_is_listed_twice():
    assert len(set(labelled_dags(5))) == LABELLED_DAGS[4]
    assert len({separations(dag) for dag in labelled_classes(5)}) == LABELLED_CLASSES[4]


def test_compelled_arrows_are_those_shared_by_all_dags_with_the_same_separations():
    for shape in (*shapes(4), *shapes(5), *shapes(6)[::6]):
        classes = defaultdict(list)
        for dag in shape.dags():
            classes[separations(dag)].append(dag)
        for equivalent in classes.values():
            columns = zip(*(dag.parents for dag in equivalent), strict=True)
            shared = tuple(reduce(and_, column) for column in columns)
            assert {dag.compelled for dag in equivalent} == {shared}


@given(dags(max_nodes=12))
def test_compelled_arrows_agree_with_pgmpy(graph):
    theirs = pytest.importorskip("pgmpy.base").DAG()
    theirs.add_nodes_from(list(graph))
    theirs.add_edges_from(list(graph.edges))
    compelled = Dag.from_networkx(graph).compelled
    assert {(a, b) for b in graph for a in members(compelled[b])} == theirs.to_pdag().directed_edges
