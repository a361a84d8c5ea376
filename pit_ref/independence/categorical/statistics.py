"""The statistic and degrees of freedom of a contingency table, summed over its strata.

A stratum holds the rows that agree on the conditioning set. Both statistics are written as sums
over the cells that are not empty, so no empty cell need be stored.
"""

from typing import NamedTuple

import numpy as np

from pit_ref.compiling.jit import inlined, record


class Sums(NamedTuple):
    statistic: float
    df: int  # (non-empty rows − 1) × (non-empty columns − 1), over the strata
    rows: int
    x_misses: int  # The rows in which x is not the commonest category of their stratum
    y_misses: int


NO_SUMS = Sums(0.0, 0, 0, 0, 0)


@inlined
def add(sums: Sums, more: Sums) -> Sums:
    return Sums(
        sums.statistic + more.statistic,
        sums.df + more.df,
        sums.rows + more.rows,
        sums.x_misses + more.x_misses,
        sums.y_misses + more.y_misses,
    )


@record
class Statistic(NamedTuple):
    """Pearson's Σ (O − E)² / E, which equals Σ O (O / E − 1), or else G² = 2 Σ O ln(O / E)."""

    pearson: bool
    lookup: np.ndarray  # For each count, its reciprocal or else its logarithm
    correction: int = 0  # A stratum of N rows weighs (N − correction) / N.

    @classmethod
    def up_to(cls, rows: int, pearson: bool) -> "Statistic":
        counts = np.arange(rows + 1.0).clip(1)
        return cls(pearson, 1 / counts if pearson else np.log(counts))

    def cell_term(self, count: int, x_total: int, y_total: int, total: int) -> float:
        """Exactly 0 when O = E."""
        pearson, lookup, _ = self
        excess = count * total - x_total * y_total
        of_x, of_y = lookup[np.uint64(x_total)], lookup[np.uint64(y_total)]
        if pearson:
            return excess * of_x * of_y * count
        log_ratio = lookup[np.uint64(count)] - of_y + (lookup[total] - of_x)
        return 2 * count * log_ratio * (excess != 0)

    def weigh(
        self, cells: np.ndarray, x_totals: np.ndarray, y_totals: np.ndarray, total: int
    ) -> Sums:
        """One stratum, whose `cells` are listed row by row."""
        width = len(y_totals)
        (x_kinds, x_most), (y_kinds, y_most) = _margin(x_totals), _margin(y_totals)
        df = (x_kinds - 1) * (y_kinds - 1)
        value = 0.0
        if df > 0:
            for i in range(len(x_totals)):
                x_total = x_totals[i]
                if x_total > 0:
                    for j in range(width):
                        count = cells[np.uint64(i * width + j)]
                        value += self.cell_term(count, x_total, y_totals[j], total)
            value *= 1 - self.correction / total
        return Sums(value, df, total, total - x_most, total - y_most)


@inlined
def _margin(totals: np.ndarray) -> tuple[int, int]:
    """How many of the totals are not zero, and the largest."""
    count = most = 0
    for i in range(len(totals)):
        count += totals[i] > 0
        most = max(most, totals[i])
    return count, most
