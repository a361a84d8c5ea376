"""Answers from a correlation or covariance matrix and its number of rows, by Fisher's z."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.fft import idct

from pit_ref.errors import InputError
from pit_ref.independence.data import DataTest
from pit_ref.independence.gaussian.fisher_z import FisherZ
from pit_ref.tables.matrices import Correlations
from pit_ref.tables.table import Table

SPARE_ROWS = 1_000  # Beyond one for each column, so that no tie among columns is due to few rows


class CorrelationTest(DataTest):
    """A `DataTest` on a few rows that have these correlations, and count as the stated number.

    So copies and sums of columns are treated as they would be in the data.
    """

    def __init__(self, given: Correlations, test: str = "auto", alpha: Any = None) -> None:
        if test not in ("auto", "fisher-z"):
            raise InputError(f"a matrix allows only the test fisher-z, not {test!r}")
        columns = rows_with(given.matrix).T
        table = Table(
            given.names,
            tuple(columns),
            given.levels,
            numbers=(None,) * len(columns),
            n_rows=columns.shape[1],
            set_aside=given.set_aside,
            notes=given.notes,
            unused=given.unused,
        )
        super().__init__(table, "fisher-z", alpha)
        assert isinstance(self.family, FisherZ)
        self.family.moments = self.family.moments._replace(n_rows=given.n_rows)
        self.table = replace(self.table, n_rows=given.n_rows)


def rows_with(correlations: np.ndarray) -> np.ndarray:
    """Rows whose columns have these correlations.

    >>> np.corrcoef(rows_with(np.array([[1, 0.3], [0.3, 1]])).T).round(12).tolist()
    [[1.0, 0.3], [0.3, 1.0]]
    """
    values, vectors = np.linalg.eigh(correlations)
    root = (vectors * np.sqrt(values.clip(0))).T  # Rounding can leave an eigenvalue just below 0.
    # Cosine waves are orthonormal, and all but the first have mean 0. These are their weights.
    return idct(np.pad(root, ((1, SPARE_ROWS), (0, 0))), axis=0, norm="ortho")
