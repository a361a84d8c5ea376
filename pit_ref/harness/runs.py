"""One compiled run after another under the oracle, each reduced to a row of numbers."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from pit_ref.algorithms.orientation import orient, orient_with_knowledge
from pit_ref.algorithms.rules import Algorithm
from pit_ref.algorithms.skeleton import Search
from pit_ref.compiling.jit import inlined
from pit_ref.compiling.kernel import Kernel
from pit_ref.graphs.cpdag import find_compelled
from pit_ref.graphs.meek import Pdag, direct
from pit_ref.graphs.undirected import count_edges, make_complete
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

# A problem is these rows, each with a set for every node: the DAG; its CPDAG's arrows; and with
# knowledge, the arrows shared by all DAGs that fit, the possible parents and the known neighbours.
PARENTS, CHILDREN, SKELETON, COMPELLED, SHARED, POSSIBLE, KNOWN = range(7)


def problems_of(parents: np.ndarray, knowledge: Sequence[np.ndarray] = ()) -> np.ndarray:
    """From [problem, node] parent sets, and the shared, possible and required parents likewise."""
    problems = np.zeros((len(parents), KNOWN + 1, parents.shape[1]), np.int64)
    problems[:, PARENTS] = parents
    for row, sets in zip((SHARED, POSSIBLE, KNOWN), knowledge, strict=False):
        problems[:, row] = sets
    _complete(problems)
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
    possible_parents: Graph
    drawing: Drawing
    triples: np.ndarray
    evidence: np.ndarray  # For each triple: its two best p-values, and its weight


def run_all(
    kernel: Kernel, setup: Setup, oracle: Any, n: int, count: int, *problems: Any
) -> np.ndarray:
    """[fact, run] for `count` runs. The kernel goes on from the run that `done[0]` names."""
    algorithm = setup.algorithm
    graph, frozen, branches, known, possible, *sets = np.zeros((13, n), np.int64)
    sepsets, old_triggers, doubts = np.zeros((3, n, n), np.int64)
    possible[:] = (1 << n) - 1
    state = graph, frozen if algorithm.stable else graph, sepsets, old_triggers, branches
    search = Search(
        compiled_rule(algorithm, graph), algorithm.stable, oracle, *state, known, possible
    )
    drawing = Drawing(Pdag(graph, sets[0], doubts), *sets[1:5])
    triples = np.zeros((n**3, 3), np.int64), np.zeros((3, n**3))
    room = Room(setup.informed, sets[5], sets[6], possible, drawing, *triples)
    steps = (
        compiled_search(algorithm, search),
        _ORIENTATIONS[setup.orientation].callback_for(search, room),
    )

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
    flawed = (facts[:4] > 0).any(axis=0)
    facts[3 if setup == Setup(algorithm) else slice(5), flawed] = UNKNOWN
    return facts


@inlined
def run_and_judge(
    find_edges: Callable[..., None],
    draw_arrows: Callable[..., bool],
    search: Search,
    room: Room,
    facts: np.ndarray,
    run: int,
) -> None:
    """The examiner is an oracle whose `take_counts` gives the last three facts."""
    graph, arrows, conflicts = search.graph, room.drawing.pdag.arrows, room.drawing.conflicts
    make_complete(graph)
    for v in range(len(graph)):
        arrows[v] = conflicts[v] = 0
    find_edges(search)
    counts = search.examiner.take_counts()  # type: ignore[attr-defined]
    facts[4, run] = draw_arrows(search, room)
    facts[0, run], facts[1, run], facts[2, run] = count_flaws(
        graph, arrows, room.skeleton, room.true_arrows
    )
    facts[3, run] = count_edges(conflicts)
    facts[5, run], facts[6, run], facts[7, run] = counts


@inlined
def count_flaws(
    graph: Graph, arrows: Graph, skeleton: Graph, true_arrows: Graph
) -> tuple[int, ...]:
    """Lost edges, false edges, and arrows that only one of the two graphs has."""
    lost = false = wrong = 0
    for v in range(len(graph)):
        lost += size(skeleton[v] & ~graph[v])
        false += size(graph[v] & ~skeleton[v])
        wrong += size(arrows[v] ^ true_arrows[v])
    return lost // 2, false // 2, wrong


@Kernel
def _reset(oracle: Any) -> None:
    oracle.take_counts()


def _plainly(search: Search, room: Room) -> bool:
    if room.informed:
        return orient_with_knowledge(room.drawing.pdag, search.sepsets, room.possible_parents)
    orient(room.drawing.pdag, search.sepsets)
    return False


def _robustly(search: Search, room: Room) -> bool:
    """As `learn` treats a test that may err. Exact answers give all colliders one weight."""
    drawing, n = room.drawing, len(search.graph)
    triples = room.triples[: colliders.list_triples(search.graph, room.triples)]
    best, weights = room.evidence[:2].T, room.evidence[2]
    for i in range(len(triples)):
        best[i, 0] = best[i, 1] = 0
    if search.stable:
        colliders.survey(search, triples, colliders.MARGIN, np.inf, best)
        search.examiner.take_counts()  # type: ignore[attr-defined]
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
    return False


_ORIENTATIONS = {"paper": Kernel(_plainly), "robust": Kernel(_robustly)}
