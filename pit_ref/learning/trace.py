"""A record of every search and question of a run."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pit_ref.algorithms.rules import Proposal
from pit_ref.learning.examiner import Examiner
from pit_ref.sets import NodeSet, members


class Question(NamedTuple):
    given: tuple[Hashable, ...]
    independent: bool


@dataclass(frozen=True)
class Step:
    """The search of one ordered pair at one level. Sets are listed in node order.

    A node with no more than `level` neighbours has nothing to propose, and gets no step.
    """

    level: int
    x: Hashable
    y: Hashable
    candidates: tuple[Hashable, ...]  # Left empty at level 0, where none can be chosen
    smallest: int  # The sizes tried run from here to `level`
    triggers: tuple[Hashable, ...]  # W, also left empty at level 0
    blockers: tuple[Hashable, ...]  # B
    questions: list[Question] = field(default_factory=list)

    @property
    def removed(self) -> bool:
        return bool(self.questions) and self.questions[-1].independent


@dataclass
class Tracer:
    """Wraps an examiner and writes down what passes."""

    examiner: Examiner
    nodes: Sequence[Hashable]
    steps: list[Step] = field(default_factory=list)

    def begin(self, x: int, y: int, m: int, proposal: Proposal) -> None:
        self.examiner.begin(x, y, m, proposal)
        candidates = self._names(proposal.candidates) if m else ()
        triggers = self._names(proposal.triggers) if m else ()
        blockers = self._names(proposal.blockers)
        pair = self.nodes[x], self.nodes[y]
        self.steps.append(Step(m, *pair, candidates, proposal.smallest, triggers, blockers))

    def independent(self, x: int, y: int, given: NodeSet) -> bool:
        answer = self.examiner.independent(x, y, given)
        self.steps[-1].questions.append(Question(self._names(given), answer))
        return answer

    def _names(self, nodes: NodeSet) -> tuple[Any, ...]:
        return tuple(self.nodes[v] for v in members(nodes))
