"""The two tests for categorical columns."""

import math
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np

from pit_ref.compiling.jit import record
from pit_ref.independence.categorical.bitmaps import (
    MAX_CELLS,
    MAX_LEVELS,
    Bitmaps,
    count_by_bitmaps,
    new_bitmaps,
    pack,
)
from pit_ref.independence.categorical.dense import Dense, count_densely, new_dense
from pit_ref.independence.categorical.sparse import Sparse, count_sparsely, new_sparse
from pit_ref.independence.categorical.statistics import Statistic
from pit_ref.independence.family import Family, Outcome, no_answer
from pit_ref.independence.tails import chi_square_tail
from pit_ref.sets import NodeSet, members

if TYPE_CHECKING:
    from pit_ref.tables.table import Table

# A table has too little data if it has fewer rows than this for each cell. Neither statistic then
# has the mean of χ², so a learner uses Pearson's with a correction that restores it. Given more
# than `ALWAYS_RUN` columns, it does not run the test, which would be slow and seldom right.
ROWS_PER_CELL, ALWAYS_RUN = 5, 2


@record
class Contingency(NamedTuple):
    statistic: Statistic
    fallback: Statistic  # For too little data
    insistent: bool  # Gives the plain statistic even with too little data
    codes: np.ndarray  # [column, row]
    levels: np.ndarray
    minorities: np.ndarray  # For each column, the share of its values outside its commonest
    columns: np.ndarray  # Room for those of one question
    bitmaps: Bitmaps
    dense: Dense
    sparse: Sparse

    def outcome(self, x: int, y: int, given: NodeSet) -> Outcome:
        statistic, fallback, insistent, codes, levels, minorities, columns = self[:7]
        bitmaps, dense, sparse = self[7:]
        # A wide table counts faster than a tall one.
        few, many = (x, y) if levels[x] <= levels[y] else (y, x)
        k, cells, most = 0, float(levels[x] * levels[y]), levels[many]
        for v in members(given):
            columns[k] = v
            k, cells, most = k + 1, cells * levels[v], max(most, levels[v])
        columns[k], columns[k + 1] = few, many
        if ROWS_PER_CELL * cells > codes.shape[1] and not insistent:
            if k > ALWAYS_RUN:
                return no_answer(0)
            statistic = fallback

        if cells <= MAX_CELLS and most <= MAX_LEVELS:
            sums = count_by_bitmaps(bitmaps, statistic, levels, few, many, columns[:k])
        elif cells < len(dense.cells):
            sums = count_densely(dense, statistic, codes, levels, columns[: k + 2])
        else:
            sums = count_sparsely(sparse, statistic, codes, levels, columns[: k + 2])

        enough, df = ROWS_PER_CELL * cells <= sums.rows, float(sums.df)
        # Conditioning on a column that is mostly missing must not remove an edge for want of rows.
        starved = not enough and k > 0 and 2 * sums.rows < codes.shape[1]
        if sums.rows < 2 or (starved and not insistent):
            return no_answer(sums.rows)
        few_left = sums.x_misses / (minorities[few] * sums.rows)
        many_left = sums.y_misses / (minorities[many] * sums.rows)
        x_left, y_left = (few_left, many_left) if x == few else (many_left, few_left)
        p = chi_square_tail(sums.statistic, df)
        return Outcome(sums.statistic, df, p, sums.rows, enough, x_left, y_left)


class Categorical(Family):
    kinds = ("categorical",)
    alpha = 0.02
    max_sets = 5_000
    always_answers = ALWAYS_RUN
    too_little_data = f"under {ROWS_PER_CELL} rows for each cell of the table"
    pearson: ClassVar[bool]

    def __init__(self, table: "Table") -> None:
        super().__init__(table)
        self.levels = np.array(table.levels)
        self.most = max(table.levels)
        kind = np.promote_types(np.int8, np.min_scalar_type(-max(self.most, 1)))
        self.codes = np.zeros((len(self.levels), table.n_rows), kind)
        for v in np.flatnonzero(self.levels):
            self.codes[v] = table.columns[v]
        self.maps = pack(self.codes, table.levels)
        self.minorities = self._minorities()
        self.statistic = Statistic.up_to(table.n_rows, self.pearson)
        self.fallback = Statistic.up_to(table.n_rows, pearson=True)._replace(correction=1)

    def _minorities(self) -> np.ndarray:
        maps, starts = self.maps
        mapped = np.bitwise_count(maps).sum(axis=1).tolist()
        shares = np.zeros(len(self.levels))
        for v, codes in enumerate(self.codes):
            counts = (
                mapped[starts[v] + 1 : starts[v + 1]] or np.bincount(codes[codes >= 0]).tolist()
            )
            shares[v] = 1 - max(counts, default=0) / max(sum(counts), 1)
        return shares

    def tester(self) -> Contingency:
        room = self.table.n_rows, self.most
        scratch = new_bitmaps(*self.maps), new_dense(*room), new_sparse(*room)
        columns = np.zeros(len(self.levels) + 16, np.int64)
        data = self.codes, self.levels, self.minorities
        return Contingency(self.statistic, self.fallback, False, *data, columns, *scratch)

    def declines(self, x: int, y: int, candidates: NodeSet, m: int) -> bool:
        levels = self.table.levels
        fewest = sorted(levels[v] for v in members(candidates))[:m]
        return ROWS_PER_CELL * math.prod([levels[x], levels[y], *fewest]) > self.table.n_rows

    def insistent_tester(self) -> Contingency:
        return self.tester()._replace(insistent=True)


class ChiSquare(Categorical):
    name, pearson = "chi-square", True


class GSquare(Categorical):
    name, pearson = "g-square", False
