"""One column of a text file, gathered piece by piece into its smallest form."""

import re
from collections.abc import Hashable
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pit_ref.tables.inference import unusable_text
from pit_ref.tables.numbers import mostly_numbers, numbers_of
from pit_ref.tables.raw import (
    MAX_LEVELS,
    TOO_MANY_CATEGORIES,
    BadCell,
    Labelled,
    RawColumn,
    Unusable,
    code_type,
)
from pit_ref.tables.spelling import MARKERS, SIGNS, Spelling, shown_mark

# A column with more distinct numbers than this is certainly not one of category codes.
MANY_NUMBERS = 100
# Past this many distinct texts, a column is set aside without keeping them.
MANY_TEXTS = 5 * MAX_LEVELS

_SAMPLE = 20


class Gatherer:
    """Holds labels while they are few, and then floats if they are numbers."""

    def __init__(self, name: Hashable, spelling: Spelling, as_text: bool) -> None:
        self._name, self._spelling, self._as_text = name, spelling, as_text
        self._labels: dict[str, int] | None = {}  # None once it holds floats
        self._stored = bytearray()  # It grows in place, where joining pieces would double it.
        self._type: Any = np.int8
        self._n_rows = 0
        self._verdict: Unusable | BadCell | None = None

    def add(self, cells: pa.StringArray) -> None:
        if self._verdict is None:
            try:
                if self._labels is None:
                    self._store(self._numbers(cells))
                else:
                    self._add_labels(cells, self._labels)
            except BadCell as bad:
                self._verdict, self._stored = bad, bytearray()
        self._n_rows += len(cells)

    def column(self) -> RawColumn:
        if self._verdict is not None:
            return self._verdict
        values = np.frombuffer(self._stored, self._type)
        return values if self._labels is None else Labelled(values, list(self._labels))

    def _add_labels(self, cells: pa.StringArray, labels: dict[str, int]) -> None:
        encoded = cells.dictionary_encode()
        distinct = encoded.dictionary
        if max(len(labels), len(distinct)) > MANY_NUMBERS and not self._as_text:
            sample = distinct[:MANY_NUMBERS]
            if _cast(sample) is not None or mostly_numbers(sample.to_pylist()):
                return self._turn_to_numbers(cells, distinct, labels)
        codes = [labels.setdefault(label, len(labels)) for label in distinct.to_pylist()]
        positions: Any = np.from_dlpack(encoded.indices)
        self._store(np.array(codes, code_type(len(labels))).take(positions))
        if len(labels) > MANY_TEXTS:
            verdict = unusable_text(self._name, list(labels), self._n_rows + len(cells))
            self._verdict = verdict or TOO_MANY_CATEGORIES
            self._stored, self._labels = bytearray(), None

    def _turn_to_numbers(self, cells: Any, distinct: Any, labels: dict[str, int]) -> None:
        if self._spelling.decimal is None:
            mark = shown_mark(distinct[:_SAMPLE].to_pylist())
            self._spelling = self._spelling._replace(decimal=mark)
        earlier = Labelled(np.frombuffer(self._stored, self._type), list(labels))
        self._stored, self._type, self._labels = bytearray(), np.float64, None
        values, self._spelling = numbers_of(earlier, self._spelling)
        self._store(values)
        self._store(self._numbers(cells))

    def _numbers(self, cells: pa.StringArray) -> np.ndarray:
        """Arrow's parser takes the plain spellings, and `numbers_of` the rest."""
        mark, values = self._spelling.decimal, None
        if mark == "." or b"." not in cells.buffers()[2].to_pybytes():
            values = _cast(cells)
        if values is None:
            values = _cast(self._plainer(cells, mark))
        if values is None:
            encoded = cells.dictionary_encode()
            raw = Labelled(np.from_dlpack(encoded.indices), encoded.dictionary.to_pylist())
            try:
                values, self._spelling = numbers_of(raw, self._spelling)
            except BadCell as bad:
                raise BadCell(self._n_rows + bad.row, bad.problem) from None
        return values

    def _plainer(self, cells: pa.StringArray, mark: str | None) -> pa.StringArray:
        markers = "|".join(map(re.escape, sorted({*MARKERS, *SIGNS, *self._spelling.missing})))
        cells = pc.replace_substring_regex(pc.utf8_trim_whitespace(cells), f"^({markers})$", "nan")
        if mark != ".":  # A point may group thousands here, so it must fail the cast.
            cells = pc.replace_substring(cells, ".", "_")
        return pc.replace_substring(cells, ",", ".") if mark == "," else cells

    def _store(self, values: np.ndarray) -> None:
        if values.dtype != self._type:
            self._stored = bytearray(np.frombuffer(self._stored, self._type).astype(values.dtype))
            self._type = values.dtype
        self._stored += values.data


def _cast(cells: pa.StringArray) -> np.ndarray | None:
    with suppress(pa.ArrowInvalid):
        return np.from_dlpack(cells.cast(pa.float64()))  # to_numpy would import pandas.
    return None
