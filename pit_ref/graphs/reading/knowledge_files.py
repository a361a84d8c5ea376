"""`Knowledge` from a file and from the command line, in the names of the data's columns."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from fnmatch import fnmatchcase
from itertools import product
from os import PathLike
from typing import Any

from pit_ref.decoding import text_of
from pit_ref.errors import InputError
from pit_ref.graphs.knowledge import Contradiction, Knowledge
from pit_ref.graphs.reading.matching import Matcher, loosely
from pit_ref.graphs.reading.statements import ArrowRule, Tier, parse_statements
from pit_ref.wording import some

MAX_ARROWS = 2_000_000  # That patterns and starred tiers may stand for


def read_knowledge(
    path: str | PathLike[str] | None,
    columns: Iterable[Hashable] | None = None,
    tiers: Sequence[list[str]] = (),
) -> Knowledge:
    """Read a file in Tetrad's format, or with lines like `tier: a, b` and `forbid: a -> b`.

    columns: the data's names. With them, a name may be a pattern such as `gene*` or differ in
        letter case, and an unknown name is refused with its line.
    tiers: as `--tier` gives them, where there is no file or it has none.

    >>> read_knowledge(None, ["Age", "gene1", "gene2"], tiers=[["age"], ["gene*"]])
    Knowledge(tiers=[['Age'], ['gene1', 'gene2']])
    """
    given = [Tier("--tier", number, names) for number, names in enumerate(tiers)]
    matcher = None if columns is None else Matcher(columns)
    knowledge = _Collector(matcher).knowledge(given)
    if path is None:
        return knowledge
    with text_of(path) as text:
        statements = parse_statements(text)
        if given and any(isinstance(each, Tier) and each.names for each in statements):
            raise InputError("it has tiers of its own, so --tier cannot be used with it")
        return _Collector(matcher).knowledge([*given, *statements])


class _Collector:
    """Remembers where each part of the knowledge was stated."""

    def __init__(self, matcher: Matcher | None) -> None:
        self._matcher, self._room = matcher, MAX_ARROWS
        self._places: defaultdict[tuple[str, Any], list[str]] = defaultdict(list)

    def knowledge(self, statements: Sequence[Tier | ArrowRule]) -> Knowledge:
        tiers = self._tiers([each for each in statements if isinstance(each, Tier)])
        for place, kind, *ends in (each for each in statements if isinstance(each, ArrowRule)):
            causes, effects = ([v for t in texts for v in self._find(t, place)] for texts in ends)
            is_loop = len(causes) == len(effects) == 1 and "*" not in ends[0][0] + ends[1][0]
            self._add(place, kind, causes, effects, loops=is_loop)
        forbidden, required = (
            [part for kind, part in self._places if kind == wanted]
            for wanted in ("forbid", "require")
        )
        try:
            return Knowledge(tiers, forbidden, required)
        except Contradiction as error:
            places = {place for part in error.parts for place in self._places[part]}
            in_order = sorted(places, key=lambda place: (len(place), place))
            raise InputError(f"{some(in_order)}: {error}") from None

    def _tiers(self, statements: list[Tier]) -> list[list[Hashable]]:
        """A pattern leaves out the names that some tier gives outright."""
        texts = [
            (tier, word) for tier in statements for text in tier.names for word in self._split(text)
        ]
        found = [(tier, text, self._find(text, tier.place)) for tier, text in texts]
        outright = {v for _, text, names in found for v in names if "*" not in text or text == v}
        tiers: dict[int, list[Hashable]] = {t.number: [] for t in statements}
        for tier, text, names in found:
            for name in names:
                if name not in outright or "*" not in text or text == name:
                    tiers[tier.number].append(name)
                    self._places["tier", name].append(tier.place)
        for place, number, _, flags in statements:
            if "*" in flags:
                self._add(place, "forbid", tiers[number], tiers[number])
            if "-" in flags:
                far = [name for other in tiers if other > number + 1 for name in tiers[other]]
                self._add(place, "forbid", tiers[number], far)
        return [list(dict.fromkeys(tiers[number])) for number in sorted(tiers) if tiers[number]]

    def _add(
        self, place: str, kind: str, causes: list[Any], effects: list[Any], loops: bool = False
    ) -> None:
        self._room -= len(causes) * len(effects)
        if self._room < 0:
            raise InputError(f"{place}: the knowledge is past the limit of {MAX_ARROWS:,} arrows")
        for a, b in product(causes, effects):
            if a != b or loops:
                self._places[kind, (a, b)].append(place)

    def _split(self, text: str) -> list[str]:
        """In a tier, spaces may do for commas."""
        if self._matcher is None or self._matcher.find(text) is not None:
            return [text]
        words = text.split()
        return words if words and None not in map(self._matcher.find, words) else [text]

    def _find(self, text: str, place: str) -> list[Hashable]:
        """The columns that a name or a pattern stands for."""
        if self._matcher is None:
            if "*" in text:
                raise InputError(f"{place}: the pattern {text!r} needs the data's columns")
            return [text]
        if (column := self._matcher.find(text)) is not None:
            return [column]
        columns, pattern = self._matcher.exact, text.replace("[", "[[]").replace("?", "[?]")
        for spelled in (str, loosely) if "*" in text else ():
            if matches := [
                v for t, v in columns.items() if fnmatchcase(spelled(t), spelled(pattern))
            ]:
                return matches
        raise InputError(
            f"{place}: no column is named {text!r}; there are {some(list(columns), 40)}"
        )
