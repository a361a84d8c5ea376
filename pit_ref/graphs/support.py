"""How often each edge, and each way of marking it, was found in resamples of the rows."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

Pair = tuple[Any, Any]

LIKELY = 0.5  # Reports show an edge that the whole table missed, if it has this much support.


class Support(Mapping[Pair, float]):
    """The share of resamples with each edge, in either order. It is 0 for an edge that none had.

    Iteration gives the edges that some resample had, in node order.

    >>> support = Support("ABC")
    >>> support.count({("A", "B"): ">", ("B", "A"): "-"})
    >>> support.count({("A", "B"): "-", ("B", "A"): "-"})
    >>> support["B", "A"], support["A", "C"], support.arrow("A", "B"), support.arrow("B", "A")
    (1.0, 0.0, 0.5, 0.0)
    """

    def __init__(self, nodes: Sequence[Hashable]) -> None:
        self.resamples = 0
        self._place = {name: v for v, name in enumerate(nodes)}
        self._counts: dict[Pair, Counter[str]] = {}  # Both orders of each edge, by its two marks

    def count(self, marks: Mapping[Pair, str], untested: Iterable[Pair] = ()) -> None:
        """Add one resample's graph. An edge that no test could answer for gains nothing."""
        self.resamples += 1
        skipped = set(map(frozenset, untested))
        for (a, b), at_b in marks.items():
            if frozenset((a, b)) not in skipped:
                self._counts.setdefault((a, b), Counter())[marks[b, a] + at_b] += 1

    def marks(self, a: Hashable, b: Hashable) -> dict[str, float]:
        """The edge's support, split by the marks at a and at b, such as "->". The largest first."""
        counts = sorted(self._counted((a, b)).items(), key=lambda item: (-item[1], item[0]))
        return {marks: count / self.resamples for marks, count in counts}

    def arrow(self, a: Hashable, b: Hashable) -> float:
        """The share of resamples with a → b."""
        return self._counted((a, b))["->"] / self.resamples

    def missed_by(self, edges: Iterable[Pair], least: float = LIKELY) -> list[Pair]:
        """The edges with that much support that are not among these, the likeliest first."""
        found = set(map(frozenset, edges))
        missed = [pair for pair in self if self[pair] >= least and frozenset(pair) not in found]
        return sorted(missed, key=self.__getitem__, reverse=True)

    def __getitem__(self, pair: Pair) -> float:
        return self._counted(pair).total() / self.resamples

    def __contains__(self, pair: object) -> bool:
        return pair in self._counts

    def __iter__(self) -> Iterator[Pair]:
        places = {(a, b): (self._place[a], self._place[b]) for a, b in self._counts}
        return iter(sorted((e for e, (x, y) in places.items() if x < y), key=places.__getitem__))

    def __len__(self) -> int:
        return len(self._counts) // 2

    def __repr__(self) -> str:
        return repr(dict(self))

    def _counted(self, pair: Pair) -> Counter[str]:
        is_pair = isinstance(pair, tuple) and len(pair) == 2 and pair[0] != pair[1]
        if not (is_pair and all(name in self._place for name in pair)):
            raise KeyError(pair)
        return self._counts.get(pair) or Counter()
