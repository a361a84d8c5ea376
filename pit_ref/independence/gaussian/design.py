"""Categorical and continuous columns as the numeric columns of a regression."""

from typing import NamedTuple

import numpy as np

from pit_ref.errors import InputError
from pit_ref.independence.gaussian.moments import Marginal, Moments, rows_with_gaps, sum_moments
from pit_ref.tables.table import Table

CURVES = 3
MAX_WIDTH = 12_000  # Their products take 1.2 GB.


class Design(NamedTuple):
    """Variable v has the columns from `starts[v]` to `starts[v + 1]`.

    A categorical variable has an indicator for each category but the first. A continuous one has
    itself, then powers of a sigmoid of itself: curves, for a probability that depends on it.
    """

    starts: np.ndarray
    levels: np.ndarray
    moments: Moments


def design_of(table: Table, curves: int) -> Design:
    """`curves` is `CURVES` or 0."""
    widths = [levels - 1 if levels else 1 + curves for levels in table.levels]
    starts = np.cumsum([0, *widths])
    if starts[-1] > MAX_WIDTH:
        raise InputError(
            f"the test takes {MAX_WIDTH:,} regression columns, one for each category and "
            f"{1 + curves} for each continuous column, but this table needs {starts[-1]:,} "
            f"({table.names[int(np.argmax(widths))]!r} needs the most, {max(widths):,})"
        )
    encoders = [
        _Indicators(column, levels) if levels else _Curves(column) if curves else _Line(column)
        for column, levels in zip(table.columns, table.levels, strict=True)
    ]

    def fill(rows: slice, block: np.ndarray) -> None:
        for v, encoder in enumerate(encoders):
            encoder.fill(table.columns[v][rows], block[starts[v] : starts[v + 1]])

    moments = sum_moments(fill, max(starts[-1], 1), rows_with_gaps(table.columns))
    return Design(starts, np.array(table.levels), moments)


class _Indicators:
    def __init__(self, codes: np.ndarray, levels: int) -> None:
        counts = np.bincount(codes[codes >= 0], minlength=levels)
        self.shares = counts[1:, None] / max(counts.sum(), 1)
        self.categories = np.arange(1, levels, dtype=codes.dtype)[:, None]

    def fill(self, codes: np.ndarray, out: np.ndarray) -> None:
        np.subtract(codes == self.categories, self.shares, out=out)
        out[:, codes < 0] = np.nan


class _Line:
    def __init__(self, column: np.ndarray) -> None:
        self.marginal = Marginal.of(column)

    def fill(self, values: np.ndarray, out: np.ndarray) -> None:
        self.marginal.centre(values, out[0])


class _Curves:
    def __init__(self, column: np.ndarray) -> None:
        self.marginal = Marginal.of(column)
        observed = column[~np.isnan(column)]
        whole = np.empty((1 + CURVES, len(observed)))
        self.marginal.centre(observed, whole[0])
        self.steepness = 1 / (np.sqrt(whole[0] @ whole[0] / max(len(observed), 1)) or 1)
        self._bend(whole)
        self.means = whole[1:].sum(axis=1, keepdims=True) / max(len(observed), 1)

    def fill(self, values: np.ndarray, out: np.ndarray) -> None:
        self.marginal.centre(values, out[0])
        self._bend(out)
        out[1:] -= self.means

    def _bend(self, out: np.ndarray) -> None:
        np.tanh(out[0] * self.steepness, out=out[1])
        for power in range(2, len(out)):
            np.multiply(out[power - 1], out[1], out=out[power])
