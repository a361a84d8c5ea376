"""What is known of the arrows before any test."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from pit_ref.errors import InputError
from pit_ref.sets import Graph, node_set, plus
from pit_ref.wording import joined, some

Arrow = tuple[Hashable, Hashable]


class Constraints(NamedTuple):
    """Knowledge on the nodes 0..n-1, as two sets for each node b."""

    possible: Graph  # The nodes a for which a → b is not ruled out
    required: Graph  # The nodes a for which a → b is known


class Knowledge:
    """Tiers, forbidden arrows and required arrows. An arrow is a pair (cause, effect).

    Tiers forbid each arrow from a later tier to an earlier one. A node in no tier is free.

    >>> knowledge = Knowledge(tiers=[["age"], ["income"]])
    >>> knowledge.forbids("income", "age"), knowledge.forbids("age", "income")
    (True, False)
    """

    def __init__(
        self,
        tiers: Iterable[Iterable[Hashable]] = (),
        forbidden: Iterable[Arrow] = (),
        required: Iterable[Arrow] = (),
    ) -> None:
        self.tiers = [list(tier) for tier in tiers]
        self.forbidden = [(a, b) for a, b in forbidden]
        self.required = [(a, b) for a, b in required]
        self._tier_of = {name: t for t, tier in enumerate(self.tiers) for name in tier}
        self._forbidden = set(self.forbidden)
        for a, b in self.required:
            if self.forbids(a, b):
                raise InputError(f"{joined(a, b, directed=True)} is both required and forbidden")

    def forbids(self, a: Hashable, b: Hashable) -> bool:
        """Whether a → b is listed as forbidden, or runs from a later tier to an earlier one."""
        tier = self._tier_of
        return (a, b) in self._forbidden or (a in tier and b in tier and tier[a] > tier[b])

    def on(self, nodes: Sequence[Hashable]) -> Constraints:
        """By position among these nodes. A required arrow rules out its reverse."""
        index = {name: v for v, name in enumerate(nodes)}
        ends = (name for arrow in (*self.forbidden, *self.required) for name in arrow)
        for name in (*self._tier_of, *ends):
            if name not in index:
                raise InputError(f"the knowledge names {name!r}; the nodes are {some(nodes, 40)}")
        possible, required = [(1 << len(nodes)) - 1] * len(nodes), [0] * len(nodes)
        later = 0
        for tier in reversed(self.tiers):
            for name in tier:
                possible[index[name]] &= ~later
            later |= node_set(index[name] for name in tier)
        for a, b in (*self.forbidden, *((b, a) for a, b in self.required)):
            possible[index[b]] &= ~plus(0, index[a])
        for a, b in self.required:
            required[index[b]] = plus(required[index[b]], index[a])
        return Constraints(possible, required)

    def __repr__(self) -> str:
        parts = {"tiers": self.tiers, "forbidden": self.forbidden, "required": self.required}
        return f"Knowledge({', '.join(f'{k}={v!r}' for k, v in parts.items() if v)})"
