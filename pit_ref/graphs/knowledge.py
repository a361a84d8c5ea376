"""What is known of the arrows before any test."""

from collections.abc import Hashable, Iterable, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any, NamedTuple

from pit_ref.errors import InputError
from pit_ref.sets import Graph, node_set, plus
from pit_ref.wording import joined, shown, some

Arrow = tuple[Hashable, Hashable]


class Constraints(NamedTuple):
    """Knowledge on the nodes 0..n-1, as two sets for each node b."""

    possible: Graph  # The nodes a for which a → b is not ruled out
    required: Graph  # The nodes a for which a → b is known

    @property
    def rule_anything_out(self) -> bool:
        return any(nodes.bit_count() < len(self.possible) for nodes in self.possible)


class Contradiction(InputError):
    """Knowledge that no DAG fits, with its parts that are at fault. `tiered` are nodes in tiers."""

    def __init__(
        self,
        problem: str,
        tiered: Iterable[Hashable] = (),
        forbidden: Iterable[Arrow] = (),
        required: Iterable[Arrow] = (),
    ) -> None:
        super().__init__(problem)
        self.parts = [
            *(("tier", name) for name in tiered),
            *(("forbid", arrow) for arrow in forbidden),
            *(("require", arrow) for arrow in required),
        ]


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
        self.tiers = [_listed(tier, "a tier", "names") for tier in _listed(tiers, "tiers", "lists")]
        self.forbidden = [_arrow(each) for each in _listed(forbidden, "forbidden", "pairs")]
        self.required = [_arrow(each) for each in _listed(required, "required", "pairs")]
        try:
            self._tier_of = {name: t for t, tier in enumerate(self.tiers) for name in tier}
            self._forbidden = set(self.forbidden)
            self._require_consistent()
        except TypeError as error:
            raise InputError(f"the knowledge holds something that is no name: {error}") from None

    @property
    def names(self) -> list[Hashable]:
        """Each node that it mentions."""
        ends = (name for arrow in (*self.forbidden, *self.required) for name in arrow)
        return list(dict.fromkeys((*self._tier_of, *ends)))

    def without(self, names: Iterable[Hashable]) -> "Knowledge":
        """What it says of the other nodes."""
        gone = set(names)
        return Knowledge(
            [[name for name in tier if name not in gone] for tier in self.tiers],
            filter(gone.isdisjoint, self.forbidden),
            filter(gone.isdisjoint, self.required),
        )

    def apart_from(self, unused: Iterable[Hashable]) -> tuple["Knowledge", list[str]]:
        """Without the columns that are not learned from, and a note if it names any."""
        named = set(self.names)
        if not (gone := [name for name in unused if name in named]):
            return self, []
        note = f"The knowledge about {some(gone)} is not used, as no such column is learned from."
        return self.without(gone), [note]

    def forbids(self, a: Hashable, b: Hashable) -> bool:
        """Whether a → b is listed as forbidden, or runs from a later tier to an earlier one."""
        tier = self._tier_of
        return (a, b) in self._forbidden or (a in tier and b in tier and tier[a] > tier[b])

    def on(self, nodes: Sequence[Hashable]) -> Constraints:
        """By position among these nodes. A required arrow rules out its reverse."""
        index = {name: v for v, name in enumerate(nodes)}
        for name in self.names:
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

    def _require_consistent(self) -> None:
        for t, tier in enumerate(self.tiers):
            for name in tier:
                if (last := self._tier_of[name]) != t:
                    raise Contradiction(f"{name!r} is in tiers {t + 1} and {last + 1}", [name])
        for a, b in self.forbidden:
            if a == b:
                raise Contradiction(f"{joined(a, b, True)} is a self-loop", forbidden=[(a, b)])
        order: TopologicalSorter[Hashable] = TopologicalSorter()
        for a, b in self.required:
            order.add(b, a)
            if (a, b) in self._forbidden:
                problem = f"{joined(a, b, True)} is both required and forbidden"
                raise Contradiction(problem, forbidden=[(a, b)], required=[(a, b)])
            if self.forbids(a, b):
                problem = (
                    f"{joined(a, b, True)} is required, but forbidden: {a!r} is in a later tier"
                )
                raise Contradiction(problem, [a, b], required=[(a, b)])
        try:
            order.prepare()
        except CycleError as error:
            cycle = error.args[1]
            problem = f"the required arrows form a cycle: {' → '.join(map(shown, cycle))}"
            raise Contradiction(problem, required=pairwise(cycle)) from None

    def __repr__(self) -> str:
        parts = {"tiers": self.tiers, "forbidden": self.forbidden, "required": self.required}
        return f"Knowledge({', '.join(f'{k}={v!r}' for k, v in parts.items() if v)})"


def _listed(items: Any, what: str, content: str) -> list[Any]:
    """A string is refused, since each of its letters would become an item."""
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise InputError(f"{what} must be a list of {content}, not {items!r}")
    return list(items)


def _arrow(pair: Any) -> Arrow:
    has_order = isinstance(pair, Iterable) and not isinstance(pair, str | bytes | set | frozenset)
    if not has_order or len(ends := tuple(pair)) != 2:
        raise InputError(f"an arrow must be a pair (cause, effect), not {pair!r}")
    return ends
