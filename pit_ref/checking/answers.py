"""The `independent` that a learner is given: exact, strict about its arguments, and counted."""

from collections.abc import Hashable, Iterable
from time import monotonic
from typing import NoReturn

from pit_ref.checking import heartbeat
from pit_ref.checking.puzzle import Fault, Puzzle
from pit_ref.graphs.dseparation import d_connected
from pit_ref.sets import NodeSet, first, node_set


class Answers:
    """After the deadline every new question is answered "independent", which soon ends a search.

    An exception would end it sooner, but could leave a pipe to another process in mid-sentence.
    """

    def __init__(self, puzzle: Puzzle, deadline: float) -> None:
        self.puzzle = puzzle
        self.told: dict[tuple[NodeSet, NodeSet], bool] = {}  # By the pair and the conditioning set
        self.calls = 0
        self.overdue = False
        self.fault: Fault | None = None  # Kept, since the learner may swallow the exception
        self._deadline, self._next_beat = deadline, 0.0
        self._bit = {name: 1 << v for v, name in enumerate(puzzle.observed_names)}
        self._adjacent = {1 << a | 1 << b for a, b in puzzle.dag.edges}
        self._connected: dict[tuple[NodeSet, NodeSet], NodeSet] = {}
        self._lies = {(node_set(lie[:2]), node_set(lie[2:])) for lie in puzzle.nodes_of("lie")}

    def independent(self, x: Hashable, y: Hashable, given: Iterable[Hashable] = ()) -> bool:
        self.calls += 1
        bit, observed = self._bit, 0
        try:
            pair = bit[x] | bit[y]
            for name in given:
                observed |= bit[name]
        except KeyError as error:
            self._refuse(x, y, given, f"{error.args[0]!r} is not one of the nodes")
        except TypeError:
            self._refuse(x, y, given, "it takes two nodes and a collection of nodes")
        answer = self.told.get((pair, observed))
        if answer is None:
            if x == y:
                self._refuse(x, y, given, "a node is tested against itself")
            if pair & observed:
                self._refuse(x, y, given, "a tested node is in the conditioning set")
            if monotonic() > self._next_beat and self._is_overdue():
                return True
            answer = pair not in self._adjacent and self._separated(bit[x], bit[y], observed)
            if self._lies and (pair, observed) in self._lies:
                answer = not answer
            self.told[pair, observed] = answer
        return answer

    def about(self, x: int, y: int) -> dict[NodeSet, bool]:
        """The sets tried for this pair, with their answers."""
        wanted = node_set((x, y))
        return {given: answer for (pair, given), answer in self.told.items() if pair == wanted}

    @property
    def depth(self) -> int:
        return max((given.bit_count() for _, given in self.told), default=0)

    def _separated(self, x: NodeSet, y: NodeSet, given: NodeSet) -> bool:
        if (y, given) in self._connected:  # One walk from a node answers for all the others.
            x, y = y, x
        elif (x, given) not in self._connected:
            dag = self.puzzle.dag
            self._connected[x, given] = d_connected(dag.parents, dag.children, first(x), given)
        return not self._connected[x, given] & y

    def _is_overdue(self) -> bool:
        if monotonic() > self._deadline:
            self.overdue = heartbeat.current.overdue = True
        else:
            heartbeat.current.beats += 1
            self._next_beat = monotonic() + 0.005
        return self.overdue

    def _refuse(self, x: object, y: object, given: object, reason: str) -> NoReturn:
        detail = f"independent({x!r}, {y!r}, {given!r}): {reason}"
        self.fault = self.fault or Fault("ill-formed question", detail)
        raise ValueError(detail) from None
