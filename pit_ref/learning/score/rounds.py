"""The search over node orders, round by round.

A round widens the candidates, and then moves nodes to their best places until none wants to move.
Once that gains little, it also tucks edges: a step downhill, kept if the nodes then settle as high.
Matrices here are [child, parent].
"""

import math
import time
from itertools import count
from typing import NamedTuple

import numpy as np

from pit_ref.learning.examiner import Halted
from pit_ref.learning.score import MAX_CANDIDATES, families, orders
from pit_ref.learning.score.families import UNIT, Families, Scorer
from pit_ref.learning.score.ideal_parents import add_ideal_parents
from pit_ref.learning.score.orders import CHOOSE, NOTICEABLE, REINSERT, Ordering, make_moves

LITTLE = 0.01  # Tucks begin once a round adds less than this share to the score.
# All edges are tucked in so many rounds, or until so many tucks. Then only those near a change are.
FULL_ROUNDS, FULL_TUCKS = 3, 600
FITS_PER_NODE, MORE_FITS = 2000, 200_000  # No edge is tucked after so many fits.
FEW_NEIGHBOURS = 8  # A node with more is a hub.
CACHE_PER_NODE, LARGEST_CACHE = 256, 1 << 21  # Families
POLL_SECONDS = 0.05


class Terms(NamedTuple):
    """What the search may do, and what it pays."""

    possible: np.ndarray
    required: np.ndarray
    costs: np.ndarray  # Of each edge, beyond its parameters
    max_parents: int
    shortlist: int  # 0 for no ideal parents


