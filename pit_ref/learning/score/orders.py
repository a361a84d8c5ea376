"""The moves of the search over node orders.

An order stands for a DAG: each node takes its best parents from the candidates before it. So when
two nodes swap places, only their parents can change, and only if one is the other's candidate.
"""

from typing import Any, NamedTuple

import numpy as np

from pit_ref.compiling.jit import inlined, jitable
from pit_ref.compiling.kernel import Kernel
from pit_ref.learning.score.families import REQUIRED, UNIT, Families, best_parents
from pit_ref.sets import NodeSet, members

NOTICEABLE = UNIT // 1000  # A smaller gain may be rounding.
HOPELESS = 50 * UNIT  # A node looks no further once it is this far below its best place.

# The rows of `Ordering.state`. `ORDER` has the node at each place. The others have, for each node:
# its place, its candidates before it, its parents, their gain, and whether it may want to move.
ORDER, PLACE, OFFERED, PARENTS, GAINS, UNSETTLED = range(6)

# The columns of `Ordering.links`: another node, its bit in this node's masks, and this node's bit
# in its masks. A bit is 0 where the node is no candidate.
OTHER, MINE, THEIRS = range(3)

CHOOSE, REINSERT = -1, -2  # Moves, in the place of a tuck's first node


class Ordering(NamedTuple):
    families: Families
    state: np.ndarray
    saved: np.ndarray  # Room for a copy of it
    links: np.ndarray  # Those of v are the rows from `starts[v]` to `starts[v + 1]`.
    starts: np.ndarray


@Kernel
def make_moves(ordering: Ordering, moves: np.ndarray, max_fits: int) -> None:
    """Each row is (`CHOOSE`, v), (`REINSERT`, v), or an edge to tuck if fits are left."""
    families, state = ordering.families, ordering.state
    for k in range(len(moves)):
        a, v = moves[k, 0], moves[k, 1]
        if a == CHOOSE:
            best = best_parents(families, v, state[PARENTS, v], state[OFFERED, v])
            state[PARENTS, v], state[GAINS, v] = best
        elif a == REINSERT:
            _reinsert(ordering, v)
        elif families.scorer.fits[0] < max_fits:
            _try_tuck(ordering, a, v)


@jitable
def _reinsert(ordering: Ordering, v: int) -> None:
    """Move v to its best place."""
    state = ordering.state
    if state[UNSETTLED, v]:
        back = _slide(ordering, v, np.int64(0), np.bool_(False))
        forth = _slide(ordering, v, state.shape[1] - 1, np.bool_(False))
        gain, place = back if back[0] >= forth[0] else forth
        if gain:
            _slide(ordering, v, place, np.bool_(True))
        state[UNSETTLED, v] = False


@inlined
def _try_tuck(ordering: Ordering, a: int, b: int) -> None:
    """Reverse the edge, and let the nodes around it settle. Undo all that if the score fell."""
    state, saved = ordering.state, ordering.saved
    _copy(state, saved)
    first, last = (a, b) if state[PLACE, a] < state[PLACE, b] else (b, a)
    _tuck(ordering, first, last)
    for ends_wait in (True, False):  # Else one of them would move straight back.
        busy = True
        while busy:
            busy = False
            for v in range(state.shape[1]):
                if state[UNSETTLED, v] and not (ends_wait and (v == a or v == b)):  # noqa: SIM109
                    _reinsert(ordering, v)
                    busy = True
    gain = 0
    for v in range(state.shape[1]):
        gain += state[GAINS, v] - saved[GAINS, v]
    if gain < -NOTICEABLE:
        _copy(saved, state)


@inlined
def _tuck(ordering: Ordering, first: int, last: int) -> None:
    """Move `last` before `first`, and with it those of its ancestors that lie between them."""
    state, goes = ordering.state, ordering.saved[UNSETTLED]
    start, end = state[PLACE, first], state[PLACE, last]
    for v in range(len(goes)):
        goes[v] = v == last
    for place in range(end, start, -1):
        v = state[ORDER, place]
        for i in members(state[PARENTS, v] if goes[v] else 0):
            goes[ordering.families.lists[v, i]] = True
    for place in range(start + 1, end + 1):
        if goes[state[ORDER, place]]:
            _slide(ordering, state[ORDER, place], state[PLACE, first], np.bool_(True))


@jitable
def _slide(ordering: Ordering, v: int, goal: Any, moves: Any) -> tuple[int, int]:
    """Take v towards the place `goal`, and return the largest gain on the way, and its place.

    It stops short of reversing a required arrow. Unless it `moves`, it only looks. Constants are
    passed as numpy's scalars, since numba would compile it anew for each of Python's.
    """
    families, state = ordering.families, ordering.state
    links, start = ordering.links[ordering.starts[v] : ordering.starts[v + 1]], state[PLACE, v]
    step = 1 if goal > start else -1
    i = _sort_by_place(links, state[PLACE], start) - (step < 0)
    offered, parents, own = state[OFFERED, v], state[PARENTS, v], state[GAINS, v]
    gain, most, best = 0, 0, start
    while 0 <= i < len(links) and step * (goal - state[PLACE, links[i, OTHER]]) >= 0:
        w, mine, theirs = links[i, OTHER], links[i, MINE], links[i, THEIRS]
        if mine & families.lists[v, REQUIRED] or theirs & families.lists[w, REQUIRED]:
            goal = state[PLACE, w] - step
            break
        offered ^= mine
        if mine & (offered | parents):  # v has a new candidate, or has lost a parent.
            gain -= own
            parents, own = best_parents(families, v, parents & offered, offered)
            gain += own
        to_w, of_w, for_w = state[OFFERED, w] ^ theirs, state[PARENTS, w], state[GAINS, w]
        if theirs & (to_w | of_w):
            of_w, for_w = best_parents(families, w, of_w & to_w, to_w)
            gain += for_w - state[GAINS, w]

        if moves:
            _record(ordering, w, to_w, of_w, for_w)
        elif gain > most + NOTICEABLE:
            most, best = gain, state[PLACE, w]
        elif gain < most - HOPELESS:
            break
        i += step

    if moves:
        _record(ordering, v, offered, parents, own)
        for place in range(start, goal, step):
            state[ORDER, place] = state[ORDER, place + step]
            state[PLACE, state[ORDER, place]] = place
        state[ORDER, goal], state[PLACE, v] = v, goal
    return most, best


@inlined
def _record(ordering: Ordering, v: int, offered: NodeSet, parents: NodeSet, gain: int) -> None:
    """Both ends of each arrow that came or went become unsettled."""
    state = ordering.state
    for i in members(parents ^ state[PARENTS, v]):
        state[UNSETTLED, v] = state[UNSETTLED, ordering.families.lists[v, i]] = True
    state[OFFERED, v], state[PARENTS, v], state[GAINS, v] = offered, parents, gain


@inlined
def _sort_by_place(links: np.ndarray, places: np.ndarray, own: int) -> int:
    """By insertion, since they are nearly in order. Returns how many come before `own`."""
    before = 0
    for i in range(len(links)):
        before += places[links[i, OTHER]] < own
        j = i
        while j and places[links[j - 1, OTHER]] > places[links[j, OTHER]]:
            for column in range(3):
                links[j - 1, column], links[j, column] = links[j, column], links[j - 1, column]
            j -= 1
    return before


@inlined
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    """All but the row `UNSETTLED`."""
    for row in range(UNSETTLED):
        for v in range(source.shape[1]):
            target[row, v] = source[row, v]
