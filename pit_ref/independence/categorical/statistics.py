"""The statistic and degrees of freedom of a contingency table, summed over its strata.

A stratum holds the rows that agree on the conditioning set. Both statistics are written as sums
over the cells that are not empty, so no empty cell need be stored.
"""

from typing import Any, NamedTuple

import numpy as np

from pit_ref.compiling.jit import inlined, record


class Sums(NamedTuple):
    statistic: float
    df: int  # (non-empty rows − 1) × (non-empty columns − 1), over the strata
    rows: int


@inlined
def add(sums: Sums, more: Sums) -> Sums:
    return Sums(sums.statistic + more.statistic, sums.df + more.df, sums.rows + more.rows)


@record
class Pearson(NamedTuple):
    """Σ (O − E)² / E, which equals Σ O (O / E − 1)."""

    reciprocals: np.ndarray

    @classmethod
    def up_to(cls, rows: int) -> "Pearson":
        return cls(1 / np.arange(rows + 1.0).clip(1))

    def term(self, count: int, x_total: int, y_total: int, total: int) -> float:
        excess = count * total - x_total * y_total
        return excess * self.reciprocals[np.uint64(y_total)] * count * self.reciprocals[x_total]


@record
class LikelihoodRatio(NamedTuple):
    """G² = 2 Σ O ln(O / E)."""

    logs: np.ndarray

    @classmethod
    def up_to(cls, rows: int) -> "LikelihoodRatio":
        return cls(np.log(np.arange(rows + 1.0).clip(1)))

    def term(self, count: int, x_total: int, y_total: int, total: int) -> float:
        logs = self.logs
        log_ratio = (
            logs[np.uint64(count)] - logs[np.uint64(y_total)] + (logs[total] - logs[x_total])
        )
        return 2 * count * log_ratio * (count * total != x_total * y_total)  # Exactly 0 at O = E


@inlined
def weigh(
    statistic: Any, cells: np.ndarray, x_totals: np.ndarray, y_totals: np.ndarray, total: int
) -> Sums:
    """One stratum, whose `cells` are listed row by row."""
    width = len(y_totals)
    df = (_non_empty(x_totals) - 1) * (_non_empty(y_totals) - 1)
    value = 0.0
    if df > 0:
        for i in range(len(x_totals)):
            if x_totals[i]:
                for j in range(width):
                    count = cells[np.uint64(i * width + j)]
                    value += statistic.term(count, x_totals[i], y_totals[j], total)
    return Sums(value, df, total)


@inlined
def _non_empty(totals: np.ndarray) -> int:
    count = 0
    for i in range(len(totals)):
        count += totals[i] > 0
    return count
