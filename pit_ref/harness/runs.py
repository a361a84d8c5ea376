"""One compiled run after another under the oracle, each reduced to a row of numbers."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from pit_ref.algorithms.fci import second_phase
from pit_ref.algorithms.orientation import orient, orient_with_knowledge
from pit_ref.algorithms.rules import Algorithm
from pit_ref.algorithms.skeleton import Search
from pit_ref.algorithms.zhang import Marking, Recorded, orient_pag
from pit_ref.compiling.jit import inlined
from pit_ref.compiling.kernel import Kernel
from pit_ref.graphs.cpdag import find_compelled
from pit_ref.graphs.meek import Pdag, direct
from pit_ref.graphs.pag import Pag
from pit_ref.graphs.undirected import count_edges, make_complete
from pit_ref.graphs.walks import Turns
from pit_ref.learning import colliders
from pit_ref.learning.catalogue import blaming, compiled_rule, compiled_search
from pit_ref.learning.robust import Drawing, orient_robustly
from pit_ref.memory import TableFull
from pit_ref.sets import Graph, members, narrow, size  # noqa: F401 (these sets are one word)

MAX_TESTS = 1_000_000  # A run that needs more is left unfinished.
UNFINISHED, UNKNOWN = -1, -2  # In place of a fact. `learn` can supply an unknown one.

# The columns of a row
FACTS = (
    *("lost_edges", "false_edges", "wrong_arrows", "conflicts", "needed_rule_4"),
    *("n_tests", "n_distinct_tests", "largest_set"),
)

# A problem is these rows, each with a set for every node: the DAG; the skeleton and arrowheads of
# its CPDAG or PAG; a PAG's arrows a → b; and with knowledge, the arrows shared by all DAGs that
# fit, the possible parents and the known neighbours.
PARENTS, CHILDREN, SKELETON, COMPELLED, DEFINITE, SHARED, POSSIBLE, KNOWN = range(8)


def problems_of(parents: np.ndarray, knowledge: Sequence[np.ndarray] = ()) -> np.ndarray:
    """From [problem, node] parent sets, and the shared, possible and required parents likewise."""
    problems = np.zeros((len(parents), KNOWN + 1, parents.shape[1]), np.int64)
    problems[:, PARENTS] = parents
    for row, sets in zip((SHARED, POSSIBLE, KNOWN), knowledge, strict=False):
        problems[:, row] = sets
    _complete(problems)
    return problems


def with_pags(parents: np.ndarray, pags: Pag) -> np.ndarray:
    """From [problem, node] parent sets, and the PAGs of the first nodes likewise."""
    problems = problems_of(parents)
    for row, sets in zip((SKELETON, COMPELLED, DEFINITE), pags, strict=True):
        problems[:, row, : sets.shape[-1]] = sets
    return problems


@Kernel
def _complete(problems: np.ndarray) -> None:
    for problem in problems:
        for b in range(problem.shape[1]):
            for a in members(problem[PARENTS, b]):
                direct(problem[CHILDREN], b, a)
            for a in members(problem[KNOWN, b]):
                direct(problem[KNOWN], b, a)
        for v in range(problem.shape[1]):
            problem[SKELETON, v] = problem[PARENTS, v] | problem[CHILDREN, v]
        find_compelled(problem[PARENTS], problem[COMPELLED])


Counts = tuple[int, int, int]  # The last three facts, as the oracle's `take_counts` gives them
Finish = tuple[bool, Counts]  # What orientation returns: the last four


class Setup(NamedTuple):
    """How to run, as for `learn`."""

    algorithm: Algorithm
    orientation: str = "paper"
    informed: bool = False  # It is told the problem's knowledge.


class Room(NamedTuple):
    """The arrays that one run after another writes over."""

    informed: bool
    skeleton: Graph  # The truth, which the caller fills in
    true_arrows: Graph
    true_parents: Graph  # Of a PAG, whose arrowheads stand as its arrows
    possible_parents: Graph
    drawing: Drawing
    marking: Marking
    second_phase: bool
    zhang_rules: int
    triples: np.ndarray
    evidence: np.ndarray  # For each triple: its two best p-values, and its weight


def run_all(
    kernel: Kernel, setup: Setup, oracle: Any, n: int, count: int, *problems: Any
) -> np.ndarray:
    """[fact, run] for `count` runs. The kernel goes on from the run that `done[0]` names."""
    algorithm = setup.algorithm
    graph, frozen, branches, known, possible, *sets = np.zeros((19, n), np.int64)
    sepsets, old_triggers, doubts = np.zeros((3, n, n), np.int64)
    possible[:] = (1 << n) - 1
    state = graph, frozen if algorithm.stable else graph, sepsets, old_triggers, branches
    search = Search(
        compiled_rule(algorithm, graph), algorithm.stable, oracle, *state, known, possible
    )
    drawing = Drawing(Pdag(graph, sets[0], doubts), *sets[1:5])
    triples = np.zeros((n**3, 3), np.int64), np.zeros((3, n**3))
    pag, proposed = Pag(graph, sets[0], sets[5]), Pag(graph, *sets[6:8])
    marking = Marking(pag, Recorded(sepsets), Turns(doubts, *sets[8:10]), proposed, sets[10])
    fci = marking, algorithm.second_phase, algorithm.zhang_rules
    truth = sets[11], sets[12], sets[13]
    room = Room(setup.informed, *truth, possible, drawing, *fci, *triples)
    finish = _as_fci if algorithm.allows_hidden else _ORIENTATIONS[setup.orientation]
    steps = compiled_search(algorithm, search), finish.callback_for(search, room)

    facts, done = np.full((len(FACTS), count), UNFINISHED, np.int32), np.zeros(1, np.int64)
    while done[0] < count:
        try:
            with blaming(algorithm):
                kernel(*steps, search, room, *problems, facts, done)
        except TableFull:
            _reset(oracle)
            done[0] += 1

    # On a wrong graph, `learn` does more than the kernels do: it looks for conflicts, weighs the
    # colliders against each other and removes the edges that knowledge forbids.
    if algorithm.allows_hidden:
        facts[2:4, (facts[:2] > 0).any(axis=0)] = UNKNOWN
    else:
        facts[3 if setup == Setup(algorithm) else slice(5), (facts[:4] > 0).any(axis=0)] = UNKNOWN
    return facts


@inlined
def run_and_judge(
    find_edges: Callable[..., None],
    finish: Callable[..., Finish],
    search: Search,
    room: Room,
    facts: np.ndarray,
    run: int,
) -> None:
    graph, arrows, conflicts = search.graph, room.drawing.pdag.arrows, room.drawing.conflicts
    make_complete(graph)
    for v in range(len(graph)):
        arrows[v] = conflicts[v] = 0
    find_edges(search)
    facts[4, run], (facts[5, run], facts[6, run], facts[7, run]) = finish(search, room)
    facts[0, run], facts[1, run], facts[2, run] = count_flaws(
        graph, arrows, room.skeleton, room.true_arrows
    )
    facts[3, run] = count_edges(conflicts)
    if room.zhang_rules:
        facts[2, run] += count_differences(room.marking.pag.parents, room.true_parents)


@inlined
def count_flaws(
    graph: Graph, arrows: Graph, skeleton: Graph, true_arrows: Graph
) -> tuple[int, ...]:
    """Lost edges, false edges, and arrows that only one of the two graphs has."""
    lost = false = 0
    for v in range(len(graph)):
        lost += size(skeleton[v] & ~graph[v])
        false += size(graph[v] & ~skeleton[v])
    return lost // 2, false // 2, count_differences(arrows, true_arrows)


@inlined
def count_differences(arrows: Graph, true_arrows: Graph) -> int:
    count = 0
    for v in range(len(arrows)):
        count += size(arrows[v] ^ true_arrows[v])
    return count


@Kernel
def _reset(oracle: Any) -> None:
    oracle.take_counts()


@inlined
def _counts(search: Any) -> Counts:
    return search.examiner.take_counts()


def _plainly(search: Search, room: Room) -> Finish:
    pdag, counts = room.drawing.pdag, _counts(search)
    if room.informed:
        return orient_with_knowledge(pdag, search.sepsets, room.possible_parents), counts
    orient(pdag, search.sepsets)
    return False, counts


@Kernel
def _as_fci(search: Search, room: Room) -> Finish:
    if room.second_phase:
        second_phase(search, room.marking)
    orient_pag(room.marking, room.zhang_rules)
    return False, _counts(search)


def _robustly(search: Search, room: Room) -> Finish:
    """As `learn` treats a test that may err. Exact answers give all colliders one weight."""
    drawing, n, counts = room.drawing, len(search.graph), _counts(search)
    triples = room.triples[: colliders.list_triples(search.graph, room.triples)]
    best, weights = room.evidence[:2].T, room.evidence[2]
    for i in range(len(triples)):
        best[i, 0] = best[i, 1] = 0
    if search.stable:
        colliders.survey(search, triples, colliders.MARGIN, np.inf, best)
        _counts(search)
    for i in range(len(triples)):
        x, z, y = triples[i, 0], triples[i, 1], triples[i, 2]
        weights[i] = (
            colliders.surveyed_weight(best[i, 0], best[i, 1], 0.5)
            if search.stable
            else colliders.recorded_weight(search.sepsets, x, z, y)
        )
    for a in range(n):
        drawing.heads[a] = drawing.barred[a] = 0
        for b in range(n):
            drawing.pdag.doubts[a, b] = 0
    orient_robustly(drawing, triples, weights, room.possible_parents, room.informed)
    return False, counts


_ORIENTATIONS = {"paper": Kernel(_plainly), "robust": Kernel(_robustly)}
