"""Columns that the conditions of a question nearly determine.

Such a column is independent of everything, so a search could erase its real edges: lb parts kg from
blood pressure, and kg parts lb from it. Where X could stand in for a condition like that, its
independence is no answer.
"""

from typing import NamedTuple

from pit_ref.compiling.jit import inlined, jitable, record
from pit_ref.compiling.kernel import Kernel
from pit_ref.independence.family import Outcome, Remote
from pit_ref.sets import Graph, NodeSet, is_empty, members, minus, plus

# Shares of a column's variation. With less left than the first, the data cannot say which of two
# columns an edge belongs to. With less than the second, they are named as collinear.
INDISTINCT, COLLINEAR = 0.01, 0.05


@record
class Determination(NamedTuple):
    tolerance: float  # Conditions that leave a smaller share of a column nearly determine it.
    alpha: float
    sources: Graph  # [column]: others from which it is known to have been computed
    found: Graph  # [column]: conditions that determined it, and so gave no answer

    def suspects(self, x: int, y: int, given: NodeSet, outcome: Outcome) -> bool:
        """Whether this is an independence of a nearly determined column."""
        if outcome.p <= self.alpha or is_empty(given):
            return False
        x_left, y_left = (
            _left(self, x, given, outcome.x_left),
            _left(self, y, given, outcome.y_left),
        )
        return min(x_left, y_left) < self.tolerance


@inlined
def _left(known: Determination, x: int, given: NodeSet, measured: float) -> float:
    """The share of x's variation that the conditions leave: none, if they hold its sources."""
    sources = known.sources[x]
    return 0.0 if not is_empty(sources) and is_empty(sources & ~given) else measured


@Kernel
def may_erase(tester: Remote, known: Determination, x: int, y: int, outcome: Outcome) -> bool:
    """Whether a determined end, put in the place of a condition, would part that from the other.

    `outcome` is the tester's last. If each of two columns parts the other, and they can be told
    apart, only the one more related to the far end keeps its edge.
    """
    given = tester.given[0]
    for end, far, measured in ((x, y, outcome.x_left), (y, x, outcome.y_left)):
        left = _left(known, end, given, measured)
        if not left < known.tolerance:
            continue
        for v in members(given):
            swapped = tester.outcome(v, far, plus(minus(given, v), end))
            yields = (
                left > INDISTINCT and swapped.x_left < known.tolerance and swapped.p < outcome.p
            )
            if not (swapped.p <= known.alpha or yields):
                if left < COLLINEAR:
                    _record_group(tester, known, end, far, given)
                return True
    return False


@jitable
def _record_group(tester: Remote, known: Determination, x: int, y: int, given: NodeSet) -> None:
    """Those of the conditions without which x would be far from determined."""
    if not is_empty(known.found[x]) and is_empty(known.found[x] & ~given):
        return
    for v in members(given):
        others = minus(given, v)
        if _left(known, x, others, tester.outcome(x, y, others).x_left) > 2 * COLLINEAR:
            known.found[x] = plus(known.found[x], v)
