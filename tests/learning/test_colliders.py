"""How each orientation weighs answers that disagree."""

import math

import numpy as np
import pytest

from pit_ref.algorithms.orientation import orient
from pit_ref.graphs.dag import Dag
from pit_ref.learning.colliders import Triple, best_p_values, surveyed_colliders
from pit_ref.learning.engines import SetTable
from pit_ref.learning.robust import orient_robustly
from pit_ref.sets import members, node_set

PATH = Dag.from_edges(3, [(0, 1), (1, 2)]).skeleton
TRIPLE = Triple(0, 1, 2)
ALPHA = 0.05


def drawn(arrows):
    return Dag(tuple(arrows)).edges


def surveying(*answers):
    def survey(graph, rows):
        survey.calls.append((graph, rows))
        return np.array([answers[len(survey.calls) - 1]], float)

    survey.calls = []
    return survey


def test_under_the_plain_rule_the_first_arrow_stays():
    path, arrows = Dag.from_edges(4, [(0, 1), (1, 2), (2, 3)]).skeleton, [7] * 4
    orient(path, SetTable(), arrows)
    assert drawn(arrows) == ((0, 1), (2, 1), (3, 2))


@pytest.mark.parametrize(("with_z", "ratio"), [(0.01, 50), (0.048, 0.5 / 0.048), (0.052, None)])
def test_a_collider_needs_ten_times_the_p_value(with_z, ratio):
    survey = surveying((0.5, with_z))
    found = surveyed_colliders(PATH, SetTable({(0, 2): 0b11000}), [], ALPHA, survey)
    assert found == ({TRIPLE: round(math.log(ratio), 5)} if ratio else {})
    assert survey.calls == [(PATH, [(*TRIPLE, 0, 3)])]


def test_if_no_final_neighbours_separate_a_stable_run_asks_those_of_the_level():
    survey = surveying((0.0, ALPHA), (0.9, 0.0))
    found = surveyed_colliders(PATH, SetTable({(0, 2): 0b1000}), ["0", "1"], ALPHA, survey)
    assert list(found) == [TRIPLE]
    assert survey.calls[1] == ("1", [(*TRIPLE, 1, 1)])


@pytest.mark.parametrize(("sepset", "colliders"), [(0b1000, {TRIPLE: 2.99573}), (0b10, {})])
def test_if_no_final_neighbours_separate_an_unstable_run_trusts_its_set(sepset, colliders):
    sepsets = SetTable({(0, 2): sepset})
    assert surveyed_colliders(PATH, sepsets, [], ALPHA, surveying((0.01, 0.01))) == colliders


@pytest.mark.parametrize(
    ("sizes", "max_sets", "tried"),
    [
        ((0, 9), 6, {0, 1, 2, 3, 4}),
        ((1, 2), 6, {1, 2}),
        ((0, 4), 5, {0, 1, 3, 4}),
        ((0, 3), 1, {0, 1}),
    ],
)
def test_a_survey_tries_whole_sizes_within_its_limit(sizes, max_sets, tried):
    """Node 0 has the neighbours 1 to 4, and node 5 has 1."""
    graph = Dag.from_edges(6, [(0, 1), (0, 2), (0, 3), (0, 4), (5, 1)]).skeleton
    asked = []

    class Examiner:
        def p_value(self, x, y, given):
            asked.append((x, len(list(members(given)))))
            return {node_set([2]): 0.7, node_set([1]): 0.4}.get(given, 0.1)

    best_p_values(Examiner(), graph, [(0, 1, 5, *sizes)], max_sets, best := np.zeros((1, 2)))
    assert [size for x, size in asked if x == 0] == [
        k for k in sorted(tried) for _ in range(math.comb(4, k))
    ]
    assert [size for x, size in asked if x == 5] == sorted(tried & {0, 1})
    assert best.tolist() == [[0.7, 0.4]]


def test_arrows_that_would_close_a_cycle_are_withdrawn_and_listed():
    ring = [(0, 1), (1, 2), (0, 2)]
    graph = Dag.from_edges(6, [*ring, (3, 0), (4, 1), (5, 2)]).skeleton
    colliders = dict.fromkeys([Triple(2, 0, 3), Triple(0, 1, 4), Triple(1, 2, 5)], 1.0)
    arrows, conflicts = orient_robustly(graph, colliders)
    assert (drawn(arrows), conflicts) == (((3, 0), (4, 1), (5, 2)), sorted(ring))
