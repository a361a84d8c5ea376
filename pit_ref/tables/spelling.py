"""How people write missing values, numbers and dates."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from pit_ref.errors import InputError

MARKERS = frozenset(
    {"", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NAN", "NaT", "NULL", "null", r"\N"}
    | {"#N/A", "#DIV/0!", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#NAME?"}  # From spreadsheets
)
# Missing too, unless they belong to a scale of signs such as -, +, ++.
SIGNS = frozenset({"?", "*", ".", "..", "-", "--", "–", "—"})
# Missing among measurements, in any letter case, but each a fair name for a category.
WORDS = frozenset({"none", "na", "n/a", "n.a.", "null", "missing", "unknown"})

_PLAIN = str.maketrans("−－．，", "--.,")
_DECORATION = re.compile(r"^[$€£¥]\s?|(?<=^[-+])[$€£¥]|\s?[$€£¥%]$")
_SPACED_GROUP = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d{1,2}:\d\d(:\d\d([.,]\d+)?)?\s?([ap]m|z|utc|[-+]\d\d:?\d\d)?"
_DATE = re.compile(
    rf"""( \d{{4}}[-/.]\d\d?[-/.]\d\d? | \d\d?[-/.]\d\d?[-/.](\d\d){{1,2}} | (19|20)\d\d-[01]\d
         | (\d\d?[-\s])?{_MONTH}[-\s](\d\d?,?\s)?\d{{2,4}} ) (,?[T\s]{_TIME})? | {_TIME}""",
    re.IGNORECASE | re.VERBOSE,
)


class Spelling(NamedTuple):
    missing: Collection[str] = ()  # The user's own markers
    decimal: str | None = None  # "." or ","; None lets each column show which

    @classmethod
    def of(cls, missing: Iterable[object], decimal: str | None) -> "Spelling":
        if decimal not in (None, ".", ","):
            raise InputError(f"the decimal mark is '.' or ',', not {decimal!r}")
        return cls(frozenset(map(str, missing)), decimal)


def markers_among(labels: Collection[str], spelling: Spelling) -> set[str]:
    """The labels that mean "missing" in a column of any type."""
    found = {label for label in labels if label in MARKERS or label in spelling.missing}
    signs = SIGNS.intersection(labels)
    if signs and all(any(map(str.isalnum, label)) for label in set(labels) - found - signs):
        found |= signs
    return found


def number(text: str, decimal: str = ".") -> float | None:
    """The value of 1.5e3, 1,500.00, $1 500, 15% or (15), or None if it is no number."""
    if decimal == "." and "_" not in text:
        try:
            return float(text)
        except ValueError:
            pass
    text = text.translate(_PLAIN)
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    elif text.endswith("-"):
        text = "-" + text[:-1]
    scale = 100 if text.endswith("%") else 1
    text = _SPACED_GROUP.sub("", _DECORATION.sub("", text))
    grouping = "," if decimal == "." else "."
    if _GROUPED[decimal].fullmatch(text):
        text = text.replace(grouping, "")
    if grouping in text or "_" in text:
        return None
    try:
        return float(text.replace(",", ".")) / scale
    except ValueError:
        return None


def shown_mark(texts: Sequence[str]) -> str | None:
    """The decimal mark under which more of the texts are numbers. 1,234 and 1.234 fit both."""
    marked = [text for text in texts if "," in text or "." in text]
    points, commas = (sum(number(text, mark) is not None for text in marked) for mark in ".,")
    return None if points == commas else "." if points > commas else ","


def decimal_mark(texts: Sequence[str]) -> str | None:
    """The mark to read by, or None if the texts have none or could be misread.

    Among its like, misreading 1,234 only scales the column, but beside 987 it changes the order.
    """
    marked = [text for text in texts if "," in text or "." in text]
    if (mark := shown_mark(marked)) or not marked:
        return mark
    unmarked = r"[-+]?\d+" if any("," in text for text in marked) else r"[-+]?\d{3}"
    is_unclear = any(map(is_finite_number, marked)) and any(
        re.fullmatch(unmarked, t) for t in texts
    )
    return None if is_unclear else "."


def is_finite_number(text: str) -> bool:
    values = (number(text, mark) for mark in ".,")
    return any(value is not None and math.isfinite(value) for value in values)


def is_date(text: str) -> bool:
    return _DATE.fullmatch(text) is not None
