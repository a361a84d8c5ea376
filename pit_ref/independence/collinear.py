"""Columns that are plainly tied together: 0/1 columns of a category, sums, bands.

`Screened` finds other such groups as the questions meet them.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from pit_ref.independence.gaussian.moments import rows_with_gaps
from pit_ref.sets import NodeSet, members, node_set
from pit_ref.tables.table import Table

COVERED = 0.95  # The 0/1 columns of a category have a 1 in at least this share of the rows.
SCREENING_ROWS = 256

STRAY, FEWEST_CHANGES = 0.05, 25  # Bands change under this share as often as shuffled categories.

SUM_TOLERANCE = 0.01  # A sum leaves less than this share of a column's variance.
RIDGE = 1e-7  # Lets a singular matrix be inverted
ROWS_PER_COLUMN, MORE_ROWS = 2, 200  # Enough to tell a sum from a chance fit
MAX_SUMMED = 500  # Columns. The work grows with their cube.


def find_indicator_groups(table: Table, candidates: Iterable[int]) -> list[list[int]]:
    """Three or more two-valued columns, of which one has its second value in each row.

    The columns of a group are in the order of their names.
    """
    binary = [v for v in candidates if table.levels[v] == 2]
    binary.sort(key=lambda v: str(table.names[v]))
    if len(binary) < 3:
        return []
    step = max(table.n_rows // SCREENING_ROWS, 1)
    sample = (np.array([table.columns[v][::step] for v in binary]) == 1).astype(np.float32)
    apart = sample @ sample.T == 0
    np.fill_diagonal(apart, True)
    groups: list[list[int]] = []
    taken: set[int] = set()
    shares = sample.mean(axis=1)
    # In the sample, a member has two rivals at least, and they fill most of its other rows.
    likely = (shares > 0) & (apart @ shares > 0.85) & (apart @ (shares > 0).astype(int) > 2)
    for i in np.flatnonzero(likely).tolist():
        pool = [binary[j] for j in np.flatnonzero(apart[i]) if binary[j] not in taken]
        if binary[i] not in taken and (group := _cover(table, binary[i], pool)):
            groups.append(group)
            taken.update(group)
    return groups


def _cover(table: Table, seed: int, pool: list[int]) -> list[int]:
    """Those of the pool that add up to 1 with the seed, or none."""
    seeds = table.columns[seed] == 1
    pool = [v for v in pool if v == seed or not (seeds & (table.columns[v] == 1)).any()]
    if len(pool) < 3:
        return []
    ones = (np.array([table.columns[v] for v in pool]) == 1).astype(np.float32)
    counts = ones.sum(axis=1, dtype=float)
    chosen = np.linalg.lstsq((ones @ ones.T).astype(float), counts)[0] > 0.75
    group = np.compress(chosen, pool).tolist()
    if len(group) < 3:
        return []
    totals = ones[chosen].sum(axis=0)[~rows_with_gaps([table.columns[v] for v in group])]
    # Rows without a 1 are tolerated only if they are rarer than every category.
    spare = min((1 - COVERED) * len(totals), counts[chosen].min())
    return group if totals.max(initial=0) == 1 and np.sum(totals == 0) < spare else []


def with_categories(table: Table, groups: list[list[int]]) -> Table:
    """The first column of each group becomes the category that the group spells out."""
    columns, levels, numbers = list(table.columns), list(table.levels), list(table.numbers)
    for group in groups:
        ones = np.array([table.columns[v] for v in group]) == 1
        codes = np.where(ones.any(axis=0), ones.argmax(axis=0), -1).astype(np.int32)
        columns[group[0]], levels[group[0]], numbers[group[0]] = codes, len(group), None
    return replace(table, columns=tuple(columns), levels=tuple(levels), numbers=tuple(numbers))


def find_sums(
    table: Table, candidates: Iterable[int], tolerance: float = SUM_TOLERANCE
) -> list[NodeSet]:
    """For each column, the others of which it is a linear combination, if any.

    A test on ranks cannot see that for itself.
    """
    sums = [0] * len(table.names)
    numeric = [v for v in candidates if not table.levels[v] or table.numbers[v] is not None]
    if not 3 <= len(numeric) <= MAX_SUMMED or all(table.levels[v] for v in numeric):
        return sums
    rows = np.flatnonzero(~rows_with_gaps([table.columns[v] for v in numeric]))
    needed = ROWS_PER_COLUMN * len(numeric) + 10
    if len(rows) < needed:
        return sums
    rows = rows[:: max(len(rows) // (needed + MORE_ROWS), 1)]
    sample = np.array([_numbers(table, v, rows) for v in numeric], float)
    spans = np.ptp(sample, axis=1)
    numeric = np.compress(spans > 0, numeric).tolist()
    if len(numeric) < 3:
        return sums
    sample = sample[spans > 0] / spans[spans > 0, None]
    precision = np.linalg.inv(np.corrcoef(sample) + RIDGE * np.eye(len(sample)))
    inflations = precision.diagonal()  # 1 / the share of each column that all the others leave
    for i in np.flatnonzero(inflations > 1 / tolerance).tolist():
        without = inflations[i] - precision[i] ** 2 / inflations  # Each other column in turn
        terms = np.flatnonzero(without < inflations[i] / 10).tolist()
        sums[numeric[i]] = node_set(numeric[j] for j in terms if j != i)
    return sums


def find_bands(table: Table, candidates: Sequence[int]) -> list[NodeSet]:
    """For each categorical column, a measurement that it cuts into bands, if any.

    In the order of that measurement, the category seldom changes from one row to the next.
    """
    bands = [0] * len(table.names)
    coded = [v for v in candidates if table.levels[v]]
    measured = sorted(set(candidates) - set(coded), key=lambda v: str(table.names[v]))
    if not coded or not measured:
        return bands
    rows = np.random.default_rng(0).permutation(table.n_rows)[: 2 * SCREENING_ROWS]
    codes = np.array([table.columns[v][rows] for v in coded])
    fewest = np.array([table.levels[v] - 1 for v in coded])
    for v in reversed(measured):
        values = table.columns[v][rows]
        present = np.flatnonzero(~np.isnan(values))
        expected, changes = (
            np.count_nonzero(np.diff(codes[:, order]), axis=1) - fewest
            for order in (present, present[np.argsort(values[present])])
        )
        for i in np.flatnonzero((expected > FEWEST_CHANGES) & (changes < STRAY * expected)):
            bands[coded[i]] = 1 << v
    return bands


def _numbers(table: Table, v: int, rows: np.ndarray) -> np.ndarray:
    values, numbers = table.columns[v][rows], table.numbers[v]
    return numbers[values] if table.levels[v] and numbers is not None else values


def named_groups(names: Sequence[Hashable], ties: Sequence[NodeSet]) -> list[list[Hashable]]:
    """Each column is tied to those that determine it. Groups that share a column are one.

    >>> named_groups("ABCS", [0b1010, 0, 0, 0b0011])
    [['A', 'B', 'S']]
    """
    groups: list[NodeSet] = []
    for v, others in enumerate(ties):
        if others:
            group = others | 1 << v
            joined = sum(other for other in groups if other & group)
            groups = [*(other for other in groups if not other & group), group | joined]
    return sorted((sorted((names[v] for v in members(g)), key=str) for g in groups), key=str)
