"""Why a graph is wrong.

A cause states only what was observed. One that speaks of the learner's habits is first put to the
test on other DAGs.
"""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

from pit_ref.checking.answers import Answers
from pit_ref.checking.puzzle import Arcs, Puzzle
from pit_ref.graphs.dag import Dag, Edge
from pit_ref.graphs.generators.hard import KNOWN_HARD
from pit_ref.graphs.knowledge import Constraints
from pit_ref.graphs.meek import RULES, Pdag, direct, is_forced
from pit_ref.sets import Graph, NodeSet, contains, first, last, members, minus, node_set, size

_PREMISES = {
    1: "an arrow enters {0} from a node not adjacent to {1}",
    2: "a directed path of two arrows runs from {0} to {1}",
    3: "two non-adjacent neighbours of {0} point to {1}",
    4: "a path of two arrows through neighbours of {0} runs to {1} from a node not adjacent to it",
}


class Clues(NamedTuple):
    puzzle: Puzzle
    answers: Answers | None  # None if the task has no questions
    # Runs the learner on another DAG. It gives the questions, and whether the result was right.
    probe: Callable[[Dag], tuple[Answers, bool]] | None = None
    constraints: Constraints | None = None  # What the learner knew beforehand


def of_lost_edge(clues: Clues, x: int, y: int) -> str | None:
    if clues.answers is None:
        return None
    if not clues.answers.about(x, y):
        return "the pair was never tested"
    return "every test of the pair said dependent, yet both its arcs were removed"


def of_false_edge(clues: Clues, x: int, y: int) -> str | None:
    dag = clues.puzzle.dag  # The parents of one end separate the pair.
    separating = (each for each in (dag.parents[x], dag.parents[y]) if dag.separated(x, y, each))
    given = min((minimal(dag, x, y, each) for each in separating), key=size)
    return of_unused_set(clues, x, y, given, _reasons_untried(clues, x, y, given))


def of_unused_set(
    clues: Clues, x: int, y: int, given: NodeSet, reasons: Iterator[str]
) -> str | None:
    """Why a pair stays joined, though `given` separates it. The first reason may end the text."""
    puzzle = clues.puzzle
    if clues.answers is None:
        return None
    tried = clues.answers.about(x, y)
    for found in filter(tried.get, tried):
        return f"the test found them independent given {puzzle.spell_set(found)}, to no effect"
    cause = f"the separating set {puzzle.spell_set(given)} was never tried"
    if not tried:
        return f"{cause}: the pair was never tested"
    return cause + next(reasons, "")


def minimal(dag: Dag, x: int, y: int, given: NodeSet) -> NodeSet:
    """A separating set, less the nodes that it can do without."""
    for v in members(given):
        if dag.separated(x, y, minus(given, v)):
            given = minus(given, v)
    return given


def _reasons_untried(clues: Clues, x: int, y: int, given: NodeSet) -> Iterator[str]:
    puzzle, k = clues.puzzle, size(given)
    tried = clues.answers.about(x, y) if clues.answers else {}
    tier = {extra.nodes[0]: extra.rank for extra in puzzle.extras if extra.kind == "tier"}
    for early, late in ((x, y), (y, x)):
        for v in members(given):
            between = {early, v} <= tier.keys() and tier[early] < tier[v] <= tier.get(late, tier[v])
            if between and not any(contains(each, v) for each in tried):
                reason = ": no set held {}, which is in a later tier than {} but not than {}"
                yield puzzle.spell(reason, v, early, late)
    if clues.probe is None:
        return
    if searched := _only_end_searched(clues.probe):
        end, other = searched(x, y), x + y - searched(x, y)
        if given & ~puzzle.dag.skeleton[end] and _in_sorted_order(puzzle):
            reason = ": it needs neighbours of {}, and only those of {} are searched. Other DAGs "
            yield puzzle.spell(reason + "show the same: one end of each pair is used", other, end)
    if max(map(size, tried)) < k and all(minus(given, v) in tried for v in members(given)):
        paths = (edge for v in range(2, k + 3) for edge in ((0, v), (v, 1)))
        if clues.probe(Dag.from_edges(k + 3, paths))[0].depth < k:
            yield ", nor any set of that size, here or on a larger DAG: the search ends too early"
        elif k > 1:
            yield ", though its smaller subsets were: the search of this pair ends a level early"


def _in_sorted_order(puzzle: Puzzle) -> bool:
    """Whether "the first of a pair" means the same by name as by position, as it does in probes."""
    return list(puzzle.names) == sorted(puzzle.named(range(puzzle.dag.n)))


def _only_end_searched(probe: Callable[[Dag], tuple[Answers, bool]]) -> Callable[..., int] | None:
    """`min` or `max`, if the sets for a pair always lie among the neighbours of that end alone."""
    strayed_from = set()
    for dag in list(KNOWN_HARD.values())[:6]:
        for order in (range(dag.n), range(dag.n)[::-1]):
            told = probe(dag.reordered(order))[0].told
            parted_at = {pair: size(given) for (pair, given), answer in told.items() if answer}
            for pair, given in told:
                for choose, end in ((min, first(pair)), (max, last(pair))):
                    levels = (parted_at.get(node_set((end, v)), dag.n) for v in members(given))
                    if any(level < size(given) for level in levels):
                        strayed_from.add(choose)
    return ({min, max} - strayed_from).pop() if len(strayed_from) == 1 else None


