"""Whether a column holds categories, measurements, or nothing to learn from."""

import math
import re
import unicodedata
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from pit_ref.tables.numbers import SAMPLE, label_values, mostly_numbers, only_numbers
from pit_ref.tables.raw import (
    DATES,
    MAX_LEVELS,
    TOO_MANY_CATEGORIES,
    BadCell,
    Labelled,
    RawColumn,
    Unusable,
    code_type,
)
from pit_ref.tables.spelling import (
    Spelling,
    is_date,
    is_finite_number,
    markers_among,
    number,
)

CATEGORICAL, CONTINUOUS = "categorical", "continuous"

FEW = 10  # So few whole numbers are category codes.
SEVERAL = 25  # So many are codes too, in a table without measurements.

_UNREPEATED = 4  # More texts than this, none of them repeated, are not categories.
_SERIAL_DATE = 10_000  # Above it, a number in a column named as a date is one, such as 20240131.
_SMALL_NUMBERS = frozenset(range(128))
_EMPTY = Unusable("no values")
_IDENTIFIER = Unusable("an identifier")
_IDENTIFIER_NAME = re.compile(
    r"(?i:(.*[\W_])?id|id[\W_].*|index|unnamed: \d+|__index_level_\d__|)|.*[a-z](Id|ID)"
)
_DATE_NAME = re.compile(r"(.*[\W_])?(date|datetime|timestamp)([\W_].*)?", re.IGNORECASE)


class TypedColumn(NamedTuple):
    values: np.ndarray
    levels: int  # 0 if continuous
    gaps: bool  # Some value is missing.
    numbers: np.ndarray | None = None  # See `Table.numbers`.
    remark: str = ""
    may_be_counts: bool = False  # It has too many levels to be sure that they are categories.

    def as_continuous(self) -> "TypedColumn":
        assert self.numbers is not None
        return TypedColumn(np.append(self.numbers, np.nan)[self.values], 0, self.gaps)


def infer(
    name: Hashable, raw: RawColumn, wanted: str | None, spelling: Spelling
) -> TypedColumn | Unusable:
    """`wanted` is the user's choice of type, if any. Raises `BadCell`."""
    if isinstance(raw, np.ndarray):
        return _from_numbers(name, raw, wanted, spelling)
    if isinstance(raw, Unusable):
        return raw
    try:
        if isinstance(raw, BadCell):
            raise raw
        return _from_labels(name, raw, wanted, spelling)
    except BadCell:
        if wanted is None and _IDENTIFIER_NAME.fullmatch(str(name)):
            return _IDENTIFIER  # Such as 17, 18, 18b
        raise


