"""The score of a categorical child: its likelihood, averaged over a prior on its probabilities.

Each row of its table has a Dirichlet prior with the same weight in every cell. A small weight
expects rows that are nearly certain, and a large one rows that are even. Real tables are of both
kinds, so each family takes the weight that suits it best.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from pit_ref.compiling.jit import inlined, record
from pit_ref.independence.categorical import bitmaps
from pit_ref.independence.categorical.contingency import Categorical
from pit_ref.independence.categorical.dense import Dense, count_densely, new_dense
from pit_ref.independence.categorical.statistics import NO_SUMS, Sums
from pit_ref.learning.score import MAX_CANDIDATES
from pit_ref.learning.score.families import IMPOSSIBLE
from pit_ref.learning.score.regression import Linear

WEIGHTS = (0.125, 0.5, 2.0, 8.0)  # Smaller ones give nested categories false edges.
TABULATED = 512  # Smaller counts are looked up. Few cells can have more.
FEWEST_ROWS = 4000  # A table may have as many cells as a test would count for so many rows.


@record
class Likelihoods(NamedTuple):
    """Takes the place of a test's `Statistic`, and adds up a log-likelihood for each weight."""

    weights: np.ndarray
    rising: np.ndarray  # [kinds[k], count, i]: ln Γ(k weights[i] + count) − ln Γ(k weights[i])
    kinds: np.ndarray
    totals: np.ndarray

    @classmethod
    def of(cls, levels: np.ndarray) -> "Likelihoods":
        sizes, weights = np.union1d(levels, [1]).clip(1), np.array(WEIGHTS)
        factors = sizes[:, None, None] * weights + np.arange(TABULATED)[:, None]
        rising = np.log(factors).cumsum(axis=1) - np.log(factors)
        return cls(weights, rising, np.searchsorted(sizes, range(sizes[-1] + 1)), weights * 0)

    def weigh(
        self, cells: np.ndarray, x_totals: np.ndarray, y_totals: np.ndarray, total: int
    ) -> Sums:
        """y is the child, and x its last parent."""
        width = len(y_totals)
        for i in range(len(x_totals)):
            if x_totals[i]:
                _add_rising(self, width, x_totals[i], -1.0)
                for j in range(width):
                    _add_rising(self, 1, cells[i * width + j], 1.0)
        return NO_SUMS


@inlined
def _add_rising(likelihoods: Likelihoods, cells: int, count: int, sign: float) -> None:
    if count < TABULATED:
        for i in range(len(WEIGHTS)):
            likelihoods.totals[i] += sign * likelihoods.rising[likelihoods.kinds[cells], count, i]
    else:
        for i in range(len(likelihoods.weights)):
            weight = cells * likelihoods.weights[i]
            likelihoods.totals[i] += sign * (math.lgamma(weight + count) - math.lgamma(weight))


@record
class Dirichlet(NamedTuple):
    """It ignores the columns that have fewer than two categories, continuous ones among them."""

    likelihoods: Any  # `Likelihoods`, which the counters take for a `Statistic`
    codes: np.ndarray  # [column, row]
    levels: np.ndarray
    alone: np.ndarray  # The log-likelihood of each column without parents
    columns: np.ndarray  # Room for those of one family
    maps: bitmaps.Bitmaps
    dense: Dense

    @classmethod
    def of(cls, counts: Categorical) -> "Dirichlet":
        alone = np.array([_alone(np.bincount(codes)) for codes in counts.codes])
        dense = new_dense(max(counts.table.n_rows, FEWEST_ROWS), counts.most)
        room = np.zeros(MAX_CANDIDATES + 2, np.int64), bitmaps.new_bitmaps(*counts.maps), dense
        return cls(Likelihoods.of(counts.levels), counts.codes, counts.levels, alone, *room)

    def gain(self, child: int, parents: np.ndarray) -> float:
        likelihoods, codes, levels, alone, columns, maps, dense = self
        k, cells, most = 0, float(levels[child]), levels[child]
        for v in parents:
            if levels[v] > 1:
                columns[k] = v
                k, cells, most = k + 1, cells * levels[v], max(most, levels[v])
        if k == 0 or levels[child] < 2:
            return 0.0
        columns[k] = child
        for i in range(len(WEIGHTS)):
            likelihoods.totals[i] = 0
        if cells <= bitmaps.MAX_CELLS and most <= bitmaps.MAX_LEVELS:
            bitmaps.count_by_bitmaps(
                maps, likelihoods, levels, columns[k - 1], child, columns[: k - 1]
            )
        elif cells < len(dense.cells):
            count_densely(dense, likelihoods, codes, levels, columns[: k + 1])
        else:
            return IMPOSSIBLE
        best = likelihoods.totals[0]
        for total in likelihoods.totals:
            best = max(best, total)
        return best - alone[child]


def _alone(counts: np.ndarray) -> float:
    def rising(weight: float, count: int) -> float:
        return math.lgamma(weight + count) - math.lgamma(weight)

    cells = counts.tolist()
    return max(
        sum(rising(weight, count) for count in cells) - rising(len(cells) * weight, sum(cells))
        for weight in WEIGHTS
    )


@record
class Blend(NamedTuple):
    """For mixed tables. Categories explain a category by counts, which see their interactions.

    All else is linear, with a category as its indicators.
    """

    linear: Linear
    counts: Dirichlet
    categories: np.ndarray  # Room for the categorical parents

    def gain(self, child: int, parents: np.ndarray) -> float:
        k = 0
        for v in parents:
            self.categories[k] = v
            k += self.counts.levels[v] > 0
        gain = self.counts.gain(child, parents)
        if self.counts.levels[child] == 0 or k < len(parents):
            gain += self.linear.gain(child, parents)
            if self.counts.levels[child]:
                gain -= self.linear.gain(child, self.categories[:k])
        return gain
