"""How far each pair of columns departs from what a linear test assumes of it.

In a Gaussian pair neither score follows a curve of the other, and their even curves are related
just as the correlation implies. A curve, uneven noise or an interaction with a third column breaks
that. A categorical column is expected to shift only the mean of a continuous one.
"""

from typing import NamedTuple

import numpy as np

from pit_ref.independence.general.features import (
    EVEN_FREQUENCY,
    HALF_WAVES,
    Features,
    Scores,
    chi_squares_between,
    critical_value,
    waves_of,
)
from pit_ref.independence.general.neighbours import find_ripples_and_interactions
from pit_ref.independence.general.terms import CURVE_DEGREE, WAVE_DEGREE
from pit_ref.tables.table import Table

CURVED = 1e-4  # The p-value below which a pair's bend counts as a dependence of its own
WAVY, WAVE_ROWS = 1e-6, 500  # Only strong waves are sought, so a sample of the rows will do.
FALSE_ALARM = 0.01  # About the chance that a Gaussian table is found to have an irregular column
PAIR_DF = 5  # Two curves of each column against the other's score, and the two even curves
RELATED = 3  # Standard errors of a correlation
BETWEEN_CATEGORIES = 0.003  # Their bend is not measured. This allows for interactions.


class Bends(NamedTuple):
    """The first three of `Doubts`."""

    irregular: np.ndarray
    shares: np.ndarray
    degrees: np.ndarray


def find_bends(table: Table, scores: Scores, r: np.ndarray) -> Bends:
    """`r` has the correlations of the continuous columns alone."""
    levels = np.array(table.levels)
    measured, coded = np.flatnonzero(levels == 0), np.flatnonzero(levels)
    features, r = Features(scores.values, measured), r.astype(np.float32)
    statistics = _among_measurements(features, r, table.n_rows)

    # An interaction shows a little in several places, so each column's evidence is also pooled.
    chance = FALSE_ALARM / max(len(measured), 1)
    related = np.abs(r) > RELATED / table.n_rows**0.5
    pooled = (statistics * related).sum(axis=1) + scores.skews[measured]
    df = PAIR_DF * (related.sum(axis=1) - 1).clip(0) + 1
    alarms = pooled > critical_value(chance / 2, df)
    alarms |= statistics.max(axis=1, initial=0) > critical_value(
        chance / max(len(measured), 1), PAIR_DF
    )
    relatives, ripples, interactions = find_ripples_and_interactions(
        scores.values, measured, r, FALSE_ALARM / 2
    )
    alarms |= (ripples + interactions).any(axis=1)
    irregular = ~scores.normal
    irregular[measured] |= alarms
    suspect = irregular[measured, None] | irregular[measured]
    shares = (statistics - PAIR_DF) / table.n_rows
    degrees = np.ones(shares.shape, np.int8)
    if suspect.any():
        degrees[suspect & (statistics > float(critical_value(CURVED, PAIR_DF)))] = CURVE_DEGREE
        waves, rows = _waves(scores.values, measured)
        wavy = suspect & (waves > float(critical_value(WAVY, 2 * len(HALF_WAVES))))
        degrees[wavy & (waves / rows > shares)] = WAVE_DEGREE
        shares[wavy] += waves[wavy] / rows
        pairs = np.arange(len(measured))[:, None], relatives
        degrees[pairs] = np.where(ripples > 2 * shares[pairs].clip(0), WAVE_DEGREE, degrees[pairs])
        degrees = np.maximum(degrees, degrees.T)
        shares[pairs] = np.maximum(shares[pairs], ripples + interactions)
    if not len(coded):
        return Bends(irregular, shares, degrees)

    shape = len(levels), len(levels)
    bends = Bends(
        irregular, np.full(shape, BETWEEN_CATEGORIES, np.float32), np.ones(shape, np.int8)
    )
    among = np.ix_(measured, measured)
    bends.shares[among], bends.degrees[among] = shares, degrees
    columns = [table.columns[v] for v in coded]
    statistics = chi_squares_between(columns, levels[coded], features, slice(1, 3))
    df = 2.0 * (levels[coded, None] - 1)
    shares = (statistics - df) / table.n_rows
    degrees = np.where(statistics > critical_value(CURVED, df), CURVE_DEGREE, 1)
    for whole, part in ((bends.shares, shares), (bends.degrees, degrees)):
        whole[np.ix_(coded, measured)], whole[np.ix_(measured, coded)] = part, part.T
    return bends


def _waves(scores: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, int]:
    """[a, b]: the χ² of either's score on waves of the other, and the rows that were sampled."""
    sample = scores[:, :: max(scores.shape[1] // WAVE_ROWS, 1)]
    line, *waves = Features(sample, columns, waves_of).whole.features
    squares = sum((wave @ line.T) ** 2 for wave in waves) * line.shape[1]
    np.fill_diagonal(squares, 0)
    return (squares + squares.T) / (1 - (line @ line.T) ** 2).clip(0.01), line.shape[1]


def _among_measurements(features: Features, r: np.ndarray, n_rows: int) -> np.ndarray:
    """[a, b]: a statistic that is about χ² with `PAIR_DF` degrees for a Gaussian pair."""
    even_line, odd_line, even_even, both = np.zeros((4, *r.shape), np.float32)
    for _, present, (line, even, odd) in features:
        even_line += even @ line.T
        odd_line += odd @ line.T
        even_even += even @ even.T
        if features.has_gaps:
            both += present @ present.T
    rows, overlap = np.float32(n_rows), np.float32(1)
    if features.has_gaps:  # Zeros for missing values scale every product down by the overlap.
        both = both.clip(1)
        expected = np.sqrt(np.outer(both.diagonal(), both.diagonal()))
        overlap = both / expected
        rows = expected / overlap
    squared = EVEN_FREQUENCY**2
    implied = (np.cosh(squared * (r / overlap).clip(-1, 1)) - 1) / np.float32(np.cosh(squared) - 1)
    curves = even_line**2 + odd_line**2
    statistics = (even_even - implied * overlap) ** 2
    statistics += curves + curves.T
    statistics *= rows / (1 - r * r).clip(0.01)
    np.fill_diagonal(statistics, 0)
    return statistics
