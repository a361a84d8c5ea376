import networkx as nx
import pytest

import pit_ref
from pit_ref.experiments.metrics import compare, compare_marks
from pit_ref.graphs.comparison import cpdag_of, graph_of

TRUTH = nx.DiGraph(["AC", "BC", "CD", "EF"])  # E – F is undirected in its class.


def test_an_exact_result_has_no_error():
    scores = compare(pit_ref.learn(pit_ref.Oracle(TRUTH)), TRUTH)
    assert scores == (0, 0, 0, 0, 0, 1, 1, 1, 1)


def test_each_kind_of_error_is_counted():
    learned = nx.DiGraph(["AC", "DC", "EF", "AE", "EA", "BF"])
    scores = compare(learned, TRUTH)
    assert (scores.missing, scores.extra, scores.shd, scores.shd_percent) == (1, 2, 3, 75)
    assert scores.cpdag_shd == 5  # Those three, one reversed and one needlessly directed
    assert (scores.precision, scores.recall) == (3 / 5, 3 / 4)
    assert (scores.arrow_precision, scores.arrow_recall) == pytest.approx((1 / 4, 1 / 3))


def test_an_equivalent_dag_has_the_same_class():
    assert compare(cpdag_of(nx.DiGraph(["AC", "BC", "CD", "FE"])), TRUTH).cpdag_shd == 0


def test_each_kind_of_wrong_mark_is_counted():
    truth = nx.DiGraph(["AB", "UB", "UC", "DC", "CE"])  # A o→ B ↔ C ←o D, and C → E
    edges = {"AB": "->", "BC": ">>", "CE": "o>", "AD": "oo"}
    marks = {(x, y): m[ends.index(y)] for ends, m in edges.items() for x, y in (ends, ends[::-1])}
    scores = compare_marks(graph_of("ABCDE", marks), truth, hidden=["U"])
    assert (scores.missing, scores.extra, scores.pag_shd, scores.wrong_marks) == (1, 1, 4, 6)
    assert (scores.arrowhead_precision, scores.arrowhead_recall) == (1, 4 / 5)
    assert (scores.tail_precision, scores.tail_recall) == (0, 0)
