"""One search on one table: its score, its terms, and its start from PIT's result."""

import math
import time

import numpy as np

from pit_ref.errors import InputError
from pit_ref.graphs.knowledge import Constraints
from pit_ref.independence.categorical.contingency import Categorical
from pit_ref.independence.data import DataTest
from pit_ref.independence.family import Family
from pit_ref.independence.gaussian.design import design_of
from pit_ref.independence.gaussian.fisher_z import FisherZ
from pit_ref.independence.gaussian.mixed import Mixed
from pit_ref.independence.gaussian.moments import rows_with_gaps
from pit_ref.learning.examiner import Halted
from pit_ref.learning.result import Result
from pit_ref.learning.score import MAX_CANDIDATES
from pit_ref.learning.score.dirichlet import Blend, Dirichlet
from pit_ref.learning.score.families import Scorer, one_gain
from pit_ref.learning.score.imputation import Filling
from pit_ref.learning.score.regression import Linear
from pit_ref.learning.score.rounds import OrderSearch, Terms
from pit_ref.sets import Graph

FILLINGS = 3  # Searches on a table with gaps
SPARE_ROWS = 3  # A regression needs this many more rows than parents.
MAX_INDICATORS = 2000  # With more categories in all, their products cost more than they save.


class Scoring:
    """Nodes are numbered as in `test`, and matrices are [child, parent]."""

    def __init__(
        self,
        test: DataTest,
        start: Result,
        known: Constraints,
        max_size: int | None,
        shortlist: int | None,
    ) -> None:
        self.test, n, rows = test, len(test.nodes), test.table.n_rows
        self.allowed, required = _matrix(known.possible), _matrix(known.required)
        if (most := required.sum(axis=1)).max() > MAX_CANDIDATES:
            raise InputError(
                f"the knowledge requires {most.max()} parents of {test.nodes[most.argmax()]!r}, "
                f"and the limit is {MAX_CANDIDATES}"
            )
        distinct = test.originals == range(n)
        possible = self.allowed & distinct & distinct[:, None] & ~np.eye(n, dtype=bool)

        # Each edge costs ln n, so that the many pairs of a wide table add few edges by chance.
        cost = math.log(n)
        costs = np.broadcast_to(cost, (n, n))
        self.filling = Filling(test.table) if rows_with_gaps(test.table.columns).any() else None
        if self.filling:
            # Drawn values repeat the evidence of the observed ones, so an edge must show more.
            shares = self.filling.shares()
            possible &= shares * rows > SPARE_ROWS
            df = np.maximum(np.array(test.table.levels) - 1, 1)
            costs = cost + (1 / shares.clip(1 / rows) - 1) * (
                cost + np.outer(df, df) * math.log(rows) / 2
            )
        max_parents = min(n if max_size is None else max_size, rows - SPARE_ROWS + 1)
        levels = test.table.levels
        shortlist = 0 if all(levels) and sum(levels) > MAX_INDICATORS else int(shortlist or n)
        terms = Terms(possible | required, required, costs, int(max_parents), shortlist)

        index, found = {name: v for v, name in enumerate(test.nodes)}, np.zeros((n, n), bool)
        undirected = [*start.undirected_edges, *(edge[::-1] for edge in start.undirected_edges)]
        for a, b in start.directed_edges + undirected:
            found[index[b], index[a]] = True
        order, self.unseparated = _first_order(found, self.allowed, required), found | found.T
        self.search, self.fits = OrderSearch(terms, order, self.unseparated), 0
        if self.filling:
            places = np.argsort(order)
            self.filling.redraw(self.unseparated & (places < places[:, None]))

    def run(self, seconds: float) -> bool:
        """Whether it ended in time. Compiling does not count."""
        search, family, filling = self.search, self.test.family, self.filling
        for turn in range(FILLINGS if filling else 1):
            if filling:
                if turn:
                    filling.redraw(search.arrows)
                family = type(family)(filling.table)
            self.scorer = _scorer_for(family, search.terms.shortlist > 0)
            search.prepare(self.scorer)
            search.deadline = min(search.deadline, time.monotonic() + seconds)
            try:
                search.run()
            except Halted:
                return False
            finally:
                self.fits += int(self.scorer.fits[0])
        return True

    def gain(self, child: int, parents: np.ndarray) -> float:
        """Of the family with these parents, a row of a matrix, net of its edges' costs."""
        costs = self.search.terms.costs[child, parents].sum()
        return float(one_gain(self.scorer, child, np.flatnonzero(parents)) - costs)


def _scorer_for(family: Family, with_ideal_parents: bool) -> Scorer:
    """From what the test has prepared."""
    if isinstance(family, FisherZ):
        linear = Linear.of(family.moments.products, family.moments.n_rows)
        return Scorer.of(linear, linear)
    linear = Linear.of(np.eye(1), 1)
    if with_ideal_parents:
        starts, _, moments = design_of(family.table, curves=0)
        linear = Linear.of(moments.products, moments.n_rows, starts)
    if isinstance(family, Categorical):
        return Scorer.of(Dirichlet.of(family), linear)
    assert isinstance(family, Mixed)
    room = np.zeros(MAX_CANDIDATES + 1, np.int64)
    return Scorer.of(Blend(linear, Dirichlet.of(family.counts), room), linear)


def _first_order(found: np.ndarray, allowed: np.ndarray, required: np.ndarray) -> np.ndarray:
    """Required arrows point forward, and as far as they can, so do the known and the found ones.

    Next comes a node beside many placed ones, so that undirected edges seldom collide.
    """
    lines, arrows = found & found.T, found & ~found.T
    known, balance = (arcs.sum(axis=1) - arcs.sum(axis=0) for arcs in (allowed, found))
    unplaced, order = np.arange(len(found)), []
    needed, parents, beside = required.sum(axis=1), arrows.sum(axis=1), np.zeros(len(found), int)
    for _ in range(len(found)):
        best = unplaced
        for rank in (needed, known, parents, -beside, balance):
            best = best[rank[best] == rank[best].min()]
        order.append(v := best[0])
        unplaced = unplaced[unplaced != v]
        needed, parents, beside = needed - required[:, v], parents - arrows[:, v], beside + lines[v]
    return np.array(order)


def _matrix(sets: Graph) -> np.ndarray:
    """[v, w]: whether set v holds w."""
    n = len(sets)
    packed = np.frombuffer(b"".join(each.to_bytes(n // 8 + 1, "little") for each in sets), np.uint8)
    return np.unpackbits(packed.reshape(n, -1), axis=1, count=n, bitorder="little").astype(bool)
