"""What smooth curves of a pair miss, sought between each column and its few closest relatives.

One such thing is a ripple: steps, or quick waves about a line. The other is an interaction, which
shows only faintly in any pair of its columns.
"""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from pit_ref.compiling.kernel import Kernel
from pit_ref.independence.general.features import critical_value
from pit_ref.independence.general.least_squares import add_products
from pit_ref.independence.general.terms import multiply, squash

RELATIVES, MOST_ROWS, FEWEST_ROWS = 4, 2000, 30
RIDGE = 1e-4  # Lets a matrix of copies be inverted


class GroupSums(NamedTuple):
    """For each group of a column and its relatives, over the rows complete for all of them."""

    products: np.ndarray  # [group, line, line]: of 1, the columns, then products of relatives
    bins: np.ndarray  # [group, relative, bin of it]: the rows, and the sums of the column and of it


def find_ripples_and_interactions(
    scores: np.ndarray, columns: np.ndarray, r: np.ndarray, false_alarm: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Among some `columns` of the scores, whose correlations are `r`.

    Returns three arrays [column, i]: its i-th relative, the share of its variance in a ripple of
    that one, and the share in products with that one. What chance could give counts as 0.
    """
    n, count = len(columns), min(RELATIVES, len(columns) - 1)
    if count < 1:
        return np.zeros((n, 0), int), np.zeros((n, 0)), np.zeros((n, 0))
    distances = -np.abs(r)
    np.fill_diagonal(distances, -np.inf)
    groups = np.argpartition(distances, range(count + 1), axis=1)[:, : count + 1]
    sample = np.ascontiguousarray(scores[columns, :: math.ceil(scores.shape[1] / MOST_ROWS)])

    relatives = range(2, 2 + count)  # Line 0 is the constant, and line 1 the column.
    subsets = [subset for size in (1, 2, 3) for subset in combinations(relatives, size)]
    line_of = {subset: line for line, subset in enumerate(subsets, 2)}
    factors = np.array([(line_of[s[:-1]], s[-1]) for s in subsets[count:]], int).reshape(-1, 2)
    room, bins = len(subsets) + 4, int(sample.shape[1] ** 0.5)  # `add_products` overshoots.
    sums = GroupSums(np.zeros((n, room, room)), np.zeros((n, count, bins + 1, 3)))
    _sum_up(sample, groups.copy(), factors, np.ones((room, sample.shape[1]), np.float32), sums)

    products = np.tril(sums.products) + np.tril(sums.products, -1).swapaxes(1, 2)
    rows = products[:, 0, :1].clip(1)
    products += RIDGE * rows[..., None] * np.eye(room)
    chance = false_alarm / (n * len(subsets))

    def beyond_chance(shares: np.ndarray, df: np.ndarray | int) -> np.ndarray:
        statistics = -(rows - df / 2 - 3) * np.log1p(-shares.clip(0, 0.999))  # Bartlett's
        found = (statistics > critical_value(chance, df)) & (rows >= FEWEST_ROWS)
        return np.where(found, shares - df / rows, 0)

    interactions = np.zeros((n, count))
    for size in range(2, min(count, 3) + 1):
        chosen = np.array([(1, line_of[s], 0, *s) for s in subsets if len(s) == size])
        precision = np.linalg.inv(products[:, chosen[..., None], chosen[:, None]])
        shares = precision[..., 0, 1] ** 2 / (precision[..., 0, 0] * precision[..., 1, 1])
        interactions += beyond_chance(shares, 1) @ (chosen[:, 3:, None] == relatives).any(axis=1)

    centred = products - products[..., :1] * (products[:, :1] / products[:, :1, :1])
    slopes = centred[:, 1, relatives] / centred[:, relatives, relatives]
    left = centred[:, 1, 1:2] - slopes * centred[:, 1, relatives]
    sizes, of_column, of_relative = np.moveaxis(sums.bins, -1, 0)
    residuals = of_column - slopes[..., None] * of_relative
    squares = (residuals**2 / sizes.clip(1)).sum(axis=2) - residuals.sum(axis=2) ** 2 / rows
    ripples = beyond_chance(squares / left, np.count_nonzero(sizes, axis=2).clip(2) - 1)
    return groups[:, 1:], ripples, interactions


@Kernel
def _sum_up(
    scores: np.ndarray, groups: np.ndarray, factors: np.ndarray, lines: np.ndarray, sums: GroupSums
) -> None:
    """`factors` has the two lines of each product. The last of `lines` is spare."""
    size, half, places = groups.shape[1], np.float32((sums.bins.shape[2] - 1) / 2), lines[-1]
    for g in range(len(groups)):
        rows = 0
        for row in range(scores.shape[1]):
            total = np.float32(0)
            for i in range(size):
                value = lines[1 + i, np.uint64(rows)] = scores[np.uint64(groups[g, i]), row]
                total += value
            rows += not math.isnan(total)
        for i in range(len(factors)):
            multiply(lines[factors[i, 0]], lines[factors[i, 1]], lines[1 + size + i], rows)
        add_products(lines, 1 + size + len(factors), rows, sums.products[g])
        for i in range(size - 1):
            relative, bins = lines[2 + i], sums.bins[g, i]
            for row in range(rows):
                places[row] = (squash(relative[row]) + np.float32(1)) * half
            for row in range(rows):
                place = np.uint32(places[row])
                bins[place, 0] += 1
                bins[place, 1] += lines[1, row]
                bins[place, 2] += relative[row]
