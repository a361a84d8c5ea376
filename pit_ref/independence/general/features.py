"""Every column as a score and two curves of it, whose products show how columns are related."""

from collections.abc import Callable, Sequence
from statistics import NormalDist

import numpy as np

from pit_ref.independence.gaussian.moments import BLOCK_CELLS
from pit_ref.independence.gaussian.scores import CACHED_CELLS, normal_scores, observed_means
from pit_ref.tables.table import Table

Shapes = Callable[[np.ndarray], list[np.ndarray]]

EVEN_FREQUENCY, ODD_FREQUENCY = 1.5, 2.0
HALF_WAVES = (4, 5, 6, 7)  # Over the range of a column's ranks


def curves_of(scores: np.ndarray) -> list[np.ndarray]:
    """An even one and an odd one. They are bounded, so that no row dominates."""
    return [np.cos(EVEN_FREQUENCY * scores), np.sin(ODD_FREQUENCY * scores)]


def waves_of(scores: np.ndarray) -> list[np.ndarray]:
    angles = np.pi / 2 * (1 + np.tanh(0.85 * scores))  # About π times the share of lower rows
    return [np.cos(count * angles) for count in HALF_WAVES]


def scores_of(table: Table) -> np.ndarray:
    """[column, row], in single precision: each column's normal scores, or those of its codes."""
    scores = np.empty((len(table.names), table.n_rows), np.float32)
    for column, levels, out in zip(table.columns, table.levels, scores, strict=True):
        out[:] = category_scores(column, levels)[column] if levels else normal_scores(column)
    return scores


def category_scores(codes: np.ndarray, levels: int) -> np.ndarray:
    """The normal score of each category, and last a NaN, which the code −1 picks."""
    counts = np.bincount(codes + np.intp(1), minlength=levels + 1)[1:]
    ranks = (counts.cumsum() - (counts - 1) / 2) / (counts.sum() + 1)
    return np.array([*map(NormalDist().inv_cdf, ranks), np.nan])


def features_of(scores: np.ndarray, shapes: Shapes = curves_of) -> np.ndarray:
    """[feature, column, row] from scores [column, row]: the score, then its `shapes`.

    A column's features are centred, at right angles and of length 1, with zeros for missing values.
    One that its values are too few to have is all zeros.

    >>> line, even, odd = features_of(np.float32([[-2, -1, 0, 1, 2, np.nan]]))[:, 0]
    >>> np.sign(even).tolist(), round(float(line @ line), 5), round(abs(float(line @ odd)), 5)
    ([-1.0, 1.0, 1.0, 1.0, -1.0, 0.0], 1.0, 0.0)
    """
    features = np.empty((1 + len(shapes(scores[:0])), *scores.shape), np.float32)
    step = max(1, CACHED_CELLS // scores.shape[1])  # Columns that stay in the cache
    for start in range(0, len(scores), step):
        columns = slice(start, start + step)
        features[0, columns], features[1:, columns] = scores[columns], shapes(scores[columns])
        _orthonormalise(features[:, columns])
    return features


def _orthonormalise(features: np.ndarray) -> None:
    scores = features[0]
    gaps = np.isnan(scores) if np.isnan(scores.sum()) else None
    for i, feature in enumerate(features):
        feature -= observed_means(feature)
        if gaps is not None:
            np.copyto(feature, 0, where=gaps)
        for earlier in features[:i]:
            feature -= np.vecdot(feature, earlier)[:, None] * earlier
        squares = np.vecdot(feature, feature)[:, None]
        feature *= (squares > 1e-7 * scores.shape[1]) / np.sqrt(squares.clip(1e-7))


def chi_squares_between(
    columns: Sequence[np.ndarray], levels: np.ndarray, features: np.ndarray, present: np.ndarray
) -> np.ndarray:
    """[categorical column, feature, column]: how much the feature's mean differs by category.

    By chance it is χ², with one degree of freedom fewer than the categories.
    """
    starts, lines = np.cumsum([0, *levels]), features.reshape(-1, features.shape[2])
    sums = np.zeros((starts[-1], len(lines)))
    marks = present[:1] if present.all() else present  # Without gaps, all have the same counts.
    counts = np.zeros((starts[-1], 1, len(marks)))
    step = max(BLOCK_CELLS // starts[-1], 256)
    for start in range(0, lines.shape[1], step):
        rows = slice(start, start + step)
        indicators = np.empty((starts[-1], len(columns[0][rows])), np.float32)
        for codes, first, k in zip(columns, starts, levels, strict=False):
            indicators[first : first + k] = codes[rows] == np.arange(k, dtype=codes.dtype)[:, None]
        sums += indicators @ lines[:, rows].T
        counts[:, 0] += indicators @ marks[:, rows].T.astype(np.float32)
    sums = sums.reshape(len(sums), *features.shape[:2])
    parts = sums**2 / counts.clip(1), sums, counts
    squares, totals, both = (np.add.reduceat(part, starts[:-1]) for part in parts)
    return (squares - totals**2 / both.clip(1)).clip(0) * present.sum(axis=1)


def critical_value(p: float, df: np.ndarray | float) -> np.ndarray:
    """About the χ² that chance exceeds with probability p (Wilson and Hilferty)."""
    spread = 2 / (9 * np.maximum(df, 1))
    return df * (1 - spread - NormalDist().inv_cdf(p) * np.sqrt(spread)) ** 3
