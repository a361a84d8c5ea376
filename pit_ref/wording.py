"""Names as text that is safe to show, and the sets, edges, counts and lists written with them."""

import unicodedata
from collections.abc import Hashable, Iterable, Sequence

# Controls, line breaks, lone surrogates and unassigned code points, which XML or a terminal would
# reject or obey, and the overrides that would reverse the text around a name.
_UNSAFE = {"Cc", "Cs", "Cn", "Zl", "Zp"}
_OVERRIDES = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")

_EDGES = {
    **{"--": "–", "->": "→", ">-": "←", ">>": "↔"},
    **{"oo": "o–o", "o>": "o→", ">o": "←o", "-o": "–o", "o-": "o–"},
}


def shown(name: Hashable) -> str:
    r"""The name, with anything that is not text spelled out.

    >>> print(shown("体重\n(kg)"))
    体重\n(kg)
    """
    return "".join(
        ascii(c)[1:-1] if unicodedata.category(c) in _UNSAFE or c in _OVERRIDES else c
        for c in str(name)
    )


def braced(names: Iterable[Hashable]) -> str:
    listed = [shown(name) for name in names]
    return "{" + ", ".join(listed) + "}" if listed else "∅"


def joined(a: Hashable, b: Hashable, directed: bool = False) -> str:
    return marked(a, b, "->" if directed else "--")


def marked(a: Hashable, b: Hashable, marks: str) -> str:
    """`marks` are those at a and at b.

    >>> marked("A", "B", "o>"), marked("A", "B", ">>"), marked("A", "B", "->")
    ('A o→ B', 'A ↔ B', 'A → B')
    """
    return f"{shown(a)} {_EDGES[marks]} {shown(b)}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some(items: Sequence[object], limit: int = 12) -> str:
    """The first few, and how many more there are."""
    more = f" and {len(items) - limit:,} more" if len(items) > limit else ""
    return ", ".join(map(str, items[:limit])) + more
