"""Whether a column holds categories, measurements, or nothing to learn from."""

import math
import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from pit_ref.independence.reading.frames import DATES
from pit_ref.independence.reading.raw import (
    MAX_LEVELS,
    BadCell,
    Labelled,
    RawColumn,
    Unusable,
    code_type,
)
from pit_ref.independence.reading.spelling import (
    WORDS,
    Spelling,
    decimal_mark,
    is_date,
    is_finite_number,
    markers_among,
    number,
)

CATEGORICAL, CONTINUOUS = "categorical", "continuous"

FEW = 10  # So few whole numbers are category codes.
SEVERAL = 25  # So many are codes too, in a table without measurements.

_SAMPLE = 200
_EMPTY = Unusable("no values")
_IDENTIFIER = Unusable("an identifier")
_IDENTIFIER_NAME = re.compile(r"(?i:(.*[\W_])?id|id[\W_].*|index|unnamed: \d+|)|.*[a-z](Id|ID)")
_DATE_NAME = re.compile(r"(.*[\W_])?(date|datetime|timestamp)([\W_].*)?", re.IGNORECASE)


class Column(NamedTuple):
    values: np.ndarray
    levels: int  # 0 if continuous
    gaps: bool  # Some value is missing.
    numbers: np.ndarray | None = None  # If the codes might be counts: the number behind each
    remark: str | None = None

    def as_continuous(self) -> "Column":
        assert self.numbers is not None
        return Column(np.append(self.numbers, np.nan)[self.values], 0, self.gaps)


def infer(
    name: Hashable, raw: RawColumn, wanted: str | None, spelling: Spelling
) -> Column | Unusable:
    """`wanted` is the user's choice of type, if any. Raises `BadCell`."""
    if isinstance(raw, np.ndarray):
        return _from_numbers(name, raw, wanted, spelling)
    if isinstance(raw, Labelled):
        return _from_labels(name, raw, wanted, spelling)
    if isinstance(raw, BadCell):
        raise raw
    return raw


