"""Columns that add nothing: constants, and copies of another column.

Given its copy, a column is independent of everything, so a search that conditioned on copies would
remove the real edges of both.
"""

import math
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from pit_ref.compiling.jit import record
from pit_ref.compiling.kernel import Kernel
from pit_ref.independence.gaussian.scores import standard_scores

CONSTANT = -1
RULED_OUT = -1  # From `agreeing_rows`: no further rows could make the two agree.

# A line that leaves less than this share of the variance, and less than one row's, makes a copy.
MAX_UNEXPLAINED = 1e-4

SAMPLE_ROWS = 50_000  # A taller table is screened on about so many, to spare a copy of it.


def find_originals(
    names: Sequence[Hashable], columns: Sequence[np.ndarray], levels: Sequence[int]
) -> np.ndarray:
    """For each column: CONSTANT, the column that it copies, or else itself.

    Of several alike, the original has the most values, then the shortest name, then the first in
    the alphabet. Column order plays no part.
    """
    originals = np.full(len(names), CONSTANT)
    ranks = {}
    for v, column in enumerate(columns):
        if count := _values_if_varying(column, levels[v]):
            ranks[v] = -count, len(str(names[v])), str(names[v])
    ranked = sorted(ranks, key=ranks.__getitem__)
    observed = np.array([-ranks[v][0] if v in ranks else 0 for v in range(len(names))])
    for kind, is_categorical in ((_Recodings, True), (_Lines, False)):
        group = np.array([v for v in ranked if bool(levels[v]) == is_categorical], int)
        originals[group] = group
        if not is_categorical and len(group) > 1 and len(columns[0]) > 2 * SAMPLE_ROWS:
            suspects = np.zeros(len(group), bool)
            sample = _Lines.of([columns[v] for v in group], len(columns[0]) // SAMPLE_ROWS)
            _mark_suspects(sample, suspects)
            group = group[suspects]
        found = np.arange(len(group))
        if len(group) > 1:
            _match_copies(kind.of([columns[v] for v in group]), observed[group], found)
        originals[group] = group[found]
    return originals


def _values_if_varying(column: np.ndarray, levels: int) -> int:
    """How many values the column has, or 0 if they are all the same."""
    if not (lowest := column.min()) >= (0 if levels else -math.inf):  # −1 or NaN: some are missing
        column = column[column >= 0 if levels else ~np.isnan(column)]
        lowest = column.min() if len(column) else 0
    return len(column) if len(column) and lowest < column.max() else 0


@Kernel
def _match_copies(columns: Any, observed: np.ndarray, originals: np.ndarray) -> None:
    """A copy agrees with its original wherever both have a value, which is in most of its rows."""
    for b in range(len(originals)):
        for a in range(b):
            if originals[a] == a and 2 * columns.agreeing_rows(a, b) > observed[b]:
                originals[b] = a
                break


@Kernel
def _mark_suspects(sample: "_Lines", suspects: np.ndarray) -> None:
    for b in range(len(suspects)):
        for a in range(b):
            if sample.agreeing_rows(a, b) != RULED_OUT:
                suspects[a] = suspects[b] = True


@record
class _Recodings(NamedTuple):
    """Categorical columns agree when their categories pair off one to one."""

    codes: np.ndarray
    partners: np.ndarray  # [0, category of a] and [1, category of b]: its match in the other
    stamps: np.ndarray  # The comparison in which each partner was set

    @classmethod
    def of(cls, columns: list[np.ndarray]) -> "_Recodings":
        most = max(int(column.max()) for column in columns) + 1
        codes = np.array(columns, np.int8 if most < 128 else np.int32)
        return cls(codes, np.zeros((2, most), int), np.zeros((2, most), int))

    def agreeing_rows(self, a: int, b: int) -> int:
        codes, partners, stamps = self
        stamp, rows, categories = b * len(codes) + a, 0, 0
        for row in range(codes.shape[1]):
            i, j = codes[a, row], codes[b, row]
            if i < 0 or j < 0:
                continue
            if stamps[0, i] != stamp and stamps[1, j] != stamp:
                stamps[0, i] = stamps[1, j] = stamp
                partners[0, i], partners[1, j] = j, i
                categories += 1
            elif stamps[0, i] != stamp or partners[0, i] != j:
                return RULED_OUT
            rows += 1
        return rows if categories > 1 else 0


@record
class _Lines(NamedTuple):
    """Continuous columns agree when they lie on a line."""

    scores: np.ndarray  # Standardised

    @classmethod
    def of(cls, columns: list[np.ndarray], step: int = 1) -> "_Lines":
        return cls(standard_scores(columns, step))

    def agreeing_rows(self, a: int, b: int) -> int:
        scores = self.scores
        allowed = min(MAX_UNEXPLAINED * scores.shape[1], 1.0)
        n = su = sv = suu = svv = suv = uu = vv = uv = 0.0
        for row in range(scores.shape[1]):
            u, v = np.float64(scores[a, row]), np.float64(scores[b, row])
            if math.isnan(u + v):
                continue
            n, su, sv = n + 1, su + u, sv + v
            suu, svv, suv = suu + u * u, svv + v * v, suv + u * v
            uu, vv, uv = n * suu - su * su, n * svv - sv * sv, n * suv - su * sv
            if uu * vv - uv * uv > allowed * n * uu > 0:  # The residual only grows with more rows.
                return RULED_OUT
        return int(n) if n > 2 and uv * uv > (1 - MAX_UNEXPLAINED) * uu * vv > 0 else 0
