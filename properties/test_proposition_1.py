"""Proposition 1 and section 3.2: each algorithm tests no more than the one it refines.

True of PIT against PC. False of every BPIT, although on one graph, pair and level each proposes no
more sets than the one before.
"""

from functools import partial
from itertools import pairwise, product
from math import comb

from pit_ref import claim, evidence
from pit_ref import definitions as paper
from pit_ref.algorithms.rules import ALGORITHMS, Turn, smallest_size
from pit_ref.sets import members, minus, node_set, size
from pit_ref.strategies import dags

# Each is the last part of an id, an algorithm, and the one that it should not exceed.
PIT = [("pit", "pit", "pc")]
STABLE_PIT = [("pit-stable", "pit-stable", "pc-stable")]
BPITS = [(name, name, "pc") for name in ("bpit", "opt-bpit", "bpit-printed", "opt-bpit-printed")]
BPITS += [(f"{name}-vs-pit", name, "pit") for name in ("bpit", "bpit-printed")]
OPTIMISED = [(f"opt-{name}-vs-{name}", f"opt-{name}", name) for name in ("bpit", "bpit-printed")]

on_runs = partial(
    claim, examples=dags(), evidence=[evidence.every_dag, evidence.random_dags, evidence.hard_dags]
)
in_tests = partial(on_runs, id="proposition-1/{label}")
questions = partial(on_runs, id="proposition-1/{label}/distinct")


@in_tests(each=PIT, recorded="proved", theorem="pit_tests_no_more_than_pc")
@in_tests(each=STABLE_PIT, recorded="proved", theorem="stable_pit_tests_no_more_than_stable_pc")
@in_tests(each=BPITS, recorded="refuted", theorem="bpit_can_test_more_than_pc")
@in_tests(each=OPTIMISED, recorded="refuted")
def no_more_tests(case, label, algorithm, base):
    """{algorithm} needs no more tests than {base}."""
    return case.run(algorithm).n_tests <= case.run(base).n_tests


@questions(each=PIT, recorded="proved", theorem="pit_asks_no_more_distinct_questions")
@questions(each=STABLE_PIT, recorded="proved", theorem="stable_pit_asks_no_more_distinct_questions")
@questions(each=BPITS, recorded="refuted", theorem="bpit_can_ask_more_distinct_questions")
@questions(each=OPTIMISED, recorded="refuted")
def no_more_distinct_questions(case, label, algorithm, base):
    """{algorithm} needs no more distinct questions than {base}."""
    return case.run(algorithm).n_distinct_tests <= case.run(base).n_distinct_tests


@claim(
    id="proposition-1/same-sepsets",
    examples=dags(),
    evidence=[evidence.small_classes],
    recorded="proved",
    theorem="pit_only_skips_questions_of_pc",
)
def same_sepsets(case):
    """pit finds the same separating sets as pc."""
    return case.run("pit").result.sepsets == case.run("pc").result.sepsets


@claim(
    id="proposition-1/per-pair",
    examples=dags(),
    evidence=[evidence.graphs_up_to_renaming],
    where=lambda case: bool(case.masks.edges),
)
def fewer_sets_per_pair(case):
    """On the same graph, for each pair and level, the sets proposed number pc ≥ pit ≥ bpit ≥
    opt-bpit, and bpit ≥ bpit-printed ≥ opt-bpit-printed."""
    graph, everyone = case.masks.skeleton, node_set(range(case.n))
    two_choices_of_old_triggers = everyone, node_set(range(0, case.n, 2))
    for x, old_triggers in product(range(case.n), two_choices_of_old_triggers):
        for y in members(graph[x]):
            on_paths = minus(graph[x], y) & paper.connected_to(graph, y, minus(everyone, x))
            turn = Turn(graph, x, y, 1, on_paths, old_triggers)
            for names in ("pc pit bpit opt-bpit", "bpit bpit-printed opt-bpit-printed"):
                proposals = [ALGORITHMS[name].rule.propose(turn) for name in names.split()]
                for m in range(size(graph[x])):
                    counts = [count_sets(proposal, m) for proposal in proposals]
                    if any(a < b for a, b in pairwise(counts)):
                        raise AssertionError(
                            f"({x}, {y}), level {m}: {names} propose {counts} sets"
                        )


def count_sets(proposal, m):
    sizes = range(smallest_size(proposal, m), m + 1)
    return sum(comb(size(proposal.candidates), k) for k in sizes)
