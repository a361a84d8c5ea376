"""Telling a hang from code that is merely slow.

A learner that keeps asking new questions is working. One that falls silent may be working too, on
a step whose cost grows with the DAG. But cost grows smoothly, and a hang is a cliff: the code
returns at once on the DAG's first k nodes, and never on the first k + 1.
"""

from pit_ref.checking.puzzle import Attempt, Fault, Puzzle
from pit_ref.checking.sandbox import Sandbox
from pit_ref.checking.tasks import Task
from pit_ref.sets import node_set, size

TINY = 3  # No correct code is slow on this many nodes.
FEW = 8  # On this many it might list every DAG, or every path. Code that gets further does not.


def find_hang(
    sandbox: Sandbox, puzzle: Puzzle, patience: float, task: Task
) -> tuple[Puzzle, Attempt] | None:
    """A part of this stalled puzzle on which the code hangs, unless it is only slow."""
    glance = min(max(0.25, 2 * sandbox.slowest), patience / 5)
    pair = [v for nodes in puzzle.nodes_of("pair") for v in nodes]  # Kept in every part
    order = [*pair, *(v for v in range(puzzle.n) if v not in pair)]

    def part(k: int) -> Puzzle:
        return puzzle.restricted(
            [*sorted(order[: max(k, task.fewest_nodes)]), *puzzle.problem.hidden]
        )

    quick, slow = 0, puzzle.n
    while slow - quick > 1:
        middle = (quick + slow) // 2
        status = sandbox.attempt(part(middle), patience, glance).status
        if status == "abandoned":
            return None
        quick, slow = (quick, middle) if status == "stalled" else (middle, slow)

    if slow > FEW and not task.asks_questions:
        # Such code is always silent, and one node can join a query to a dense part of the DAG.
        # Without edges there is nothing to be slow about.
        puzzle = puzzle.with_edges([])
    before = [sandbox.attempt(part(quick), patience, glance) for _ in range(3)]
    if any(attempt.status not in ("right", "wrong") for attempt in before):
        return None
    # The most by which the last node could multiply the time: each of its edges might double it.
    degree = size(puzzle.dag.skeleton[order[slow - 1]] & node_set(order[:slow]))
    degree = slow - 1 if puzzle.n_hidden else degree  # Hidden causes may join it to any node.
    growth = 300 if slow <= FEW else 30 * 2**degree
    wait = max(patience, growth * min(attempt.seconds for attempt in before))
    if wait > 2 * patience:
        return None
    attempt = sandbox.attempt(part(slow), wait, wait)
    return (part(slow), as_hang(sandbox, attempt, wait)) if attempt.status == "stalled" else None


def as_hang(sandbox: Sandbox, stalled: Attempt, seconds: float) -> Attempt:
    """The sandbox's last attempt, with its fault."""
    detail = f"it neither returned nor asked a new question for {seconds:.3g} s"
    frames = sandbox.stack[:6][::-1]
    cause = "\n".join(["it was stuck at", *frames]) if frames else None
    return stalled._replace(fault=Fault("hang", detail, cause))
