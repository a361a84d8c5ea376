"""Telling a hang from a learner that is merely slow.

A learner that keeps asking new questions is working. One that falls silent may be working too, on
a step whose cost grows with the DAG. But cost grows smoothly, and a hang is a cliff: the learner
returns at once on the DAG's first k nodes, and never on the first k + 1.
"""

from pit_ref.checking.case import Case, Fault
from pit_ref.checking.sandbox import Sandbox

TINY = 3  # No correct learner is slow on this many nodes.


def find_hang(sandbox: Sandbox, case: Case, patience: float) -> tuple[Case, Fault] | None:
    """A part of this stalled case on which the learner hangs, unless it is only slow."""
    glance = min(max(0.25, 2 * sandbox.slowest), patience / 5)
    quick, slow = 0, case.dag.n
    while slow - quick > 1:
        middle = (quick + slow) // 2
        outcome = sandbox.attempt(case.restricted(range(middle)), patience, glance)
        if outcome.status == "stalled":
            slow = middle
        elif outcome.status == "abandoned":
            return None
        else:
            quick = middle

    before = case.restricted(range(max(quick, 1)))
    usual = min(sandbox.attempt(before, patience, glance).seconds for _ in range(3))
    wait = max(patience, usual * _steepest_growth(slow))
    case = case.restricted(range(slow))
    if wait > 2 * patience or sandbox.attempt(case, wait, wait).status != "stalled":
        return None
    return case, hang(sandbox, wait)


def hang(sandbox: Sandbox, seconds: float) -> Fault:
    """The fault, for a stall that has just been seen."""
    detail = f"the learner neither returned nor asked a new question for {seconds:.3g} s"
    frames = sandbox.stack[:6][::-1]
    return Fault("hang", detail, "\n".join(["it was stuck at", *frames]) if frames else None)


def _steepest_growth(n: int) -> int:
    """What one more node may multiply a correct learner's time by.

    On few nodes it might enumerate every DAG. One that got further cannot be doing that.
    """
    return 300 if n <= 8 else 30
