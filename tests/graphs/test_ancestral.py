"""The two methods for the true PAG."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from pit_ref.graphs.ancestral import mag_classes
from pit_ref.graphs.classes import shapes
from pit_ref.graphs.comparison import Flaw, flaws, graph_of, links, marks_of, pag_of
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.generators import confounded
from pit_ref.graphs.invariance import shared_marks
from pit_ref.graphs.pag import mag_of
from pit_ref.sets import node_set


@pytest.mark.parametrize(("n", "classes"), [(2, 2), (3, 11), (4, 248), (5, 24_259)])
def test_the_number_of_labelled_classes(n, classes):
    assert sum(len(mag_classes(s).heads) * len(s.labellings) for s in shapes(n)) == classes


@pytest.mark.parametrize("shape", [*shapes(4), *shapes(5), *shapes(6)[30:120:9]], ids=str)
def test_the_solver_finds_the_marks_that_the_listed_class_shares(shape):
    classes = mag_classes(shape)
    for i, listed in enumerate(zip(classes.heads.tolist(), classes.parents.tolist(), strict=True)):
        members = classes.members(i)
        for dag in (members[0], members[-1]):
            assert shared_marks(mag_of(dag, shape.n))[1:] == listed


@pytest.mark.parametrize("family", confounded.FAMILIES)
def test_a_mag_joins_the_pairs_that_no_observed_set_separates(family):
    rng, n = np.random.default_rng(0), 7
    for dag in (family(rng, n) for _ in range(15)):
        assert nx.is_directed_acyclic_graph(dag.to_networkx())
        marks = mag_of(dag, n).marks()
        for x, y in combinations(range(n), 2):
            sets = (given for given in range(1 << n) if not given & node_set([x, y]))
            assert ((x, y) in marks) != any(dag.separated(x, y, given) for given in sets)


def test_a_graph_that_is_not_maximal_is_no_member_of_the_class():
    """With 0 ↔ 1, no set would block 2 ↔ 4 ↔ 0 ↔ 1."""
    edges = [(0, 1), (0, 4), (2, 0), (2, 4), (3, 1), (3, 4), (4, 1)]
    assert shared_marks(mag_of(Dag.from_edges(5, edges), 5)).marks()[1, 0] == "-"


def test_pags_are_compared_mark_by_mark():
    truth = pag_of(nx.DiGraph(["AB", "UB", "UC", "DC"]), "U")
    learned = graph_of("ABCD", marks_of(truth) | {("B", "A"): "-"})
    assert [str(link) for link in links(learned)] == ["A → B", "B ↔ C", "D o→ C"]
    assert flaws(truth, learned) == {("A", "B", "->"): Flaw.MISDIRECTED}
    assert not flaws(truth, truth)