def _from_numbers(
    name: Hashable, values: np.ndarray, wanted: str | None, spelling: Spelling
) -> Column | Unusable:
    if spelling.missing:
        absent = np.isin(values, [v for v in map(number, spelling.missing) if v is not None])
        values = np.where(absent, np.nan, values) if absent.any() else values
    known = values
    if values.dtype.kind == "f" and not math.isfinite(np.vdot(values, values)):
        if (infinite := np.isinf(values)).any():
            raise BadCell(int(infinite.argmax()), "the value is infinite")
        known = values[~np.isnan(values)]
    gaps = len(known) < len(values)
    if not len(known):
        return _EMPTY
    if wanted == CATEGORICAL:
        return _coded(values, known, np.unique(known))
    if wanted is None and _are_whole(known):
        distinct = _distinct(known)
        if len(distinct) > FEW and (unusable := _numbering(name, known, len(distinct))):
            return unusable
        if len(distinct) <= min(SEVERAL, max(2, len(known) // 2)):
            column = _coded(values, known, distinct)
            return column._replace(numbers=distinct) if len(distinct) > FEW else column
    return Column(values.astype(np.float64, copy=False), 0, gaps)


def _are_whole(known: np.ndarray) -> bool:
    if known.dtype.kind != "f":
        return True
    return float(known[0]).is_integer() and bool((known == np.rint(known)).all())


def _distinct(whole: np.ndarray) -> np.ndarray:
    if whole.min() >= 0 and whole.max() <= MAX_LEVELS:
        return np.bincount(whole.astype(np.intp, copy=False)).nonzero()[0]
    return np.unique(whole)


def _coded(values: np.ndarray, known: np.ndarray, distinct: np.ndarray) -> Column:
    k, gaps = len(distinct), len(known) < len(values)
    if values.dtype.kind != "f" and int(distinct[-1]) - int(distinct[0]) == k - 1:
        codes = values - int(distinct[0]) if distinct[0] else values
    else:
        codes = np.searchsorted(distinct, values)
        codes[codes == k] = -1  # NaN sorts last.
    return Column(codes.astype(code_type(k), copy=False), k, gaps)


def _numbering(name: Hashable, whole: np.ndarray, n_distinct: int) -> Unusable | None:
    """Whole numbers that name their rows rather than measure them."""
    if n_distinct == len(whole) and (np.diff(whole) == 1).all():
        return Unusable("a row number")
    if _IDENTIFIER_NAME.fullmatch(str(name)) and n_distinct > min(SEVERAL, len(whole) // 2):
        return _IDENTIFIER
    return DATES if _DATE_NAME.fullmatch(str(name)) and whole.min() > 10_000 else None


def _from_labels(
    name: Hashable, raw: Labelled, wanted: str | None, spelling: Spelling
) -> Column | Unusable:
    # Shifted by one, so that the empty cells are counted first.
    counts = np.bincount(np.add(raw.codes, 1, dtype=np.intp), minlength=len(raw.labels) + 1)
    used = [label if n else "" for label, n in zip(raw.labels, counts[1:].tolist(), strict=True)]
    if raw.declared and wanted != CONTINUOUS:
        absent, labels = {"", *spelling.missing}, used
    else:
        labels = [label.strip() for label in used]
        absent = markers_among(labels, spelling)
    texts = [label for label in dict.fromkeys(labels) if label not in absent]
    if not texts:
        return _EMPTY
    if wanted == CONTINUOUS or not (wanted or raw.declared or not _are_numbers(texts)):
        return _from_numbers(name, numbers_of(raw, spelling), wanted, spelling)
    if wanted is None and (unusable := unusable_text(name, texts, len(raw.codes) - counts[0])):
        return unusable

    exact = wanted is not None or raw.declared
    keys = {text: text if exact else _word(text) for text in texts}
    code_of = {key: code for code, key in enumerate(sorted(set(keys.values())))}
    recode = [-1 if label in absent else code_of[keys[label]] for label in labels]
    codes, k = raw.codes, len(code_of)
    if recode != list(range(k)):
        codes = np.array([*recode, -1], code_type(k)).take(codes)
    markers = sorted(absent.intersection(labels) - {""})
    remarks = [f"{', '.join(map(repr, markers))} read as missing"] if markers else []
    if k < len(texts):
        remarks.append("words that differ only in letter case read as one")
    gaps = bool(counts[0]) or (-1 in recode and codes.min() < 0)
    codes = codes.astype(code_type(k), copy=False)
    return Column(codes, k, gaps, remark="; ".join(remarks) or None)


def _word(text: str) -> str:
    """Yes, YES and yes are one category, but the genotypes AA, Aa and aa are three."""
    lower = text.lower()
    is_word = len(set(lower)) > 2 or lower == "no"
    return lower if is_word and text in (text.upper(), text.title(), text.capitalize()) else text


def _are_numbers(texts: Sequence[str]) -> bool:
    """All numbers, or so many that any other text must be a gap or a slip."""
    if not any(character.isdigit() for text in texts[:_SAMPLE] for character in text):
        return False
    if len(texts) <= FEW:
        return all(map(is_finite_number, texts))
    return mostly_numbers(texts)


def mostly_numbers(texts: Sequence[str]) -> bool:
    sample = texts[:_SAMPLE]
    return sum(map(is_finite_number, sample)) >= 0.8 * len(sample)


def numbers_of(raw: Labelled, spelling: Spelling) -> np.ndarray:
    """The column as floats. Raises `BadCell` at text that is neither a number nor a marker."""
    labels = [label.strip() for label in raw.labels]
    absent = markers_among(labels, spelling)
    mark = spelling.decimal or decimal_mark(labels)
    values = [
        math.nan if text in absent or text.lower() in WORDS else number(text, mark or ".")
        for text in labels
    ]
    if mark is None:
        unclear = ["," in text for text in labels]
        _refuse_any(raw, unclear, "could have a decimal or a thousands comma: set decimal")
    advice = "is not a number: correct it, list it as missing, or make the column categorical"
    _refuse_any(raw, [value is None for value in values], advice)
    return np.array([*values, math.nan], np.float64).take(raw.codes)


def _refuse_any(raw: Labelled, faulty: list[bool], problem: str) -> None:
    if any(faulty) and (rows := np.array([*faulty, False]).take(raw.codes)).any():
        row = int(rows.argmax())
        raise BadCell(row, f"{raw.labels[raw.codes[row]][:60]!r} {problem}")


def unusable_text(name: Hashable, texts: Sequence[str], n_values: int) -> Unusable | None:
    """Why these distinct texts are not categories, if they are not."""
    sample = texts[:_SAMPLE]
    if sum(map(is_date, sample)) >= 0.8 * len(sample):
        return DATES
    is_prose = sum(text.count(" ") for text in sample) >= 2 * len(sample)
    if len(texts) > max(FEW, n_values // 2):
        return Unusable("free text") if is_prose else _IDENTIFIER
    if len(texts) > SEVERAL and _IDENTIFIER_NAME.fullmatch(str(name)):
        return _IDENTIFIER
    if len(texts) > MAX_LEVELS:
        return Unusable("free text" if is_prose else f"over {MAX_LEVELS:,} categories")
    return None
