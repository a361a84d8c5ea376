"""How people write missing values, numbers and dates."""

import math
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

MARKERS = frozenset(
    {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NaT", "NULL", "null", r"\N"}
)
# Missing too, unless they belong to a scale of signs such as -, +, ++.
SIGNS = frozenset({"?", "*", ".", "..", "-", "--", "–", "—"})
# Missing among measurements, in any letter case, but each a fair name for a category.
WORDS = frozenset({"none", "na", "n/a", "n.a.", "null", "missing", "unknown"})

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
    text = text.replace("−", "-")
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    text = _SPACED_GROUP.sub("", _DECORATION.sub("", text))
    grouping = "," if decimal == "." else "."
    if _GROUPED[decimal].fullmatch(text):
        text = text.replace(grouping, "")
    if grouping in text or "_" in text:
        return None
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None


def decimal_mark(texts: Sequence[str]) -> str | None:
    """The mark under which more of the texts are numbers. None if they fit both, as 1,234 does."""
    if not any("," in text for text in texts):
        return "."
    points, commas = (sum(number(text, mark) is not None for text in texts) for mark in ".,")
    if points == commas and any("," in text and number(text) is not None for text in texts):
        return None
    return "," if commas > points else "."


def is_finite_number(text: str) -> bool:
    return any(v is not None and math.isfinite(v) for v in (number(text), number(text, ",")))


def is_date(text: str) -> bool:
    return _DATE.fullmatch(text) is not None
