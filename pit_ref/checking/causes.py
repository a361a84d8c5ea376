"""Likely causes of a wrong graph, from the questions asked and the arrows drawn."""

from collections.abc import Iterator
from itertools import combinations

from pit_ref.checking.answers import Answers
from pit_ref.checking.case import Case
from pit_ref.graphs.dag import Dag, Edge
from pit_ref.graphs.meek import RULES, Pdag
from pit_ref.sets import Graph, NodeSet, contains, members, minus, size

_PREMISES = {
    1: "an arrow enters {0} from a node not adjacent to {1}",
    2: "a directed path of two arrows runs from {0} to {1}",
    3: "two non-adjacent neighbours of {0} point to {1}",
}


def of_lost_edge(answers: Answers, x: int, y: int) -> str:
    if not answers.about(x, y):
        return "the pair was never tested"
    return (
        "every test of the pair said dependent, so an answer was misread or taken from another "
        "pair, or orientation removed both arcs"
    )


def of_false_edge(answers: Answers, x: int, y: int) -> str:
    case, tried = answers.case, answers.about(x, y)
    for given, independent in tried.items():
        if independent:
            return f"the test found them independent given {case.spell_set(given)}, to no effect"
    given = _separating_set(case.dag, x, y)
    cause = f"the separating set {case.spell_set(given)} was never tried"
    if not tried:
        return f"{cause}: the pair was never tested"
    if size(given) > answers.depth:
        return f"{cause}, nor any set of that size: the search ends too early"
    for end, other in ((x, y), (y, x)):
        far = given & ~case.dag.skeleton[other]
        if far and not any(size(each) == size(given) and each & far for each in tried):
            hint = "; it needs neighbours of {}, and perhaps only those of {} are searched"
            return cause + case.spell(hint, end, other)
    return cause


def _separating_set(dag: Dag, x: int, y: int) -> NodeSet:
    """The parents of one end separate the pair. Those that are not needed are dropped."""
    found = []
    for given in (dag.parents[x], dag.parents[y]):
        if dag.separated(x, y, given):
            for v in members(given):
                if dag.separated(x, y, minus(given, v)):
                    given = minus(given, v)
            found.append(given)
    return min(found, key=size)


def of_missing_arrows(case: Case, arrows: Graph, missing: list[Edge]) -> tuple[Edge, str]:
    """One that follows at once from the arrows drawn, all of which are right."""
    skeleton = case.dag.skeleton
    for a, b in missing:
        for c in members(minus(case.dag.parents[b] & ~skeleton[a], a)):
            cause = "the collider {0} → {1} ← {2} is missed: {1} is in no set separating its ends"
            return (a, b), case.spell(cause, a, b, c)
    # With every collider in place, Meek's rules are complete, so one of them applies.
    number, edge = next(
        (number, edge)
        for number, rule in RULES.items()
        for edge in missing
        if rule(Pdag.undirected(skeleton)._replace(arrows=arrows), *edge)
    )
    return edge, (
        f"Meek's rule {number} forces it ({case.spell(_PREMISES[number], *edge)}): the rule is "
        "absent or too narrow, or the rules are not repeated until nothing changes"
    )


def of_wrong_arrows(case: Case, arrows: Graph, wrong: list[Edge]) -> tuple[Edge, str | None]:
    return next(_mistakes(case, arrows, wrong), (wrong[0], None))


def _mistakes(case: Case, arrows: Graph, wrong: list[Edge]) -> Iterator[tuple[Edge, str]]:
    """Common mistakes that would draw one of these arrows, the most particular first."""
    skeleton, truth = case.dag.skeleton, case.dag.compelled
    for a, b in wrong:
        for c, d in combinations(members(arrows[b] & truth[b] & skeleton[a]), 2):
            if contains(skeleton[c], d):
                cause = "Meek's rule 3 lacks its non-adjacency check: {0} → {2} ← {1}, but {0} and"
                yield (a, b), case.spell(cause + " {1} are adjacent", c, d, b)
    for a, b in wrong:
        for c in members(minus(arrows[b] & ~skeleton[a], a)):
            cause = "{0} → {1} ← {2} is a false collider: {1} is in every set separating its ends"
            yield (a, b), case.spell(cause, a, b, c)
    for a, b in wrong:
        for c in members(minus(truth[a] & skeleton[b], b)):
            cause = "Meek's rule 1 lacks its non-adjacency check: {0} → {1}, but {0} and {2} "
            yield (a, b), case.spell(cause + "are adjacent", c, a, b)
    undirected = sum(map(size, arrows)) < len(case.dag.edges)
    if not undirected and not any(contains(truth[a], b) for a, b in wrong):
        yield wrong[0], "the result is one DAG of the class; an undirected edge needs both arcs"
