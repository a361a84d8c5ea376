"""Greedy hill climbing on BIC, by adding, removing and reversing arrows."""

import math
from collections.abc import Hashable, Sequence

import numpy as np

from pit_ref.errors import InputError
from pit_ref.graphs.knowledge import Constraints
from pit_ref.learning.score.regression import Regression
from pit_ref.wording import some

DECIMALS = 6  # Equivalent moves gain the same. Rounding makes that a tie, which the first wins.
LEAST_GAIN = 1e-4
SPARE_ROWS = 3  # A fit needs this many more rows than parents.

Arrow = tuple[int, int]  # (child, parent), as the matrices are indexed


def _matrix(sets: Sequence[int]) -> np.ndarray:
    """[v, w]: whether set v holds w."""
    n = len(sets)
    packed = np.frombuffer(b"".join(each.to_bytes(n // 8 + 1, "little") for each in sets), np.uint8)
    return np.unpackbits(packed.reshape(n, -1), axis=1, count=n, bitorder="little").astype(bool)


class Climb:
    """`gains[child, w]` is the gain in BIC from adding or removing w → child, if it was fitted.

    Only the `shortlist` best ideal parents of each child are fitted, and any arrow's reverse.
    """

    def __init__(
        self,
        names: Sequence[Hashable],
        products: np.ndarray,
        rows: int,
        shortlist: int,
        max_parents: int,
        constraints: Constraints,
    ) -> None:
        n = len(names)
        self.names, self.products, self.rows = names, products, rows
        self.shortlist, self.max_parents = shortlist, max_parents
        self.penalty = math.log(rows) / 2
        self.parents = np.zeros((n, n), bool)
        self.descendants = np.eye(n, dtype=bool)  # Each node is among its own.
        self.gains = np.full((n, n), -np.inf)
        self.fits = [self._regress(child, []) for child in range(n)]
        self.n_fits = 0
        self.score_gain = 0.0
        self.possible, self.required = (_matrix(sets) for sets in constraints)
        for child, parent in np.argwhere(self.required):
            self._toggle(child, parent)
        for child in np.flatnonzero(self.required.any(axis=1)).tolist():
            empty = self.fits[child].unexplained
            self._refit(child)
            fit = self.fits[child]
            self.score_gain += rows / 2 * math.log(empty / fit.unexplained)
            self.score_gain -= self.penalty * len(fit.parents)

    def unwanted(self) -> list[Arrow]:
        """The required arrows without which the score would be higher."""
        return [
            (child, parent)
            for child, fit in enumerate(self.fits)
            for parent, gain in zip(fit.parents, fit.removal_gains(), strict=True)
            if self.required[child, parent] and gain + self.penalty > 0
        ]

    def step(self) -> bool:
        """Make the best move, if any gains."""
        if not (move := self._best_move()):
            for child in range(len(self.names)):
                self._fit_additions(child)  # Cycles may since have ruled out its shortlist.
            move = self._best_move()
        for child, parent in move:
            self.score_gain += self.gains[child, parent]
            self._toggle(child, parent)
        for child, _ in move:
            self._refit(child)
        for child, parent in move:
            if self.parents[child, parent]:
                self._fit(parent, np.array([child]))
        return bool(move)

    def _best_move(self) -> list[Arrow]:
        """The arrows to toggle: none, one, or two for a reversal."""
        acyclic = np.where(self.descendants, -np.inf, self.gains)
        child, parent = divmod(int(acyclic.argmax()), len(acyclic))
        best = max(acyclic[child, parent], LEAST_GAIN)

        heads, tails = np.divmod(np.flatnonzero(self.parents), len(acyclic))
        reversals = self.gains[heads, tails] + self.gains[tails, heads]
        for i in np.argsort(-reversals, kind="stable")[: np.count_nonzero(reversals > best)]:
            paths = self.parents[heads[i]] & self.descendants[tails[i]]
            if np.count_nonzero(paths) == 1:  # No path but the arrow itself
                return [(heads[i], tails[i]), (tails[i], heads[i])]
        if best == LEAST_GAIN:
            return []
        if self.possible[parent, child] and self.fits[child].parents == self.fits[parent].parents:
            # Either direction gains as much.
            self._fit(parent, np.array([child]))
            return [max((child, parent), (parent, child), key=self._collider_promise)]
        return [(child, parent)]

    def _collider_promise(self, arrow: Arrow) -> float:
        """The best ideal gain of a further parent that this arrow would make more useful.

        A tie broken without it would often turn even A → C ← B into a triangle.
        """
        child, parent = arrow
        before = self.fits[child]
        after = self._regress(child, [*before.parents, parent])
        gains = after.ideal_gains()
        helped = (gains > before.ideal_gains() + self.penalty) & ~self.descendants[child]
        return float(gains.max(where=helped, initial=0))

    def _toggle(self, child: int, parent: int) -> None:
        self.parents[child, parent] ^= True
        descendants = self.descendants
        ancestors = np.flatnonzero(descendants[:, parent])
        if self.parents[child, parent]:
            descendants[ancestors] |= descendants[child]
            return
        for v in ancestors[descendants[ancestors].sum(axis=1).argsort()]:  # Children first
            descendants[v] = descendants[self.parents[:, v]].any(axis=0)
            descendants[v, v] = True

    def _refit(self, child: int) -> None:
        fit = self.fits[child] = self._regress(child, np.flatnonzero(self.parents[child]).tolist())
        self.gains[child] = -np.inf
        self.gains[child, fit.parents] = (fit.removal_gains() + self.penalty).round(DECIMALS)
        self.gains[child, self.required[child]] = -np.inf
        self.n_fits += len(fit.parents)
        self._fit_additions(child)

    def _fit_additions(self, child: int) -> None:
        allowed = np.flatnonzero(
            self.possible[child] & ~(self.descendants[child] | self.parents[child])
        )
        if len(allowed) > self.shortlist:
            promise = self.fits[child].ideal_gains()[allowed]
            allowed = allowed[np.argsort(-promise, kind="stable")[: self.shortlist]]
        self._fit(child, np.append(allowed, np.flatnonzero(self.parents[:, child])))

    def _fit(self, child: int, candidates: np.ndarray) -> None:
        fit = self.fits[child]
        new = candidates[
            (self.gains[child, candidates] == -np.inf) & self.possible[child, candidates]
        ]
        if len(new) and len(fit.parents) < self.max_parents:
            self.gains[child, new] = (fit.exact_gains(new) - self.penalty).round(DECIMALS)
            self.n_fits += len(new)

    def _regress(self, child: int, parents: list[int]) -> Regression:
        name = self.names[child]
        if self.rows < len(parents) + SPARE_ROWS:
            raise InputError(
                f"too few rows: fitting {name!r} on {len(parents)} parents needs "
                f"{len(parents) + SPARE_ROWS}, and there are {self.rows}. Use fewer columns, or "
                "limit the parents with max_size (--max-size)"
            )
        fit = Regression(self.products, self.rows, child, parents)
        if fit.unexplained < 1e-10 * self.products[child, child]:
            raise InputError(
                f"in these {self.rows:,} rows, the ranks of {name!r} follow exactly from those of "
                f"{some([repr(self.names[p]) for p in parents])}, so its likelihood has no "
                "maximum: drop one of these columns, or use more rows"
            )
        return fit
