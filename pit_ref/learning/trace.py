"""A record of every search and question of a run."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pit_ref.algorithms.rules import Proposal, Turn, smallest_size
from pit_ref.sets import NodeSet, members, size

Nodes = tuple[Hashable, ...]


class Question(NamedTuple):
    given: Nodes
    independent: bool


@dataclass(frozen=True)
class Step:
    """The search of one ordered pair at one level. Sets are listed in node order.

    A node with no more than `level` neighbours has nothing to propose, and gets no step. A user's
    own search proposes nothing: its step is a run of questions on one pair, with sets of one size.
    """

    level: int
    x: Hashable
    y: Hashable
    smallest: int  # The sizes tried run from here to `level`
    questions: list[Question] = field(default_factory=list)
    _names: Sequence[Hashable] = field(default=(), repr=False)
    _proposal: Proposal = field(default=Proposal(0, 0, 0, 0), repr=False)
    _neighbours: tuple[NodeSet, NodeSet] = field(default=(0, 0), repr=False)  # Of X, and of Y
    second_phase: bool = False  # FCI's, in which Possible-D-SEP stands for the neighbours

    @property
    def removed(self) -> bool:
        return bool(self.questions) and self.questions[-1].independent

    @property
    def candidates(self) -> Nodes:
        """Like `triggers` and `credited`, empty at level 0, where no node can be chosen."""
        return self._named(self._proposal.candidates) if self.level else ()

    @property
    def triggers(self) -> Nodes:
        """W."""
        return self._named(self._proposal.triggers) if self.level else ()

    @property
    def credited(self) -> Nodes:
        """The neighbours by which a set may fall short of `level`."""
        return self._named(self._proposal.credited) if self.level else ()

    @property
    def blockers(self) -> Nodes:
        """B."""
        return self._named(self._proposal.blockers)

    @property
    def neighbours(self) -> Nodes:
        """Those of X, in the graph that line 7 read."""
        return self._named(self._neighbours[0])

    @property
    def common_neighbours(self) -> Nodes:
        return self._named(self._neighbours[0] & self._neighbours[1])

    def _named(self, nodes: NodeSet) -> Nodes:
        return tuple(self._names[v] for v in members(nodes))


class Tracer:
    """Wraps an examiner and writes down what passes."""

    def __init__(self, examiner: Any, nodes: Sequence[Hashable]) -> None:
        self.examiner, self.nodes = examiner, nodes
        self.alpha, self.asked, self.p_value = examiner.alpha, examiner.asked, examiner.p_value
        self.steps: list[Step] = []
        self.second_phase = False
        self._open: tuple[int, ...] = ()  # The pair of the latest step, and the size of its sets

    def begin(self, turn: Turn, proposal: Proposal) -> None:
        self.examiner.begin(turn, proposal)
        graph, x, y, m, *_ = turn
        seen = self.nodes, proposal, (graph[x], graph[y]), self.second_phase
        self.steps.append(
            Step(m, self.nodes[x], self.nodes[y], smallest_size(proposal, m), [], *seen)
        )
        self._open = x, y

    def independent(self, x: int, y: int, given: NodeSet) -> bool:
        answer = self.examiner.independent(x, y, given)
        if self._open not in ((x, y), question := (x, y, size(given))):
            self.steps.append(Step(size(given), self.nodes[x], self.nodes[y], size(given)))
            self._open = question
        names = tuple([self.nodes[v] for v in members(given)])
        self.steps[-1].questions.append(Question(names, answer))
        return answer
