"""Which of Zhang's rules draws which mark: for the causes of a check, and for `pit explain`."""

from typing import NamedTuple

from pit_ref.algorithms.zhang import Marking, circles_at, rule_for_arrow, rule_for_arrowhead
from pit_ref.graphs.pag import HEAD, TAIL
from pit_ref.sets import members

# By rule and mark. {0} is the end that gets the tail, or else the end across from the arrowhead.
_PREMISES = {
    (1, TAIL): "an arrowhead enters {0} from a node not adjacent to {1}",
    (2, HEAD): "{0} reaches {1} by two arrowheads in a row, one of them on an arrow",
    (3, HEAD): "{0} is a non-collider between two non-adjacent nodes that collide at {1}",
    (4, TAIL): "a discriminating path ends {0}, {1}, and {0} is in the set separating its ends",
    (4, HEAD): "a discriminating path ends {1}, {0}, and {1} is in no set separating its ends",
    (8, TAIL): "a directed path of two arrows runs from {0} to {1}",
    (9, TAIL): "an uncovered path that may be directed runs from {0} to {1}, by way of a first "
    "node not adjacent to {1}",
    (10, TAIL): "uncovered paths that may be directed run from {0} to parents of {1}, by way of "
    "two first nodes that are not adjacent",
}


class DueMark(NamedTuple):
    """An arrowhead at b and, if `mark` is a tail, that tail at a."""

    rule: int
    mark: str
    a: int
    b: int

    @property
    def premise(self) -> str:
        """With fields for a and b."""
        return _PREMISES[self.rule, self.mark]


def due_marks(marking: Marking, rules: int) -> list[DueMark]:
    """What these rules make of the circles as they stand, lowest rule first."""
    found = []
    for a in range(len(marking.pag.graph)):
        for b in members(circles_at(marking.pag, a) & ~marking.barred[a]):
            found.append(DueMark(rule_for_arrowhead(marking, b, a, rules), HEAD, b, a))
            found.append(DueMark(rule_for_arrow(marking, a, b, rules), TAIL, a, b))
    return sorted(due for due in found if due.rule)
