"""Which test `auto` means for continuous columns. docs/copula.md has the evidence."""

from collections.abc import Sequence

import numpy as np

from pit_ref.independence.gaussian.collinear import is_determined
from pit_ref.independence.gaussian.moments import Marginal, rows_with_gaps

NOT_NORMAL = 50  # A Jarque-Bera statistic that a normal column next to never reaches
RIDGE = 1e-12  # Lets a singular matrix be inverted
ROWS_PER_COLUMN, MORE_ROWS = 2, 1000  # Enough to tell an exact relation from a chance one


def continuous_test(columns: Sequence[np.ndarray]) -> str:
    """The copula test if a column is clearly not normal, since Fisher z then loses accuracy.

    Ranks would hide that one column is a sum of others, though, and cost its terms their edges.
    """
    normal = all(_jarque_bera(column) < NOT_NORMAL for column in columns)
    return "fisher-z" if normal or _has_linear_combination(columns) else "copula"


def _jarque_bera(column: np.ndarray) -> float:
    values = np.empty(len(column))
    Marginal.of(column).centre(column, values)
    if np.isnan(values @ values):
        values = values[~np.isnan(values)]
    m, squares, variance = len(values), values * values, values @ values / len(values)
    skewness = squares @ values / m / variance**1.5
    kurtosis = squares @ squares / m / variance**2
    return float(m / 6 * (skewness**2 + (kurtosis - 3) ** 2 / 4))


def _has_linear_combination(columns: Sequence[np.ndarray]) -> bool:
    complete, needed = np.flatnonzero(~rows_with_gaps(columns)), ROWS_PER_COLUMN * len(columns)
    if len(complete) < needed:
        return False
    rows = complete[:: max(len(complete) // (needed + MORE_ROWS), 1)]
    sample = np.array([column[rows] for column in columns])
    spans = np.ptp(sample, axis=1)
    sample = sample[spans > 0] / spans[spans > 0, None]
    if len(sample) < 3:
        return False
    ridged = np.corrcoef(sample) + RIDGE * np.eye(len(sample))
    return bool(is_determined(1 / np.linalg.inv(ridged).diagonal().max(), len(complete)))
