"""The lines of a file of knowledge, in Tetrad's format or in ours, as statements."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pit_ref.errors import InputError
from pit_ref.graphs.reading.notation import BACKWARD, FORWARD, Lines, content_lines

_TETRAD_SECTIONS = {
    "/knowledge": "",
    "addtemporal": "tier",
    "forbiddirect": "forbid",
    "requiredirect": "require",
    "forbiddengroup": "forbid",
    "requiredgroup": "require",
}
_QUOTED = r'["“][^"”]*["”]'
_TIER = re.compile(r"tier\s*(\d{0,9})(\*?)\s*:(.*)", re.IGNORECASE)
_RULE = re.compile(r"(forbid|require)(?:den|d)?\b\s*:?(.*)", re.IGNORECASE)
_MARK = rf"<-+>|{FORWARD}|{BACKWARD}|--+|(?<=\s)[-–—](?=\s)"
_WORD = re.compile(rf"\s*(?:({_MARK}|[,;])|({_QUOTED}|(?:(?!{_MARK}|\s#)[^,;])+)|#.*)")


class Tier(NamedTuple):
    place: str  # For messages, such as "line 3"
    number: int
    names: list[str]
    flags: str = ""  # * forbids arrows within the tier; - those that skip the next tier.


class ArrowRule(NamedTuple):
    """About each arrow from one of the causes to one of the effects."""

    place: str
    kind: str  # "forbid" or "require"
    causes: list[str]
    effects: list[str]


def parse_statements(text: str) -> list[Tier | ArrowRule]:
    """A name may still be a pattern.

    >>> parse_statements("forbid: income, wealth -> age")
    [ArrowRule(place='line 1', kind='forbid', causes=['income', 'wealth'], effects=['age'])]
    """
    lines = {number: line.strip() for number, line in content_lines(text).items()}
    if not lines:
        raise InputError("the file is empty")
    is_tetrad = any(line.lower() in _TETRAD_SECTIONS for line in lines.values())
    return list(_tetrad(lines) if is_tetrad else _ours(lines))


def _ours(lines: Lines) -> Iterator[Tier | ArrowRule]:
    number = 0
    for place, line in ((f"line {n}", line) for n, line in lines.items()):
        if (tier := _TIER.fullmatch(line)) and len(words := _lists_and_marks(tier[3])) == 1:
            number = int(tier[1] or number + 1)
            yield Tier(place, number, words[0], tier[2])
        elif (rule := _RULE.fullmatch(line)) and len(words := _lists_and_marks(rule[2])) > 1:
            yield from _chain(place, rule[1].lower(), words[::2], [mark for (mark,) in words[1::2]])
        else:
            raise InputError(
                f"{place}: cannot read {line[:60]!r}; write lines like 'tier: age, sex', "
                "'forbid: A -> B' and 'require: B -> C', or Tetrad's format"
            )


def _lists_and_marks(text: str) -> list[list[str]]:
    """From `a, b -> c` to [[a, b], [->], [c]]."""
    words: list[list[str]] = [[]]
    for mark, name in _WORD.findall(text):
        if name.startswith("#"):
            break
        if name.strip():
            words[-1].append(_unquoted(name.strip()))
        elif mark not in ",;":
            words += [[mark], []]
    return words


def _chain(place: str, kind: str, ends: list[list[str]], marks: list[str]) -> Iterator[ArrowRule]:
    if not all(ends):
        raise InputError(f"{place}: an arrow needs a name at each end")
    if any(len(names) > 1 for names in ends[1:-1]):
        raise InputError(f"{place}: a list between two arrows is ambiguous; give each its own line")
    for left, mark, right in zip(ends, marks, ends[1:], strict=False):
        is_forward, is_backward = re.fullmatch(FORWARD, mark), re.fullmatch(BACKWARD, mark)
        if kind == "require" and not (is_forward or is_backward):
            raise InputError(f"{place}: a required edge needs one direction, not {mark!r}")
        if not is_backward:
            yield ArrowRule(place, kind, left, right)
        if not is_forward:
            yield ArrowRule(place, kind, right, left)


def _tetrad(lines: Lines) -> Iterator[Tier | ArrowRule]:
    section, rest = "", iter(lines.items())
    for number, line in rest:
        place, names = f"line {number}", _spaced(line)
        if line.lower() in _TETRAD_SECTIONS:
            section = line.lower()
        elif not (kind := _TETRAD_SECTIONS.get(section)):
            raise InputError(
                f"{place}: expected one of {', '.join(_TETRAD_SECTIONS)}: {line[:60]!r}"
            )
        elif kind == "tier":
            if not (tier := re.fullmatch(r"(\d{1,9})([-*]*)", names[0])):
                raise InputError(f"{place}: a tier starts with its number, not {names[0]!r}")
            yield Tier(place, int(tier[1]), names[1:], tier[2])
        elif section.endswith("group"):  # A line of causes, then a line of effects
            _, effects = next(rest, (0, "/knowledge"))
            if effects.lower() in _TETRAD_SECTIONS:
                raise InputError(f"{place}: a group's causes need a line of effects below them")
            yield ArrowRule(place, kind, names, _spaced(effects))
        elif len(names) == 2:
            yield ArrowRule(place, kind, names[:1], names[1:])
        else:
            raise InputError(f"{place}: expected a cause and an effect, not {line[:60]!r}")


def _spaced(line: str) -> list[str]:
    return [_unquoted(word) for word in re.findall(rf"{_QUOTED}|[^\s,;]+", line)]


def _unquoted(word: str) -> str:
    return word[1:-1] if re.fullmatch(f"{_QUOTED}|'.*'", word) else word
