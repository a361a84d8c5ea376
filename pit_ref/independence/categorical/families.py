"""The two tests for categorical columns."""

from typing import Any, ClassVar, NamedTuple

import numpy as np

from pit_ref.compiling.jit import record
from pit_ref.graphs.bits import NodeSet, members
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
from pit_ref.independence.categorical.statistics import LikelihoodRatio, Pearson
from pit_ref.independence.family import Family, Outcome
from pit_ref.independence.table import Table
from pit_ref.independence.tails import chi_square_tail


@record
class Counter(NamedTuple):
    statistic: Any
    codes: np.ndarray  # [column, row]
    levels: np.ndarray
    columns: np.ndarray  # Room for those of one question
    bitmaps: Bitmaps
    dense: Dense
    sparse: Sparse

    def outcome(self, x: int, y: int, given: NodeSet) -> Outcome:
        statistic, codes, levels, columns, bitmaps, dense, sparse = self
        k, cells, most = 0, float(levels[x] * levels[y]), max(levels[x], levels[y])
        for v in members(given):
            columns[k] = v
            k, cells, most = k + 1, cells * levels[v], max(most, levels[v])
        columns[k], columns[k + 1] = x, y
        if cells <= MAX_CELLS and most <= MAX_LEVELS:
            sums = count_by_bitmaps(bitmaps, statistic, levels, x, y, columns[:k])
        elif cells < len(dense.cells):
            sums = count_densely(dense, statistic, codes, levels, columns[: k + 2])
        else:
            sums = count_sparsely(sparse, statistic, codes, levels, columns[: k + 2])
        p_value = chi_square_tail(sums.statistic, float(sums.df))
        return Outcome(sums.statistic, float(sums.df), p_value, sums.rows, True)


class Categorical(Family):
    kinds = ("categorical",)
    too_little_data = "no rule applies yet"
    statistic: ClassVar[Any]

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.levels = np.array(table.levels)
        self.most = max(table.levels)
        kind = np.promote_types(np.int8, np.min_scalar_type(-self.most))
        self.codes = np.zeros((len(self.levels), table.n_rows), kind)
        for v in np.flatnonzero(self.levels):
            self.codes[v] = table.columns[v]
        self.maps = pack(self.codes, table.levels)
        self.terms = self.statistic.up_to(table.n_rows)

    def tester(self) -> Counter:
        room = self.table.n_rows, self.most
        scratch = new_bitmaps(*self.maps), new_dense(*room), new_sparse(*room)
        columns = np.zeros(len(self.levels) + 16, np.int64)
        return Counter(self.terms, self.codes, self.levels, columns, *scratch)


class ChiSquare(Categorical):
    statistic = Pearson


class GSquare(Categorical):
    statistic = LikelihoodRatio
