"""Answers from the user's own function."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import Any

import numpy as np

from pit_ref.errors import InputError
from pit_ref.independence.source import Source
from pit_ref.sets import NodeSet, members

Independent = Callable[[Any, Any, frozenset[Any]], bool]


class CustomTest(Source):
    """`independent(x, y, given)` must not depend on which of x and y comes first.

    It is called once for each distinct question.
    """

    def __init__(self, nodes: Iterable[Hashable], independent: Independent) -> None:
        self.nodes = tuple(nodes)
        self.independent = independent
        if repeated := [name for name, count in Counter(self.nodes).items() if count > 1]:
            raise InputError(f"the node {repeated[0]!r} is listed twice")
        if not callable(independent):
            raise InputError(f"the test must be a function, not {type(independent).__name__}")

    def p_value(self, x: int, y: int, given: NodeSet) -> float:
        names = self.nodes
        answer = self.independent(names[x], names[y], frozenset(names[v] for v in members(given)))
        if not isinstance(answer, int | np.integer | np.bool_):  # A p-value would read as "yes".
            raise InputError(f"the test must return True or False, not {answer!r}")
        return float(bool(answer))
