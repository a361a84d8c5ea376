"""Every column as a score and two curves of it, whose products show how columns are related."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from pit_ref.independence.gaussian.moments import BLOCK_CELLS
from pit_ref.independence.gaussian.scores import (
    CACHED_CELLS,
    count_present,
    normal_scores,
    standard_scores,
    without_gaps,
)
from pit_ref.tables.table import Table

Shapes = Callable[[np.ndarray], list[np.ndarray]]

# Jarque-Bera statistics. A normal column seldom reaches the first, and next to never the second.
DOUBTFUL, NOT_NORMAL = 10, 40
KEPT_CELLS, LARGE_BLOCKS = 1 << 23, 8
EVEN_FREQUENCY, ODD_FREQUENCY = 1.5, 2.0
HALF_WAVES = (4, 5, 6, 7)  # Over the range of a column's ranks


def curves_of(scores: np.ndarray) -> list[np.ndarray]:
    """An even one and an odd one. They are bounded, so that no row dominates."""
    return [np.cos(EVEN_FREQUENCY * scores), np.sin(ODD_FREQUENCY * scores)]


def waves_of(scores: np.ndarray) -> list[np.ndarray]:
    angles = np.pi / 2 * (1 + np.tanh(0.85 * scores))  # About π times the share of lower rows
    return [np.cos(count * angles) for count in HALF_WAVES]


class Scores(NamedTuple):
    values: np.ndarray  # [column, row], in single precision. NaN is missing.
    normal: np.ndarray  # [column]: it looks normal, or is constant, and so was only standardised.
    skews: np.ndarray  # [column]: a χ² for its skewness


def scores_of(table: Table) -> Scores:
    """Normal scores for each column that needs them, and for the codes of each categorical one."""
    values, levels = standard_scores(table.columns), np.array(table.levels)
    step = max(CACHED_CELLS // table.n_rows, 1)
    skews, tails = np.hstack(
        [jarque_bera(values[v : v + step]) for v in range(0, len(values), step)]
    )
    departures = np.where(levels, 0, skews + tails)
    normal = departures < (DOUBTFUL if departures.max() >= NOT_NORMAL else NOT_NORMAL)
    for v in np.flatnonzero(~normal | (levels > 0)).tolist():
        column = table.columns[v]
        values[v] = (
            category_scores(column, levels[v])[column] if levels[v] else normal_scores(column)
        )
    return Scores(values, normal & (levels <= 1), skews)


def jarque_bera(scores: np.ndarray) -> np.ndarray:
    """Its two χ² terms, of skewness and of kurtosis, for each line of standard scores."""
    rows = np.full(len(scores), scores.shape[1])
    if np.isnan(scores.sum()):
        rows, scores = count_present(scores), without_gaps(scores)
    squares = scores * scores
    skewness, kurtosis = np.vecdot(squares, scores) / rows, np.vecdot(squares, squares) / rows
    return rows * np.array([skewness**2 / 6, np.where(kurtosis > 0, (kurtosis - 3) ** 2 / 24, 0)])


def category_scores(codes: np.ndarray, levels: int) -> np.ndarray:
    """The normal score of each category, and last a NaN, which the code −1 picks."""
    counts = np.bincount(codes + np.intp(1), minlength=levels + 1)[1:]
    ranks = (counts.cumsum() - (counts - 1) / 2) / (counts.sum() + 1)
    return np.array([*map(NormalDist().inv_cdf, ranks), np.nan])


class Block(NamedTuple):
    rows: slice
    present: np.ndarray  # [column, row]: 1 for a value, 0 for a gap. One line, if all are alike.
    features: np.ndarray  # [feature, column, row]


class Features:
    """Of some lines of scores: the score, then its `shapes`. They come in blocks of rows.

    Over all rows, a column's features are centred, at right angles and of length 1, with zeros for
    missing values. One that its values are too few to have is all zeros.

    >>> (block,) = Features(np.float32([[-2, -1, 0, 1, 2, np.nan]]))
    >>> line, even, odd = block.features[:, 0]
    >>> np.sign(even).tolist(), round(float(line @ line), 5), round(abs(float(line @ odd)), 5)
    ([-1.0, 1.0, 1.0, 1.0, -1.0, 0.0], 1.0, 0.0)
    """

    def __init__(
        self, scores: np.ndarray, columns: np.ndarray | None = None, shapes: Shapes = curves_of
    ) -> None:
        self._columns = np.arange(len(scores)) if columns is None else columns
        self._scores, self._shapes = scores, shapes
        self.counts = count_present(scores)[self._columns]  # Of each column's values
        self.has_gaps = bool((self.counts < scores.shape[1]).any())

    def __iter__(self) -> Iterator[Block]:
        """A large table is not kept whole. Each block is computed afresh, in place of the last."""
        n_rows = self._scores.shape[1]
        if self._scores.size <= KEPT_CELLS:
            return iter([self.whole])
        step = math.ceil(n_rows / LARGE_BLOCKS)
        room = self._room(step)
        return (self._block(slice(start, start + step), room) for start in range(0, n_rows, step))

    @cached_property
    def whole(self) -> Block:
        return self._block(slice(0, None), self._room(self._scores.shape[1]))

    def _room(self, rows: int) -> np.ndarray:
        return np.empty((1 + len(self._shapes(np.zeros(0))), len(self._columns), rows), np.float32)

    def _block(self, rows: slice, room: np.ndarray) -> Block:
        n_rows = self._scores.shape[1]
        features = room[..., : len(range(n_rows)[rows])]
        present = np.ones(
            features.shape[1:] if self.has_gaps else (1, features.shape[2]), np.float32
        )
        step = max(1, CACHED_CELLS // n_rows)  # Columns that stay in the cache
        for start in range(0, len(self._columns), step):
            part = slice(start, start + step)
            scores, marks = self._scores[self._columns[part]], np.ones((1, n_rows), np.float32)
            if self.has_gaps:
                scores, marks = without_gaps(scores), np.float32(1) - np.isnan(scores)
                present[part] = marks[:, rows]
            lines = [scores, *self._shapes(scores)]
            _orthonormalise(lines, marks, self.has_gaps)
            for feature, line in zip(features, lines, strict=True):
                feature[part] = line[:, rows]
        return Block(rows, present, features)


def _orthonormalise(lines: list[np.ndarray], marks: np.ndarray, has_gaps: bool) -> None:
    counts = marks.sum(axis=1).clip(1)
    for i, line in enumerate(lines):
        line -= (np.vecdot(line, marks) / counts)[:, None]
        if has_gaps:
            line *= marks
        for earlier in lines[:i]:
            line -= np.vecdot(line, earlier)[:, None] * earlier
        squares = np.vecdot(line, line)[:, None]
        line *= (squares > 1e-7 * line.shape[1]) / np.sqrt(squares.clip(1e-7))


def chi_squares_between(
    columns: Sequence[np.ndarray], levels: np.ndarray, features: Features, chosen: slice
) -> np.ndarray:
    """[categorical column, column]: how much the means of the chosen features differ by category.

    By chance each feature adds a χ², with one degree of freedom fewer than the categories.
    """
    starts, owners = np.cumsum([0, *levels[:-1]]), np.repeat(range(len(levels)), levels)
    codes, step = np.array(columns), max(BLOCK_CELLS // len(owners), 256)
    categories = (np.arange(len(owners)) - starts[owners]).astype(codes.dtype)[:, None]
    sums = counts = np.zeros(1)
    for rows, present, lines in features:
        for start in range(0, lines.shape[2], step):
            some = slice(start, start + step)
            indicators = (codes[:, rows][owners, some] == categories).astype(np.float32).T
            sums = sums + lines[chosen, :, some] @ indicators
            counts = counts + present[:, some] @ indicators
    parts = sums**2 / counts.clip(1), sums, counts
    squares, totals, both = (np.add.reduceat(part, starts, axis=-1) for part in parts)
    return (squares - totals**2 / both.clip(1)).clip(0).sum(axis=0).T * features.counts


def critical_value(p: float, df: np.ndarray | float) -> np.ndarray:
    """About the χ² that chance exceeds with probability p (Wilson and Hilferty)."""
    spread = 2 / (9 * np.maximum(df, 1))
    return df * (1 - spread - NormalDist().inv_cdf(p) * np.sqrt(spread)) ** 3
