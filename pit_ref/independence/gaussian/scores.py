"""Normal scores: what a column would be if its marginal were standard normal."""

from functools import lru_cache

import numpy as np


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
