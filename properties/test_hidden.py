"""Hidden causes. The truth is the PAG: the marks shared by all maximal ancestral graphs that have
the DAG's independences among the observed nodes."""

import networkx as nx
from liars import lied_to

from pit_ref import claim, evidence
from pit_ref.strategies import dags

FORMS = "fci", "fci-pit"


@claim(id="hidden/{form}", each=FORMS, hidden=True)
def returns_the_pag(case, form):
    """{form} returns the PAG."""
    return case.run(form).correct


@claim(id="hidden/fci-pit/no-more-tests", hidden=True)
def paths_cost_nothing(case):
    """fci-pit needs no more tests than fci, and no more distinct questions."""
    ours, theirs = case.run("fci-pit"), case.run("fci")
    return ours.n_tests <= theirs.n_tests and ours.n_distinct_tests <= theirs.n_distinct_tests


@claim(id="hidden/robust-orientation", hidden=True, evidence=[])
def the_default_orientation_agrees(case):
    """Under the oracle, the default orientation gives fci-pit the PAG and no conflict."""
    run = case.run("fci-pit", orientation="robust")
    return run.correct and run.conflicts == 0


@claim(
    id="hidden/{form}/nothing-hidden",
    each=FORMS,
    examples=dags(),
    evidence=[evidence.every_small_dag],
)
def has_the_skeleton_of_the_cpdag(case, form):
    """With nothing hidden, the PAG that {form} returns has the CPDAG's skeleton."""
    return case.run(form).lost_edges == case.run(form).false_edges == 0


@claim(id="hidden/without-second-phase", hidden=True, recorded="refuted")
def the_second_phase_is_needless(case):
    """Without its Possible-D-SEP phase, fci still returns the PAG."""
    return case.run("fci-without-second-phase").correct


@claim(
    id="hidden/without-rule-{k}", each=(0, 1, 2, 3, 4, 8, 9, 10), hidden=True, recorded="refuted"
)
def a_rule_is_needless(case, k):
    """Without rule {k}, fci still returns the PAG."""
    return case.run(f"fci-without-rule-{k}").correct


@claim(id="hidden/lies", each=["fci-pit"], examples=dags(max_nodes=7), evidence=[])
def lies_leave_it_orderly(case, form):
    """Under a test that lies, {form} gives one result in any node order, and no arrowhead that its
    own directed paths contradict."""
    result = lied_to(case.masks, form)
    reversed_order = tuple(reversed(range(case.n)))
    assert result.marks == lied_to(case.masks, form, reversed_order).marks, "the order matters"
    arrows = nx.DiGraph(result.directed_edges)
    for (a, b), mark in result.marks.items():
        is_ancestor = a in arrows and b in nx.ancestors(arrows, a)
        assert not (mark == ">" and is_ancestor), f"{b} is an ancestor of {a}, and is not"
