"""Numbers stored as text."""

import math
import re
from collections.abc import Sequence

import numpy as np

from pit_ref.tables.raw import BadCell, Labelled
from pit_ref.tables.spelling import (
    WORDS,
    Spelling,
    decimal_mark,
    is_finite_number,
    markers_among,
    number,
)

SAMPLE = 200  # Distinct texts, from which to judge a column

_WITH_UNIT = re.compile(r"([-+−]?[\d.,]+)\s?([^\W\d_]+(?:/\w+)?|°[CF]?)")


def mostly_numbers(texts: Sequence[str]) -> bool:
    """So many are numbers that any other text must be a gap or a slip."""
    sample = _without_unit([text.strip() for text in texts[:SAMPLE]])
    return sum(not is_finite_number(text) for text in sample) <= 2 + len(sample) // 20


def only_numbers(texts: Sequence[str]) -> bool:
    """Beside whole numbers, which may be codes, a word such as None is one more category."""
    others = _without_unit([text for text in texts if text.lower() not in WORDS])
    values = [number(text, ",") if number(text) is None else number(text) for text in others]
    if None in values:
        return False
    return len(others) == len(texts) or any(value % 1 for value in values if value)


def numbers_of(raw: Labelled, spelling: Spelling) -> tuple[np.ndarray, Spelling]:
    """The column as floats, and the spelling that it showed. Raises `BadCell`."""
    values, spelling = label_values(raw, spelling)
    return values.take(raw.codes), spelling


def label_values(raw: Labelled, spelling: Spelling) -> tuple[np.ndarray, Spelling]:
    """The number behind each label, then a NaN for the code -1."""
    labels = [label.strip() for label in raw.labels]
    absent = markers_among(labels, spelling)
    texts = _without_unit(["" if t in absent or t.lower() in WORDS else t for t in labels])
    marked = ["," in text or "." in text for text in texts]
    mark = spelling.decimal or decimal_mark(texts)
    if mark is None and any(marked):
        _refuse_any(raw, marked, "could show decimals or thousands: say which with --decimal")
    values = [number(text, mark or ".") if text else math.nan for text in texts]
    advice = "is not a number: correct it, or use --missing, --categorical or --drop"
    _refuse_any(raw, [value is None for value in values], advice)
    return np.array([*values, math.nan], np.float64), spelling._replace(decimal=mark)


def _without_unit(texts: list[str]) -> list[str]:
    """12 kg and 7.5 kg are numbers, if every one has that unit."""
    units, bare = set(), []
    for text in texts:
        if match := _WITH_UNIT.fullmatch(text):
            units.add(match[2])
        elif any(map(str.isdigit, text)):
            return texts
        bare.append(match[1] if match else text)
    return bare if len(units) == 1 else texts


def _refuse_any(raw: Labelled, faulty: list[bool], problem: str) -> None:
    if any(faulty) and (rows := np.array([*faulty, False]).take(raw.codes)).any():
        row = int(rows.argmax())
        raise BadCell(row, f"{raw.labels[raw.codes[row]][:60]!r} {problem}")
