"""Whether a column of a few whole numbers is a scale or a count, or holds codes of categories.

Read as a measurement, a scale of 7 points costs one degree of freedom where its categories would
cost six. But codes have no order, and a trend would miss what they do. The other columns decide:
they follow a scale smoothly, and jump from one code to the next.
"""

from collections.abc import Collection, Hashable
from dataclasses import replace

import numpy as np

from pit_ref.independence.general.features import (
    Features,
    chi_squares_between,
    critical_value,
    scores_of,
)
from pit_ref.tables.table import Table

FEWEST, MOST = 5, 25  # Distinct values. Fewer gain little from an order, and more are measurements.
# The p-values at which another column shows each. Faint jumps must also outweigh every trend.
TREND, FAINT_JUMPS, CLEAR_JUMPS = 0.02, 5e-3, 1e-4
ODD_CURVE_FROM = 8  # With fewer values, a third smooth feature would fit any codes.


def read_order(table: Table, declared: Collection[Hashable]) -> Table:
    """Give each such column the type that fits it. One whose type was `declared` keeps it."""
    found = {v: _coded(table, v) for v, name in enumerate(table.names) if name not in declared}
    coded = {v: column for v, column in found.items() if column is not None}
    if not coded:
        return table
    chosen, levels = list(coded), np.array([len(numbers) for _, numbers in coded.values()])
    features = Features(scores_of(table).values)

    # χ² statistics, [chosen column, other column]: of the other's score on this one's features
    counts, products, both = features.counts, np.zeros(1), np.zeros(1)
    for _, present, lines in features:
        products = products + lines[:, chosen] @ lines[0].T
        both = both + (present[chosen] if features.has_gaps else present) @ present.T
    parts = products**2 * np.outer(counts[chosen], counts) / both.clip(1)
    is_long = (levels >= ODD_CURVE_FROM)[:, None]
    smooth = parts[0] + parts[1] + parts[2] * is_long
    whole = chi_squares_between([c for c, _ in coded.values()], levels, features, slice(1))
    jumps, df = whole - smooth, levels[:, None] - 3.0 - is_long
    others = np.array(chosen)[:, None] != np.arange(len(counts))
    trend = (parts[0] * others).max(axis=1, keepdims=True)  # The strongest
    clear = (jumps > critical_value(CLEAR_JUMPS, df)) & (jumps - df > smooth / 3)
    faint = (jumps > critical_value(FAINT_JUMPS, df)) & (jumps - df > 2 * trend)
    rough = others & (clear | faint)

    columns, types = list(table.columns), list(table.levels)
    for i, (v, (codes, numbers)) in enumerate(coded.items()):
        if rough[i].any():
            columns[v], types[v] = codes, len(numbers)
        elif trend[i] > critical_value(TREND, 1):
            columns[v], types[v] = np.append(numbers, np.nan)[codes], 0
    return replace(table, columns=tuple(columns), levels=tuple(types))


def _coded(table: Table, v: int) -> tuple[np.ndarray, np.ndarray] | None:
    """The column as codes, and the number behind each, if it could be read either way."""
    column, numbers = table.columns[v], table.numbers[v]
    if table.levels[v]:
        return (column, numbers) if numbers is not None and len(numbers) >= FEWEST else None
    if column[0] % 1 > 0 or (column % 1 > 0).any():
        return None
    numbers = np.unique(column[~np.isnan(column)])
    if not FEWEST <= len(numbers) <= min(MOST, len(column) // 2):
        return None
    return np.where(np.isnan(column), -1, np.searchsorted(numbers, column)).astype(np.int8), numbers
