"""Missing values, drawn from what a DAG and the observed values say about them.

Scores can be compared only on the same rows, and a wide table may have no complete row. So the
search runs on a filled table, and the DAG that it finds fills the table better for the next run.
"""

from dataclasses import replace

import numpy as np

from pit_ref.tables.table import Table

SWEEPS = 4  # Over all columns, since each is drawn given the others' drawn values
BANDS = 6  # Into which a measurement is cut, to predict a category


class Filling:
    """`table` has no gaps. At first each holds a random value of its column."""

    def __init__(self, table: Table) -> None:
        self._random = np.random.default_rng(0)
        self.gaps = np.array([np.isnan(c) if c.dtype.kind == "f" else c < 0 for c in table.columns])
        self._gappy = np.flatnonzero(self.gaps.any(axis=1)).tolist()
        columns = list(table.columns)
        for v in self._gappy:
            columns[v], gaps = columns[v].copy(), self.gaps[v]
            columns[v][gaps] = (
                0 if gaps.all() else self._random.choice(columns[v][~gaps], gaps.sum())
            )
        self.table = replace(table, columns=tuple(columns))

    def shares(self) -> np.ndarray:
        """[a, b]: the share of the rows in which both columns were observed."""
        observed = (~self.gaps).astype(np.float32)
        return observed @ observed.T / self.table.n_rows

    def redraw(self, arrows: np.ndarray) -> None:
        """`arrows` is [child, parent]."""
        for v in SWEEPS * [v for v in self._gappy if not self.gaps[v].all()]:
            children = [v, *np.flatnonzero(arrows[:, v]).tolist()]
            parents = {child: np.flatnonzero(arrows[child]).tolist() for child in children}
            draw = self._category if self.table.levels[v] else self._measurement
            self.table.columns[v][self.gaps[v]] = draw(v, parents)

    def _measurement(self, v: int, parents: dict[int, list[int]]) -> np.ndarray:
        """A prediction from the families that v is in, plus the error of a random observed row."""
        columns, levels, gaps = self.table.columns, self.table.levels, self.gaps[v]
        terms = [np.ones(self.table.n_rows)]
        for w in sorted(set(parents).union(*parents.values()) - {v}):
            if levels[w]:
                terms += [columns[w] == code for code in range(1, levels[w])]
            elif spread := np.ptp(columns[w]):
                terms.append((columns[w] - columns[w].mean()) / spread)
        design = np.array(terms)
        seen, values = design[:, ~gaps], columns[v][~gaps]
        slopes = np.linalg.lstsq(seen @ seen.T, seen @ values)[0]
        return slopes @ design[:, gaps] + self._random.choice(values - slopes @ seen, gaps.sum())

    def _category(self, v: int, parents: dict[int, list[int]]) -> np.ndarray:
        """In proportion to the product of P(child | parents), over the families that v is in."""
        k, gaps = self.table.levels[v], self.gaps[v]

        def counts_beside(others: list[int]) -> np.ndarray:
            """[gap, category of v]: how many rows agree with that row on the others."""
            strata = np.zeros(self.table.n_rows, np.intp)
            for codes in map(self._codes, set(others) - {v}):
                strata = np.unique(strata * (codes.max() + 1) + codes, return_inverse=True)[1]
            cells = strata * k + self.table.columns[v]
            counts = np.bincount(cells, minlength=(strata.max() + 1) * k).reshape(-1, k)
            return counts[strata[gaps]] - np.eye(k)[self.table.columns[v][gaps]]  # Less itself

        odds = self._random.gumbel(size=(gaps.sum(), k))  # With it, the largest is a random draw.
        for child, others in parents.items():
            odds += np.log(counts_beside([*others, child]) + 1 / (self._codes(child).max() + 1))
            if child != v:
                odds -= np.log(counts_beside(others) + 1)
        return odds.argmax(axis=1)

    def _codes(self, v: int) -> np.ndarray:
        column = self.table.columns[v]
        if self.table.levels[v]:
            return column.astype(np.intp)
        return np.digitize(column, np.quantile(column, np.arange(1, BANDS) / BANDS))