class OrderSearch:
    """`arrows` is a DAG within the terms at all times, and `order` has its causes first."""

    def __init__(self, terms: Terms, order: np.ndarray, candidates: np.ndarray) -> None:
        self.terms, self.order, self.candidates = terms, order, candidates | terms.required
        self.n, self.arrows = len(order), terms.required.copy()
        self.gains = np.zeros(self.n)  # Of each family, net of its edges' costs
        self.deadline = math.inf
        self._random, self._at_once = np.random.default_rng(0), 16

    def prepare(self, scorer: Scorer) -> None:
        """Go by this score from now on, and do any compiling."""
        n, room = self.n, np.zeros(MAX_CANDIDATES + 1, np.int64)
        self._families = Families(
            scorer,
            lists=np.zeros((n, MAX_CANDIDATES + 2), np.int64),
            edition=0,
            costs=np.zeros((n, MAX_CANDIDATES)),
            least_cost=float(self.terms.costs.min()),
            max_parents=self.terms.max_parents,
            keys=self._random.integers(-(2**63), 2**63, n),
            cache=np.zeros((min(CACHE_PER_NODE << n.bit_length(), LARGEST_CACHE), 4), np.int64),
            parents=room,
        )
        table = self._families.lists
        self._make_moves = make_moves.built_for(
            Ordering(self._families, table, table, table, room), table, 0
        )
        matrix = self.arrows
        add_ideal_parents.built_for(self._families, matrix, matrix, 0, matrix, self.gains)

    def run(self) -> None:
        """To the end, or until the `deadline`, which raises `Halted`."""
        max_fits = MORE_FITS + FITS_PER_NODE * self.n
        no_edges, self._best = np.empty((0, 2), np.int64), 0.0
        while self._round(no_edges, max_fits) > LITTLE * self._best + NOTICEABLE / UNIT:
            pass
        changed, tucks = np.ones(self.n, bool), 0
        for turn in count(1):
            before, edges = self.arrows | self.arrows.T, np.argwhere(self.arrows)
            edges = edges[changed[edges].any(axis=1)]
            gained = self._round(self._random.permutation(edges), max_fits)
            tucks += len(edges)
            goes_on = turn < FULL_ROUNDS and tucks < FULL_TUCKS
            if not goes_on and gained <= NOTICEABLE / UNIT:
                return
            changed = goes_on | (before != self.arrows | self.arrows.T).any(axis=1)

    def _round(self, edges: np.ndarray, max_fits: int) -> float:
        """Returns by how much the score now exceeds its best so far."""
        ordering = self._ordering()
        state, nodes = ordering.state, np.arange(self.n)
        try:
            self._move(ordering, np.column_stack([np.full(self.n, CHOOSE), nodes]), 0)
            while state[orders.UNSETTLED].any():
                self._move(ordering, np.column_stack([np.full(self.n, REINSERT), nodes]), 0)
            self._move(ordering, edges, max_fits)
        finally:
            self.order, self.gains = state[orders.ORDER], state[orders.GAINS] / UNIT
            children = np.repeat(nodes, np.diff(ordering.starts))
            others, bits, _ = ordering.links.T
            self.arrows[children, others] = state[orders.PARENTS, children] & bits
        self._widen(state[orders.PLACE])
        gained = self.gains[self.gains > families.IMPOSSIBLE / 2].sum() - self._best
        self._best += max(gained, 0)
        return gained

    def _move(self, ordering: Ordering, moves: np.ndarray, max_fits: int) -> None:
        """A few at a time, to heed the clock and Ctrl-C. How many changes nothing."""
        while len(moves):
            if (start := time.monotonic()) > self.deadline:
                raise Halted
            some, moves = moves[: self._at_once], moves[self._at_once :]
            self._make_moves(ordering, np.ascontiguousarray(some), max_fits)
            is_quick = time.monotonic() - start < POLL_SECONDS
            self._at_once = min(2 * self._at_once, 64) if is_quick else 1

    def _widen(self, places: np.ndarray) -> None:
        """A node's neighbours, or a hub's parents, become candidates. So do ideal parents."""
        arrows, candidates = self.arrows, self.candidates
        joined = arrows | arrows.T
        degrees = joined.sum(axis=1)
        for v in np.flatnonzero(degrees > 1).tolist():
            near = np.flatnonzero(joined[v] if degrees[v] <= FEW_NEIGHBOURS else arrows[v])
            candidates[near[:, None], near] = True
        if shortlist := self.terms.shortlist:
            eligible = self.terms.possible & ~candidates & (places < places[:, None])
            room = np.zeros(self.n)
            add_ideal_parents(self._families, arrows, eligible, shortlist, candidates, room)

    def _ordering(self) -> Ordering:
        """The present DAG and order, over fresh lists of candidates."""
        n, listed = self.n, self._listed()
        v, w = np.divmod(np.flatnonzero(listed | listed.T), n)
        starts, is_listed = np.searchsorted(v, np.arange(n + 1)), listed[v, w]
        ahead = np.append(0, is_listed.cumsum())
        slots = ahead[:-1] - ahead[starts[v]]  # Where w is in v's list
        bits = is_listed << slots

        def masks(holds: np.ndarray) -> np.ndarray:
            return np.diff(np.append(0, (bits * holds).cumsum())[starts])

        self._families = self._families._replace(edition=self._families.edition + 1)
        lists, entries = self._families.lists, (v[is_listed], slots[is_listed])
        lists[entries], self._families.costs[entries] = (
            w[is_listed],
            self.terms.costs[v, w][is_listed],
        )
        lists[:, families.COUNT] = np.diff(ahead[starts])
        lists[:, families.REQUIRED] = masks(self.terms.required[v, w])

        state, places = np.ones((6, n), np.int64), np.argsort(self.order)
        state[orders.ORDER], state[orders.PLACE] = self.order, places
        state[orders.OFFERED] = masks(places[w] < places[v])
        state[orders.PARENTS] = masks(self.arrows[v, w])
        links = np.column_stack([w, bits, bits[np.argsort(w, kind="stable")]])
        return Ordering(self._families, state, state.copy(), links, starts)

    def _listed(self) -> np.ndarray:
        """A node with too many candidates lists its parents, and a random choice of the others."""
        listed = self.candidates & self.terms.possible
        for v in np.flatnonzero(np.count_nonzero(listed, axis=1) > MAX_CANDIDATES).tolist():
            others = self._random.permutation(np.flatnonzero(listed[v]))
            claims = 2 * self.arrows[v, others] + self.arrows[others, v]
            listed[v, others[np.argsort(-claims, kind="stable")[MAX_CANDIDATES:]]] = False
        return listed
