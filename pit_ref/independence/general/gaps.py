"""Weights that make the complete rows stand for all rows, where values are missing at random.

If x is more often missing where w is large, the complete rows are selected on w, and that relates
the causes of w. Weighting each row by 1 / its chance of having x undoes the selection.
"""

from typing import NamedTuple

import numpy as np

from pit_ref.independence.gaussian.moments import rows_with_gaps
from pit_ref.independence.general.features import Features, critical_value, scores_of
from pit_ref.tables.table import Table

FALSE_ALARM = 0.01  # The chance of finding a driver for values that are missing by pure chance
FURTHER_DRIVER = 1e-3  # The p-value for each after the first
MAX_DRIVERS, FEWEST_GAPS, MAX_INDICATORS, NEWTON_STEPS = 6, 10, 50, 8


class GapModel(NamedTuple):
    columns: list[int]  # Those that are missing in just these rows
    drivers: list[int]  # The columns that predict which rows
    weights: np.ndarray  # 0 where a driver is missing
    explained: float  # The share of the gaps' variance that the drivers explain


def find_gap_models(table: Table, scores: np.ndarray | None = None) -> list[GapModel]:
    """One for each pattern of gaps that other columns predict. `scores` may be at hand."""
    patterns: dict[bytes, list[int]] = {}
    for v, column in enumerate(table.columns if scores is None else scores):
        gaps = rows_with_gaps([column])
        if FEWEST_GAPS <= np.count_nonzero(gaps) <= table.n_rows - FEWEST_GAPS:
            patterns.setdefault(np.packbits(gaps).tobytes(), []).append(v)
    if not patterns:
        return []

    scores = scores_of(table).values if scores is None else scores
    features, missing, groups = Features(scores), np.isnan(scores), list(patterns.values())
    firsts = [group[0] for group in groups]
    totals = table.n_rows - features.counts
    counts = totals[firsts, None]
    known = sums = np.zeros(1)
    for _, present, lines in features:
        gaps = 1 - present[firsts]
        known, sums = known + gaps @ present.T, sums + gaps @ lines.swapaxes(1, 2)
    # A driver must be known in most of the rows with a gap, and in most of the others.
    usable = (2 * known > counts) & (2 * (features.counts - known) > table.n_rows - counts)
    shares = counts / table.n_rows
    evidence = (sums**2).sum(axis=0) / (shares * (1 - shares)) * usable  # As in `_evidence`
    threshold = critical_value(FALSE_ALARM / evidence.size, len(sums))
    driven = np.flatnonzero(evidence.max(axis=1) > threshold).tolist()
    if not driven:
        return []
    whole = features.whole.features
    return [_fit(table, whole, missing, groups[i], usable[i], evidence[i]) for i in driven]


def _evidence(residuals: np.ndarray, features: np.ndarray) -> np.ndarray:
    """[line of residuals, column]: by chance, χ² with a degree for each feature."""
    squares = sum((residuals @ feature.T) ** 2 for feature in features)
    return squares / np.mean(residuals**2, axis=1, keepdims=True).clip(1e-12)


def _fit(
    table: Table,
    features: np.ndarray,
    missing: np.ndarray,
    columns: list[int],
    usable: np.ndarray,
    evidence: np.ndarray,
) -> GapModel:
    """A logistic regression, which takes the best driver in turn while one is significant."""
    drivers: list[int] = []
    has_value, usable = ~missing[columns[0]], usable.copy()
    terms = [np.ones(table.n_rows)]
    while len(drivers) < MAX_DRIVERS and (
        not drivers or evidence.max() > critical_value(FURTHER_DRIVER, len(features))
    ):
        best = np.flatnonzero(evidence >= evidence.max() * (1 - 1e-4))  # Copies tie.
        drivers.append(v := min(best.tolist(), key=lambda v: str(table.names[v])))
        usable[v] = False
        terms += _terms_of(table, features, v)
        known = ~missing[drivers].any(axis=0)
        chances = _logistic(np.array(terms)[:, known], has_value[known])
        residuals = np.zeros((1, table.n_rows), np.float32)
        residuals[0, known] = has_value[known] - chances
        evidence = _evidence(residuals, features)[0] * usable
    weights = np.zeros(table.n_rows)
    weights[known] = 1 / chances.clip(len(chances) ** -0.5)  # No row outweighs √n others.
    for v in reversed(drivers):
        weights[known] *= _corrections(table.columns[v][known], (weights * has_value)[known])
    return GapModel(columns, drivers, weights, chances.var() / max(has_value[known].var(), 1e-12))


def _corrections(driver: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each row, what makes the weights in its bin of the driver add up to the bin's rows.

    That mends what the logistic curve misses, such as a threshold.
    """
    edges = np.unique(np.sort(driver)[:: int(3 * len(driver) ** 0.5)])
    bins = np.searchsorted(edges, driver, side="right")
    return (np.bincount(bins) / np.bincount(bins, weights).clip(1))[bins]


def _terms_of(table: Table, features: np.ndarray, v: int) -> list[np.ndarray]:
    column, levels = table.columns[v], table.levels[v]
    if 0 < levels <= MAX_INDICATORS:
        return [column == code for code in range(1, levels)]
    line, even, odd = features[:, v] * table.n_rows**0.5
    raw = np.nan_to_num((column - np.nanmean(column)) / np.nanstd(column))
    return [line, even, odd, np.abs(line), raw]


def _logistic(terms: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    """The fitted chances. A light penalty keeps the slopes finite where the terms separate."""
    slopes, penalty = np.zeros(len(terms)), 0.1 * np.eye(len(terms))
    chances = np.full(len(outcomes), 0.5)
    for _ in range(NEWTON_STEPS):
        curvature = (terms * (chances * (1 - chances))) @ terms.T + penalty
        slopes += np.linalg.solve(curvature, terms @ (outcomes - chances) - penalty @ slopes)
        chances = (1 + np.tanh(slopes @ terms / 2)) / 2
    return chances
