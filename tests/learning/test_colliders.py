"""How each orientation weighs answers that disagree."""

import math
from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import pit_ref
from pit_ref.algorithms.orientation import orient
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.meek import Pdag
from pit_ref.graphs.undirected import edges_of
from pit_ref.independence.source import Source
from pit_ref.learning.colliders import NON_COLLIDER, OPEN, surveyed_weight
from pit_ref.learning.robust import Drawing, orient_robustly
from pit_ref.sets import members
from pit_ref.sets.pair_table import SetTable


class Scripted(Source):
    """`AB/C=0.3` is the p-value of A and B given C. All others are 0."""

    statistical, alpha = True, 0.05

    def __init__(self, nodes, script):
        self.nodes, self.asked, self.script = tuple(nodes), [], {}
        for fact in script.split():
            question, p = fact.split("=")
            self.script[tuple(map(frozenset, question.split("/")))] = float(p)

    def p_value(self, x, y, given):
        names = self.nodes
        question = frozenset((names[x], names[y])), frozenset(names[v] for v in members(given))
        self.asked.append(question)
        return self.script.get(question, 0.0)


def arrows(nodes, script, *algorithm, **options):
    result = pit_ref.learn(Scripted(nodes, script), *algorithm, **options)
    return " ".join(sorted(map("".join, result.directed_edges)))


def test_under_the_plain_rule_the_first_arrow_stays():
    pdag = Pdag.undirected(Dag.from_edges(4, [(0, 1), (1, 2), (2, 3)]).skeleton)
    orient(pdag, SetTable())
    assert Dag(tuple(pdag.arrows)).edges == ((0, 1), (2, 1), (3, 2))


@pytest.mark.parametrize(
    ("without_z", "with_z", "weight"),
    [
        (0.5, 0.01, round(math.log(50), 5)),
        (0.5, 0.052, OPEN),
        (0.06, 0.9, OPEN),
        (0.02, 0.9, OPEN),
        (0.008, 0.9, NON_COLLIDER),
        (0.04, 0.0, OPEN),
        (0.0, 0.04, OPEN),
    ],
)
def test_a_triple_needs_evidence_either_way(without_z, with_z, weight):
    assert surveyed_weight(without_z, with_z, 0.05) == weight


@pytest.mark.parametrize(
    ("third", "expected"),
    [
        ("AD/C=0.5 BD/C=0.5", "AC BC CD"),
        ("AD/=0.5 AD/C=0.3 BD/=0.5 BD/C=0.3", "AC BC"),
        ("AD/=0.5 BD/=0.5", "AC BC DC"),
    ],
)
def test_only_a_sure_non_collider_sends_an_arrow_on(third, expected):
    assert arrows("ABCD", f"AB/=0.5 {third}") == expected


@pytest.mark.parametrize("algorithm", ["pc-stable", "pc"])
def test_a_separating_node_that_is_no_longer_a_neighbour_still_counts(algorithm):
    assert arrows("ABCDE", "AB/D=0.5 AD/CE=0.5 BD/CE=0.5 AE/CD=0.5 BE/CD=0.5", algorithm).count(
        "AC BC"
    )


@pytest.mark.parametrize(("max_sets", "sizes"), [(6, {0: 1, 1: 4, 2: 3}), (5, {0: 1, 1: 4})])
def test_a_survey_tries_whole_sizes_within_its_limit(max_sets, sizes):
    """Y is separated from A's four neighbours by A, and only W lies between them.

    No pair with W is asked, since W alone has settled the triple.
    """
    apart = ["AY/W=0.5", *(f"Y{v}/=0.5 W{v}/=0.5" for v in "BCD")]
    source = Scripted(
        "ABCDWY", " ".join(apart + [f"{a}{b}/=0.5" for a, b in combinations("BCD", 2)])
    )
    pit_ref.learn(source, "pit-stable", max_sets=max_sets)
    assert Counter(len(given) for pair, given in source.asked if pair == set("AY")) == sizes


def test_arrows_that_would_close_a_cycle_are_withdrawn_and_listed():
    ring = [(0, 1), (1, 2), (0, 2)]
    drawing = Drawing.blank(Dag.from_edges(6, [*ring, (3, 0), (4, 1), (5, 2)]).skeleton, [0] * 6)
    orient_robustly(drawing, [(2, 0, 3), (0, 1, 4), (1, 2, 5)], [1.0] * 3, [], False)
    assert Dag(tuple(drawing.pdag.arrows)).edges == ((3, 0), (4, 1), (5, 2))
    assert edges_of(drawing.conflicts) == sorted(ring)


def test_an_untested_edge_has_no_p_value_and_makes_no_collider():
    nothing = " ".join(f"BC/{given}=nan" for given in ("", "A"))
    result = pit_ref.learn(Scripted("ABC", f"AC/=0.5 {nothing}"))
    assert (result.untested, result.directed_edges) == ([("B", "C")], [])
    assert ("B", "C") not in result.p_values
    assert result.p_values["B", "A"] == result.p_values.get(("B", "A")) == 0
    assert "Untested" in " ".join(result.notes)


def test_independent_causes_are_never_made_effects():
    for seed in range(20):
        values = np.random.default_rng(seed).normal(size=(1000, 6))
        values[:, 5] += 0.2 * values[:, :5].sum(axis=1)
        assert not [edge for edge in pit_ref.learn(values).directed_edges if edge[0] == 5]


def test_a_chordless_cycle_is_a_conflict_and_still_gives_a_dag():
    precision = np.eye(4) + 0.4 * np.array([[0, 1, 0, 1], [1, 0, 1, 0]] * 2)
    rows = np.random.default_rng(0).multivariate_normal(np.zeros(4), np.linalg.inv(precision), 5000)
    result = pit_ref.learn(pd.DataFrame(rows, columns=[*"ABCD"]))
    assert (
        result.conflicts == result.undirected_edges == [tuple(e) for e in ("AB", "AD", "BC", "CD")]
    )
    assert "No DAG has exactly this graph" in result.notes[0]
    Dag.from_networkx(result.to_dag())


def test_the_edges_to_expect_by_chance_are_told():
    result = pit_ref.learn(np.random.default_rng(0).normal(size=(500, 100)))
    edges = len(result.directed_edges + result.undirected_edges)
    assert 30 < edges < 70
    assert result.settings["expected_by_chance"] == pytest.approx(edges, abs=6)
    assert any("by chance" in note for note in result.notes)
