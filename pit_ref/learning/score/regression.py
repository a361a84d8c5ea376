"""A variable's regression on its parents, and what one parent more or fewer would gain.

Everything is read from the inner products of the normal scores, so no cost grows with the rows.
Gains are in log-likelihood.
"""

from collections.abc import Sequence

import numpy as np

_TINY = 1e-300  # A perfect fit gets a huge gain, not an infinite one.


class Regression:
    def __init__(self, products: np.ndarray, rows: int, child: int, parents: Sequence[int]) -> None:
        self.products, self.rows, self.parents = products, rows, list(parents)
        self._with_parents = products[self.parents]
        self._inverse = np.linalg.inv(self._with_parents[:, self.parents])
        self.coefficients = self._inverse @ products[child, self.parents]
        # The residual z* is the ideal parent: it would explain all that the parents leave.
        self.with_ideal = products[child] - self.coefficients @ self._with_parents  # Each z*·z_w
        self.unexplained = float(self.with_ideal[child])  # ‖z*‖²

    def ideal_gains(self) -> np.ndarray:
        """For every variable W, (M/2) cos²∠(z*, z_w): the gain from fitting only its coefficient.

        That is Lemma 5.1. By Corollary 5.2 it is a lower bound on `exact_gains`.
        """
        return self.rows / 2 * self.with_ideal**2 / (self.unexplained * self.products.diagonal())

    def exact_gains(self, candidates: np.ndarray) -> np.ndarray:
        """For each candidate, the gain from adding it and refitting every parameter."""
        shared = self._with_parents[:, candidates]
        whole = self.products[candidates, candidates]
        new = whole - (shared * (self._inverse @ shared)).sum(axis=0)  # What no parent explains
        new[new < 1e-10 * whole] = np.inf
        return self._gain(-(self.with_ideal[candidates] ** 2) / new)

    def removal_gains(self) -> np.ndarray:
        """For each parent, the gain from removing it and refitting. It is never positive."""
        return self._gain(self.coefficients**2 / self._inverse.diagonal())

    def _gain(self, more_unexplained: np.ndarray) -> np.ndarray:
        return -self.rows / 2 * np.log(np.maximum(1 + more_unexplained / self.unexplained, _TINY))