def of_missing_arrows(clues: Clues, arrows: Graph, missing: list[Edge]) -> tuple[Edge, str | None]:
    """One that follows at once from the arrows drawn, all of which are right."""
    puzzle, known = clues.puzzle, _known_arrows(clues)
    for a, b in missing:
        if contains(known[b], a):
            return (a, b), puzzle.spell("the knowledge rules out {1} → {0}", a, b)
    for a, b in missing:
        for c in members(_spouses(puzzle.dag.parents, puzzle.dag, a, b)):
            cause = "the collider {0} → {1} ← {2} is missed: {1} is in no set separating its ends"
            return (a, b), puzzle.spell(cause, a, b, c)
    pdag = Pdag.undirected(puzzle.dag.skeleton)._replace(arrows=arrows)
    for number, rule in RULES.items():
        for edge in missing:
            if rule(pdag, *edge):
                premise = puzzle.spell(_PREMISES[number], *edge)
                return edge, f"Meek's rule {number} forces it ({premise}), and was not applied"
    return missing[0], None


def of_wrong_arrows(clues: Clues, arrows: Graph, wrong: list[Edge]) -> tuple[Edge, str | None]:
    return next(_mistakes(clues, arrows, wrong), (wrong[0], None))


def _mistakes(clues: Clues, arrows: Graph, wrong: list[Edge]) -> Iterator[tuple[Edge, str]]:
    puzzle, dag, known = clues.puzzle, clues.puzzle.dag, _known_arrows(clues)
    if clues.probe:
        undirected = sum(map(size, arrows)) < len(dag.edges)
        if not undirected and not clues.probe(Dag.from_edges(2, [(0, 1)]))[1]:
            yield wrong[0], "even a lone edge is given a direction; an undirected edge is both arcs"
        if clues.answers is not None:
            yield from _unguarded_rules(clues, clues.probe, arrows, wrong)
    for a, b in wrong:
        for c in members(_spouses(arrows, dag, a, b)):
            cause = "{0} → {1} ← {2} is a false collider: {1} is in every set separating its ends"
            if _parted_by_knowledge(clues, a, c):
                cause += ". They are forbidden both ways, and were parted without finding one"
            yield (a, b), puzzle.spell(cause, a, b, c)
    for a, b in wrong:
        if contains(known[a], b):
            yield (a, b), "the knowledge rules it out, and was not obeyed"


def _unguarded_rules(
    clues: Clues, probe: Callable[[Dag], tuple[Answers, bool]], arrows: Graph, wrong: list[Edge]
) -> Iterator[tuple[Edge, str]]:
    """Rules 1 and 3, if they would give exactly these arrows without their non-adjacency checks."""
    dag, start = clues.puzzle.dag, list(_known_arrows(clues))
    for a, b in dag.edges:
        if _spouses(dag.parents, dag, a, b):
            direct(start, a, b)

    def tails(drawn: Graph, a: int, b: int) -> tuple[int, ...]:
        return tuple(members(drawn[a]))[:1]

    def flanks(drawn: Graph, a: int, b: int) -> tuple[int, ...]:
        undirected = dag.skeleton[a] & ~start[a] & ~Dag(tuple(start)).children[a]
        return next(combinations(members(drawn[b] & undirected), 2), ())

    # In this DAG 2 – 3 is reversible, and rule 1 without its check always directs it.
    if probe(Dag.from_edges(4, [(0, 2), (1, 2), (0, 3), (1, 3), (2, 3)]))[1]:
        rule, cause = flanks, "3 lacks its non-adjacency check: {2} → {1} ← {3}, but {2} and {3}"
    else:
        rule, cause = tails, "1 lacks its non-adjacency check: {2} → {0}, but {2} and {1}"
    steps = _derivation(dag, start, arrows, rule)
    for a, b, *premise in steps:
        if (a, b) in wrong:
            yield (a, b), clues.puzzle.spell(f"Meek's rule {cause} are adjacent", a, b, *premise)


def _derivation(
    dag: Dag, start: Graph, goal: Graph, loose_rule: Callable[[Graph, int, int], tuple[int, ...]]
) -> list[tuple[int, ...]]:
    """Where the loose rule is needed, beside the sound ones, to get from `start` to `goal`.

    Each step is the arrow, then the nodes of its premise. There are none if there is no way.
    """
    pdag, steps = Pdag.undirected(dag.skeleton)._replace(arrows=list(start)), []
    while left := [(a, b) for a, b in Dag(tuple(goal)).edges if not contains(pdag.arrows[b], a)]:
        sound = (edge for edge in left if is_forced(pdag, *edge, True))
        loose = ((*edge, *premise) for edge in left if (premise := loose_rule(pdag.arrows, *edge)))
        if not (step := next(sound, None) or next(loose, None)):
            return []
        direct(pdag.arrows, step[0], step[1])
        steps.append(step)
    return [step for step in steps if len(step) > 2] if pdag.arrows == list(goal) else []


def _spouses(arrows: Graph, dag: Dag, a: int, b: int) -> NodeSet:
    """The nodes c, not adjacent to a, with c → b."""
    return minus(arrows[b] & ~dag.skeleton[a], a)


def _known_arrows(clues: Clues) -> Arcs:
    """The true arrows whose reverse the knowledge rules out."""
    dag, known = clues.puzzle.dag, clues.constraints
    decided = ((a, b) for a, b in dag.edges if known and not contains(known.possible[a], b))
    return Dag.from_edges(dag.n, decided).parents


def _parted_by_knowledge(clues: Clues, a: int, b: int) -> bool:
    if clues.constraints is None or clues.answers is None:
        return False
    possible = clues.constraints.possible
    may_be_adjacent = contains(possible[a], b) or contains(possible[b], a)
    return not (may_be_adjacent or any(clues.answers.about(a, b).values()))
