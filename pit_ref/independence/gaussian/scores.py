"""Columns on a common scale: standardised, or as they would be if their marginals were normal."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

CACHED_CELLS = 1 << 16  # So many are worked on at a time, to stay in the cache.


def standard_scores(columns: Sequence[np.ndarray], step: int = 1) -> np.ndarray:
    """[column, every `step`-th row], with mean 0 and variance 1, in single precision. NaN stays.

    >>> standard_scores([np.array([1.0, np.nan, 3.0]), np.full(3, 7.0)]).tolist()
    [[-1.0, nan, 1.0], [0.0, 0.0, 0.0]]
    """
    scores = np.empty((len(columns), len(columns[0][::step])), np.float32)
    count = max(1, CACHED_CELLS // len(columns[0]))
    for start in range(0, len(columns), count):
        block = np.array(columns[start : start + count], float)
        block -= np.fmin.reduce(block, axis=1, keepdims=True)  # A constant is now exactly 0.
        block *= 1 / np.fmax.reduce(block, axis=1, keepdims=True).clip(1e-300)  # Squares now fit.
        known, rows, totals = block, block.shape[1], block.sum(axis=1, keepdims=True)
        if np.isnan(totals).any():
            known, rows = np.fmax(block, 0), count_present(block)[:, None]
            totals = known.sum(axis=1, keepdims=True)
        variances = np.vecdot(known, known)[:, None] / rows - (totals / rows) ** 2
        sample = block[:, ::step]
        sample -= totals / rows
        np.multiply(sample, variances.clip(1e-300) ** -0.5, out=scores[start : start + count])
    return scores


def count_present(lines: np.ndarray) -> np.ndarray:
    """How many values each line has, but at least 1."""
    counts = np.full(len(lines), lines.shape[1])
    for i in np.flatnonzero(np.isnan(lines.sum(axis=1))).tolist():
        counts[i] -= np.count_nonzero(np.isnan(lines[i]))
    return counts.clip(1)


def without_gaps(values: np.ndarray) -> np.ndarray:
    """With 0 for NaN. This is several times faster than `nan_to_num`."""
    return np.where(np.isnan(values), 0, values)


def normal_scores(column: np.ndarray) -> np.ndarray:
    """Φ⁻¹(rank / (m + 1)) among the m observed values. Ties share their mean rank; NaN stays.

    >>> normal_scores(np.array([10.0, np.nan, 1000.0, 20.0])).round(2).tolist()
    [-0.67, nan, 0.67, 0.0]
    """
    observed = ~np.isnan(column)
    if not observed.all():
        scores = np.full(len(column), np.nan)
        scores[observed] = normal_scores(column[observed])
        return scores
    order, ascending = _sorted(column)
    rises = ascending[1:] != ascending[:-1]
    quantiles = _quantiles(len(column))
    scores = np.empty(len(column))
    if rises.all():
        scores[order] = quantiles[::2]
    else:
        bounds = np.flatnonzero(np.concatenate(([True], rises, [True])))
        scores[order] = np.repeat(quantiles[bounds[:-1] + bounds[1:] - 1], np.diff(bounds))
    return scores


def _sorted(column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`argsort` and `sort`. Sorting values with their row in the lowest bits is twice as fast."""
    row_bits = (1 << len(column).bit_length()) - 1
    order = column.view(np.int64) & ~row_bits
    order |= np.arange(len(column))
    order.view(np.float64).sort()
    order &= row_bits
    ascending = column[order]
    if (ascending[1:] < ascending[:-1]).any():  # Some values differed only in those bits.
        order = order[np.argsort(ascending, kind="stable")]
        ascending = column[order]
    return order, ascending


@lru_cache(maxsize=1)
def _quantiles(m: int) -> np.ndarray:
    """The scores of the ranks 1, 1½, 2, ... m."""
    from scipy.special import ndtri

    return ndtri(np.arange(2, 2 * m + 1) / (2 * m + 2))
