"""The first thing wrong with a returned PAG: its form, then its skeleton, then its marks.

Like those of `causes`, each cause is a fact about the true DAG, the questions and the result.
"""

import reprlib
from collections.abc import Iterator, Mapping
from typing import Any

from pit_ref.algorithms.zhang import ALL_RULES, Marking, draw_colliders
from pit_ref.checking import causes
from pit_ref.checking.causes import Clues
from pit_ref.checking.due_marks import due_marks
from pit_ref.checking.faults import wrong_type
from pit_ref.checking.puzzle import Fault, Puzzle
from pit_ref.graphs.comparison import Marks
from pit_ref.graphs.dag import Dag, Edge
from pit_ref.graphs.pag import CIRCLE, HEAD, TAIL, ancestors_of
from pit_ref.sets import NodeSet, contains, members, node_set, size
from pit_ref.wording import marked


def read_marks(puzzle: Puzzle, returned: Any) -> Marks | Fault:
    if not isinstance(returned, Mapping):
        return wrong_type(returned, "a mapping from pairs of nodes to marks")
    index = {name: v for v, name in enumerate(puzzle.observed_names)}
    for pair, mark in returned.items():
        entry = f"the result has {reprlib.repr(pair)}: {reprlib.repr(mark)}"
        if not (isinstance(pair, tuple) and len(pair) == 2):
            return Fault("wrong type", f"{entry}, but a key is a pair of nodes")
        if strangers := [name for name in pair if name not in index]:
            detail = f"the result has the node {strangers[0]!r}, which was not given"
            return Fault("unknown node", detail)
        if not (isinstance(mark, str) and mark in (HEAD, TAIL, CIRCLE)):
            return Fault("wrong type", f'{entry}, but a mark is ">", "-" or "o"')
        if pair[0] == pair[1]:
            return Fault("cycle", f"{entry}, which is a loop")
        if pair[::-1] not in returned:
            return Fault("wrong type", f"{entry}, and no mark for the other end, {pair[::-1]!r}")
    return {(index[a], index[b]): str(mark) for (a, b), mark in returned.items()}


def fault_in_marks(clues: Clues, expected: Marks, result: Marks) -> Fault | None:
    if result == expected:
        return None
    puzzle, truth = clues.puzzle, _Ancestry(clues.puzzle)
    for x, y in sorted(result.keys() - expected.keys()):
        detail = puzzle.spell("the result joins {} and {}, which are not adjacent", x, y)
        return Fault("false edge", detail, _of_false_edge(clues, truth, expected | result, x, y))
    for x, y in sorted(expected.keys() - result.keys()):
        detail = puzzle.spell("the edge {} – {} is missing", x, y)
        return Fault("lost edge", detail, causes.of_lost_edge(clues, x, y))
    differing = sorted(end for end in expected if result[end] != expected[end])
    if wrong := [end for end in differing if result[end] != CIRCLE]:
        kind, explained = "wrong mark", _of_wrong_marks(puzzle, truth, result, wrong)
    else:
        kind, explained = "missing mark", _of_missing_marks(puzzle, truth, result)
    (a, b), cause = next(explained, ((wrong or differing)[0], None))
    if expected[b, a] == HEAD and expected[a, b] != HEAD:  # As the report lists it
        a, b = b, a
    x, y = puzzle.named((a, b))
    drawn, due = (marked(x, y, marks[b, a] + marks[a, b]) for marks in (result, expected))
    return Fault(kind, f"{drawn} should be {due}", cause)


class _Ancestry:
    """The true separating sets. If any observed nodes separate a pair, so do its ancestors."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.dag, self.observed = puzzle.dag, node_set(range(puzzle.n))
        self.ancestors = ancestors_of(puzzle.dag.parents)

    def includes(self, x: int, z: int, y: int) -> bool:
        return contains(self.ancestors[x] | self.ancestors[y], z)

    def excludes(self, x: int, z: int, y: int) -> bool:
        return not self.includes(x, z, y)

    def separating_set(self, x: int, y: int, among: NodeSet) -> NodeSet | None:
        """A minimal one, if these nodes hold any."""
        given = among & self.observed & (self.ancestors[x] | self.ancestors[y]) & ~node_set((x, y))
        return causes.minimal(self.dag, x, y, given) if self.dag.separated(x, y, given) else None


def _of_false_edge(clues: Clues, truth: _Ancestry, edges: Marks, x: int, y: int) -> str | None:
    """`edges` are those of the truth and of the result together."""
    neighbours = Dag.from_edges(clues.puzzle.n, edges).parents
    near = [truth.separating_set(x, y, neighbours[end]) for end in (x, y)]
    if found := [given for given in near if given is not None]:
        return causes.of_unused_set(clues, x, y, min(found, key=size), iter(()))
    given: Any = truth.separating_set(x, y, truth.observed)
    reason = clues.puzzle.spell(
        "no set of the neighbours of {} separates the pair, nor any of those of {}, so it is for "
        "the second phase (Possible-D-SEP) to find one",
        x,
        y,
    )
    return causes.of_unused_set(clues, x, y, given, iter([f": {reason}"])) or reason


def _of_missing_marks(
    puzzle: Puzzle, truth: _Ancestry, result: Marks
) -> Iterator[tuple[Edge, str]]:
    """Those that follow at once from the marks drawn, all of which are right."""
    marking = Marking.blank(list(Dag.from_edges(puzzle.n, result).parents), truth)
    draw_colliders(marking, ALL_RULES)
    graph, heads, parents = marking.pag
    for a, b in sorted(result):
        if contains(heads[b], a) and result[a, b] == CIRCLE:
            c = next(c for c in members(heads[b] & ~graph[a]) if c != a and truth.excludes(a, b, c))
            cause = "the collider {0} *→ {1} ←* {2} is missed (rule 0): {1} is in no set separating"
            yield (a, b), puzzle.spell(cause + " its ends", a, b, c)
    for b in range(puzzle.n):
        heads[b] = node_set(a for a in members(graph[b]) if result[a, b] == HEAD)
        parents[b] = node_set(a for a in members(heads[b]) if result[b, a] == TAIL)
    for due in due_marks(marking, ALL_RULES):
        premise = puzzle.spell(due.premise, due.a, due.b)
        yield (due.a, due.b), f"Zhang's rule {due.rule} forces it ({premise}), and was not applied"


def _of_wrong_marks(
    puzzle: Puzzle, truth: _Ancestry, result: Marks, wrong: list[Edge]
) -> Iterator[tuple[Edge, str]]:
    heads = [(a, b) for a, b in wrong if result[a, b] == HEAD]
    for a, b in wrong:
        if result[a, b] == TAIL and result[b, a] != HEAD:
            cause = "a tail that faces no arrowhead means selection bias (Zhang's rules 5 to 7)"
            yield (a, b), f"{cause}, and there is none"
    for a, b in heads:
        for c in range(puzzle.n):
            is_triple = c != a and result.get((c, b)) == HEAD and (a, c) not in result
            if is_triple and truth.includes(a, b, c):
                cause = "{0} *→ {1} ←* {2} is a false collider: {1} is in every set separating its"
                yield (a, b), puzzle.spell(cause + " ends", a, b, c)
    for a, b in wrong:
        if contains(truth.ancestors[a], b) == ((a, b) in heads):
            says, truly = ("an arrowhead", "an") if (a, b) in heads else ("a tail", "no")
            cause = f"{{1}} has {says}, yet in the true DAG it is {truly} ancestor of {{0}}"
            yield (a, b), puzzle.spell(cause, a, b)
