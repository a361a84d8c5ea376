"""The `independent` that a learner is given: exact, strict about its arguments, and counted."""

from collections.abc import Callable, Hashable, Iterable
from time import monotonic
from typing import NoReturn

from pit_ref.checking.case import Case, Fault
from pit_ref.graphs.dseparation import d_connected
from pit_ref.sets import NodeSet, first, node_set

Question = tuple[NodeSet, NodeSet]  # The pair, and the conditioning set


class OutOfTime(BaseException):
    """Ends a run that is too costly to finish. `except Exception` does not swallow it."""


class Answers:
    """Most of the budget is spent in here, so the common path avoids calls."""

    def __init__(self, case: Case, deadline: float, pulse: Callable[[], None]) -> None:
        """`pulse` is called now and then for as long as new questions arrive."""
        self.case = case
        self.told: dict[Question, bool] = {}
        self.calls = 0
        self.out_of_time = False
        self.fault: Fault | None = None  # Kept, since the learner may swallow the exception
        self._deadline, self._pulse, self._next_pulse = deadline, pulse, 0.0
        self._bit = {name: 1 << v for v, name in enumerate(case.names)}
        self._adjacent = {1 << a | 1 << b for a, b in case.dag.edges}
        self._connected: dict[tuple[NodeSet, NodeSet], NodeSet] = {}
        self._lies = {(self._set((x, y)), self._set(given)) for x, y, given in case.lies}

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
            if monotonic() > self._next_pulse:
                self._mind_the_time()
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
            dag = self.case.dag
            self._connected[x, given] = d_connected(dag.parents, dag.children, first(x), given)
        return not self._connected[x, given] & y

    def _mind_the_time(self) -> None:
        if monotonic() > self._deadline:
            self.out_of_time = True
            raise OutOfTime
        self._pulse()
        self._next_pulse = monotonic() + 0.005

    def _set(self, names: Iterable[Hashable]) -> NodeSet:
        return sum(self._bit[name] for name in names)

    def _refuse(self, x: object, y: object, given: object, reason: str) -> NoReturn:
        detail = f"independent({x!r}, {y!r}, {given!r}): {reason}"
        self.fault = self.fault or Fault("ill-formed question", detail)
        raise ValueError(detail) from None
