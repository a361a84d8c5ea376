"""Background knowledge that the true DAG fits. The truth comes from listing the DAG's class."""

from functools import partial
from itertools import chain

from liars import lied_to

from pit_ref import claim, evidence
from pit_ref.strategies import dags

CORRECT = "pc", "pc-stable", "pit", "pit-stable", "bpit", "opt-bpit"

informed = partial(claim, knowledge=True, examples=dags(max_nodes=7))
swept = partial(informed, evidence=[evidence.all_knowledge, evidence.random_knowledge])


@swept(
    id="knowledge/{algorithm}",
    each=CORRECT,
    recorded="proved",
    theorem="output_is_right_under_knowledge",
)
def returns_the_shared_arrows(case, algorithm):
    """With knowledge that the DAG fits, {algorithm} returns its skeleton, and exactly the arrows
    shared by all DAGs of its class that fit the knowledge."""
    return case.run(algorithm).correct


@swept(id="knowledge/robust-orientation")
def the_default_orientation_agrees(case):
    """So does the default orientation, with no conflict."""
    run = case.run("pit-stable", orientation="robust")
    return run.correct and run.conflicts == 0


@swept(
    id="knowledge/{algorithm}/no-more-tests",
    each=CORRECT,
    recorded="refuted",
    theorem="knowledge_can_cost_tests",
)
def costs_nothing(case, algorithm):
    """{algorithm} needs no more tests with knowledge than without."""
    return case.run(algorithm).n_tests <= case.run(algorithm, knowledge=False).n_tests


@swept(id="knowledge/rules-1-3", recorded="refuted", theorem="rule4_is_needed")
def rule_4_is_never_needed(case):
    """Meek's rules 1-3 find all the shared arrows."""
    return not case.run("pit").needed_rule_4


def has_only_covering_tiers(case):
    known = case.knowledge
    return not (known.forbidden or known.required) and len([*chain(*known.tiers)]) == case.n


@informed(
    id="knowledge/tiers",
    evidence=[evidence.all_tiers, evidence.random_knowledge],
    where=has_only_covering_tiers,
    recorded="proved",
    theorem="three_rules_suffice_when_tiers_cover_every_node",
)
def tiers_need_no_rule_4(case):
    """If the knowledge is a tier for every node and nothing else, rules 1-3 find all the shared
    arrows."""
    run = case.run("pit")
    return run.correct and not run.needed_rule_4


@informed(id="knowledge/never-violated", evidence=[])
def lies_do_not_override_it(case):
    """Under a test that lies, the result and its `to_dag()` still have every required arrow, and no
    edge that could be directed in a forbidden way."""
    known = case.knowledge
    result = lied_to(case.masks, "pit-stable", knowledge=known)
    assert set(known.required) <= set(result.directed_edges), "a required arrow is missing"
    for a, b in (*result.to_networkx().edges, *result.to_dag().edges):
        assert not known.forbids(a, b), f"{a}→{b} is forbidden"
