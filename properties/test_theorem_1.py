"""Theorem 1: under the oracle, each learner returns the CPDAG.

True of PC, PIT and the repaired BPITs. False of BPIT and Opt-BPIT as printed, which can keep a
false edge. That is too rare for Hypothesis to meet; the compiled search finds it.
"""

from functools import partial

import networkx as nx

from pit_ref import Oracle, claim, evidence, learn
from pit_ref.strategies import dags

CORRECT = "pc", "pc-stable", "pit", "pit-stable", "bpit", "opt-bpit"
PRINTED = "bpit-printed", "opt-bpit-printed"

theorem = partial(
    claim, examples=dags(), evidence=[evidence.every_dag, evidence.random_dags, evidence.hard_dags]
)
proved = partial(theorem, recorded="proved")
refuted = partial(theorem, recorded="refuted", theorem="printed_bpit_keeps_a_false_edge")


@proved(id="theorem-1/{algorithm}", each=CORRECT, theorem="output_is_the_cpdag")
@refuted(id="theorem-1/{algorithm}", each=PRINTED)
def returns_the_cpdag(case, algorithm):
    """{algorithm} returns the CPDAG."""
    return case.run(algorithm).correct


@proved(id="theorem-1/{algorithm}/soundness", each=CORRECT + PRINTED, theorem="true_edges_are_kept")
def is_sound(case, algorithm):
    """{algorithm} loses no true edge."""
    return case.run(algorithm).lost_edges == 0


@proved(id="theorem-1/{algorithm}/completeness", each=CORRECT, theorem="false_edges_are_removed")
@refuted(id="theorem-1/{algorithm}/completeness", each=PRINTED)
def is_complete(case, algorithm):
    """{algorithm} keeps no false edge."""
    return case.run(algorithm).false_edges == 0


@proved(
    id="theorem-1/{algorithm}/orientation",
    each=CORRECT + PRINTED,
    where=lambda case, name: case.run(name).lost_edges == case.run(name).false_edges == 0,
    theorem="true_skeleton_gives_the_cpdag",
)
def orients_the_true_skeleton(case, algorithm):
    """When {algorithm} finds the true skeleton, its arrows are those of the CPDAG."""
    return case.run(algorithm).wrong_arrows == 0


@theorem(id="theorem-1/robust-orientation", each=["pit-stable"])
@theorem(
    id="theorem-1/robust-orientation/unstable",
    each=["pit"],
    evidence=[evidence.small_classes, evidence.hard_dags],
)
def the_default_orientation_agrees(case, algorithm):
    """Under the oracle, the default orientation gives {algorithm} the CPDAG and no conflict."""
    run = case.run(algorithm, orientation="robust")
    return run.correct and run.conflicts == 0


def test_the_repair_removes_the_edge_that_printed_bpit_keeps():
    dag = nx.empty_graph(7, nx.DiGraph)
    dag.add_edges_from([(0, 5), (1, 0), (1, 4), (2, 0), (2, 3), (3, 5), (4, 0), (6, 4)])
    oracle = Oracle(dag)
    assert (5, 6) not in learn(oracle, "bpit-printed").sepsets
    assert oracle.independent(5, 6, learn(oracle, "bpit").sepsets[5, 6])
