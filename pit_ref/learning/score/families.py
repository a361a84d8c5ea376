"""A node's best parents among those on offer. A family, a node with its parents, is scored once.

Each node has a short list of candidate parents, and a set of its parents is a bit mask over that
list. Gains are whole numbers, so that they add up exactly in any order.
"""

from typing import Any, NamedTuple, Protocol

import numpy as np

from pit_ref.compiling.binding import Bound, load
from pit_ref.compiling.jit import inlined, jitable, record
from pit_ref.compiling.kernel import Kernel
from pit_ref.learning.score import MAX_CANDIDATES
from pit_ref.learning.score.regression import Linear, gainful
from pit_ref.sets import NodeSet, members

UNIT = 1 << 20  # A gain of 1 in log-likelihood
IMPOSSIBLE = -1e9  # The gain of a family that is too large to score

# The columns of `Families.lists`, after the candidates
COUNT, REQUIRED = MAX_CANDIDATES, MAX_CANDIDATES + 1

# The columns of `Families.cache`. `HOPEFUL` has the candidates whose addition or removal may gain.
# It is a mask over a list, so it counts only if it was found under the present `EDITION` of lists.
KEY, GAIN, HOPEFUL, EDITION = range(4)


class Score(Protocol):
    """A `record` with its own scratch space."""

    def gain(self, child: int, parents: np.ndarray) -> float:
        """How much better these parents explain the child than none do, net of their parameters."""


@Kernel
def _gain_at(address: Any, child: int, parents: np.ndarray) -> float:
    return load(address).gain(child, parents)


@record
class Scorer(NamedTuple):
    """Any score behind one type, so that the search is compiled once for all scores."""

    ask: Bound
    address: int
    linear: Linear  # The linear model of the same columns, for ideal parents
    is_linear: bool  # Whether that is the score itself
    fits: np.ndarray  # One counter

    @classmethod
    def of(cls, score: Score, linear: Linear) -> "Scorer":
        ask = Bound(_gain_at, score, 0, np.zeros(1, np.int64))
        return cls(ask, ask.address, linear, score is linear, np.zeros(1, np.int64))

    def gain(self, child: int, parents: np.ndarray) -> float:
        self.fits[0] += 1
        return self.ask(self.address, child, parents)


@Kernel
def one_gain(scorer: Scorer, child: int, parents: np.ndarray) -> float:
    return scorer.gain(child, parents)


class Families(NamedTuple):
    scorer: Scorer
    lists: np.ndarray  # [v, i]: the i-th candidate of v; then `COUNT` and `REQUIRED`
    edition: int
    costs: np.ndarray  # [v, i]: what the edge from that candidate costs, beyond its parameters
    least_cost: float
    max_parents: int
    keys: np.ndarray  # Random numbers, from which a family's key is made
    cache: np.ndarray  # A hash table, in which a new family takes the place of an old one
    parents: np.ndarray  # Room for those of one family


@jitable
def best_parents(families: Families, v: int, parents: NodeSet, offered: NodeSet) -> tuple[int, int]:
    """Add or remove the parent that gains most, until none gains. Returns them and their gain."""
    cache, lists = families.cache, families.lists
    while True:
        row = _look_up(families, v, parents)
        key, present, hopeful = cache[row, KEY], cache[row, GAIN], cache[row, HOPEFUL]
        if cache[row, EDITION] != families.edition:
            hopeful = parents | _hopeful(families, v, parents)

        best, most = parents, present
        for i in members(hopeful & offered & ~lists[v, REQUIRED]):
            found = cache[_look_up(families, v, parents ^ (1 << i)), GAIN]
            if found > most:
                best, most = parents ^ (1 << i), found
            elif found <= present:
                hopeful ^= 1 << i
        cache[row, KEY], cache[row, GAIN] = key, present  # One of those may have taken its place.
        cache[row, HOPEFUL], cache[row, EDITION] = hopeful, families.edition
        if best == parents:
            return parents, most
        parents = best


@inlined
def _hopeful(families: Families, v: int, parents: NodeSet) -> NodeSet:
    """The candidates whose addition may gain. Only a linear score can rule any out at once."""
    others = families.lists[v, : families.lists[v, COUNT]]
    if not families.scorer.is_linear:
        return (1 << len(others)) - 1
    listed = families.parents[: _list_parents(families, v, parents)]
    return gainful(families.scorer.linear, v, listed, others, families.least_cost)


@inlined
def _look_up(families: Families, v: int, parents: NodeSet) -> int:
    """The family's row in the cache."""
    cache, key = families.cache, families.keys[v] * families.keys[v]
    for i in members(parents):
        key += families.keys[families.lists[v, i]]
    row = (key >> 20) & (len(cache) - 1)
    if cache[row, KEY] != key:
        cache[row, KEY], cache[row, GAIN], cache[row, EDITION] = key, _fit(families, v, parents), 0
    return row


@jitable
def _fit(families: Families, v: int, parents: NodeSet) -> int:
    count, gain = _list_parents(families, v, parents), IMPOSSIBLE
    if count <= families.max_parents or parents == families.lists[v, REQUIRED]:
        gain = families.scorer.gain(v, families.parents[:count])
    for i in members(parents):
        gain -= families.costs[v, i]
    return int(UNIT * gain)


@inlined
def _list_parents(families: Families, v: int, parents: NodeSet) -> int:
    count = 0
    for i in members(parents):
        families.parents[count] = families.lists[v, i]
        count += 1
    return count