def _from_numbers(
    name: Hashable, values: np.ndarray, wanted: str | None, spelling: Spelling
) -> TypedColumn | Unusable:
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
    if wanted is None and known[0] > _SERIAL_DATE and _DATE_NAME.fullmatch(str(name)):
        return DATES
    if wanted is None and _are_whole(known):
        distinct = _distinct(known)
        if unusable := _numbering(name, known, len(distinct)):
            return unusable
        if len(distinct) <= min(SEVERAL, max(2, len(known) // 2)):
            column = _coded(values, known, distinct)
            return column._replace(numbers=distinct, may_be_counts=len(distinct) > FEW)
    return TypedColumn(values.astype(np.float64, copy=False), 0, gaps)


def _are_whole(known: np.ndarray) -> bool:
    if known.dtype.kind != "f":
        return True
    return float(known[0]).is_integer() and bool((known == np.rint(known)).all())


def _distinct(whole: np.ndarray) -> np.ndarray:
    if whole.min() >= 0 and whole.max() <= MAX_LEVELS:
        return np.bincount(whole.astype(np.intp, copy=False)).nonzero()[0]
    return np.unique(whole)


def _coded(values: np.ndarray, known: np.ndarray, distinct: np.ndarray) -> TypedColumn:
    k, gaps = len(distinct), len(known) < len(values)
    if values.dtype.kind != "f" and 0 <= int(distinct[0]) == int(distinct[-1]) - k + 1:
        codes = values - int(distinct[0]) if distinct[0] else values
    else:
        codes = np.searchsorted(distinct, values)
        codes[codes == k] = -1  # NaN sorts last.
    return TypedColumn(codes.astype(code_type(k), copy=False), k, gaps)


def _numbering(name: Hashable, whole: np.ndarray, n_distinct: int) -> Unusable | None:
    """Whole numbers that name their rows rather than measure them."""
    is_named = _IDENTIFIER_NAME.fullmatch(str(name))
    if n_distinct <= FEW and not (is_named and n_distinct == len(whole)):
        return None
    if n_distinct == len(whole) and (np.diff(whole) == 1).all():
        return Unusable("a row number")
    return _IDENTIFIER if is_named and n_distinct > min(SEVERAL, len(whole) // 2) else None


def _from_labels(
    name: Hashable, raw: Labelled, wanted: str | None, spelling: Spelling
) -> TypedColumn | Unusable:
    used, n_empty = _used_labels(raw), int(np.count_nonzero(raw.codes < 0))
    if raw.declared and wanted != CONTINUOUS:
        absent, labels = {"", *spelling.missing}, used
    else:
        labels = [label.strip() for label in used]
        absent = markers_among(labels, spelling)
    texts = [label for label in dict.fromkeys(labels) if label not in absent]
    if not texts:
        return _EMPTY
    if wanted == CONTINUOUS or (not wanted and not raw.declared and _are_numbers(texts)):
        values = label_values(raw, spelling)[0]
        if not n_empty and set(values[:-1].tolist()) <= _SMALL_NUMBERS:
            values = np.nan_to_num(values).astype(np.int8)  # Codes need no detour through floats.
        return _from_numbers(name, values.take(raw.codes), wanted, spelling)
    if wanted is None and (unusable := unusable_text(name, texts, len(raw.codes) - n_empty)):
        return unusable

    as_spelled = wanted is not None or raw.declared
    keys = {text: text if as_spelled else _word(text) for text in texts}
    is_ordered = raw.ordered and wanted is None
    categories = texts if is_ordered else sorted(set(keys.values()))
    code_of = {key: code for code, key in enumerate(categories)}
    recode = [-1 if label in absent else code_of[keys[label]] for label in labels]
    codes, k = raw.codes, len(code_of)
    if recode != list(range(k)):
        codes = np.array([*recode, -1], code_type(k)).take(codes)
    remarks = [f"{marker!r} is read as missing" for marker in sorted(absent & {*labels} - {""})]
    remarks += [] if as_spelled else _doubts(texts, categories)
    gaps = bool(n_empty) or (-1 in recode and codes.min() < 0)
    places = np.flatnonzero(np.array(recode) >= 0) if is_ordered else None
    return TypedColumn(codes.astype(code_type(k), copy=False), k, gaps, places, "; ".join(remarks))


def _used_labels(raw: Labelled) -> list[str]:
    """With "" for each label that no row has."""
    if raw.codes.itemsize == 1:  # A search for one byte is many times faster than counting.
        present: Any = raw.codes.tobytes()
    else:
        present = set(np.flatnonzero(np.bincount(raw.codes[raw.codes >= 0])).tolist())
    return [label if code in present else "" for code, label in enumerate(raw.labels)]


def _word(text: str) -> str:
    """Yes, YES and yes are one category, but the genotypes AA, Aa and aa are three."""
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    lower = text.lower().removesuffix(".")
    is_word = len(set(lower)) > 2 or lower == "no"
    return (
        lower
        if is_word and text in (text.lower(), text.upper(), text.title(), text.capitalize())
        else text
    )


def _doubts(texts: list[str], categories: list[str]) -> list[str]:
    doubts = []
    if len(categories) < len(texts):
        doubts.append(
            "words that differ only in letter case, spacing or a full stop are one category"
        )
    if len({category.lower() for category in categories}) < len(categories):
        doubts.append("short labels that differ only in letter case are separate categories")
    if any(text[0].isdigit() for text in texts):
        words = [text for text in texts if not is_finite_number(text)]
        if 0 < 2 * len(words) < len(texts):
            doubts.append(f"{words[0]!r} is not a number, so all the values are categories")
    return doubts


def _are_numbers(texts: Sequence[str]) -> bool:
    if not re.search(r"\d", "".join(texts[:SAMPLE])):
        return False
    return only_numbers(texts) if len(texts) <= FEW else mostly_numbers(texts)


def unusable_text(name: Hashable, texts: Sequence[str], n_values: int) -> Unusable | None:
    """Why these distinct texts are not categories, if they are not."""
    sample = texts[:SAMPLE]
    if sum(map(is_date, sample)) >= 0.8 * len(sample):
        return DATES
    is_prose = sum(text.count(" ") for text in sample) >= 2 * len(sample)
    if len(texts) > max(FEW, n_values // 2) or len(texts) == n_values > _UNREPEATED:
        return Unusable("free text") if is_prose else _IDENTIFIER
    if len(texts) > SEVERAL and _IDENTIFIER_NAME.fullmatch(str(name)):
        return _IDENTIFIER
    if len(texts) > MAX_LEVELS:
        return Unusable("free text") if is_prose else TOO_MANY_CATEGORIES
    return None
