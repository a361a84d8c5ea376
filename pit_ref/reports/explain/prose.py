"""Lines of text that stay short however long the run was."""

import textwrap
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import takewhile

from pit_ref import wording as names

WIDTH = 100
MOST_NAMES, MOST_ITEMS, MOST_LINES = 12, 60, 8

# Marks for `page`, which no name can hold once it is `shown`: a space at which a line must not
# break, and the column under which it goes on.
_GLUE, _COLUMN = "\0", "\1"


def clipped(items: Sequence[str], most: int | None) -> list[str]:
    if most is None or len(items) <= most + 1:
        return list(items)
    return [*items[:most], f"… and {len(items) - most:,} more"]


def braced(nodes: Iterable[Hashable]) -> str:
    return names.braced(clipped([str(node) for node in nodes], MOST_NAMES))


def listed(items: Sequence[str], most: int | None = MOST_ITEMS, separator: str = ", ") -> str:
    return separator.join(item.replace(" ", _GLUE) for item in clipped(items, most))


def indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def side_by_side(accounts: Mapping[str, list[str]]) -> list[str]:
    """The first lines that all the algorithms share, once; then the rest under each name."""
    rows = takewhile(lambda row: len(set(row)) == 1, zip(*accounts.values(), strict=False))
    shared = [row[0] for row in rows]
    own = {name: lines[len(shared) :] for name, lines in accounts.items()}
    width = max(map(len, accounts)) + 2
    return shared + [
        f"{'' if i else name + ':':{width}}{_COLUMN}{line}"
        for name, lines in own.items()
        for i, line in enumerate(lines)
    ]


def page(sections: Iterable[list[str]]) -> str:
    """Each section is a heading and its lines. Long lines wrap under their own start."""
    blocks = ([heading, *indented(lines)] for heading, *lines in filter(None, sections))
    return "\n\n".join("\n".join(map(_wrapped, block)) for block in blocks).replace(_GLUE, " ")


def _wrapped(line: str) -> str:
    column = max(line.find(_COLUMN), len(line) - len(line.lstrip(" ")))
    return textwrap.fill(
        line.replace(_COLUMN, ""),
        WIDTH,
        subsequent_indent=" " * (column + 3),
        break_long_words=False,
        break_on_hyphens=False,
    )
