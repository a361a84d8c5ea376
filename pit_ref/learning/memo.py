"""The p-values already computed, found by unordered pair and conditioning set."""

from typing import NamedTuple

import numpy as np

from pit_ref.compiling.jit import inlined, record
from pit_ref.memory import TableFull, reservable, reserve
from pit_ref.sets import NodeSet, digest

MAX_QUESTIONS, QUESTION_BYTES = 60_000_000, 24

_NEXT, _END, _PAIR_START = range(3)


@record
class TreeMemo(NamedTuple):
    """A binary tree for each pair, which branches on the bits of a set's digest.

    It never needs rehashing, and threads that own different pairs can share it. Two sets of one
    pair are confused only if their 64-bit digests agree, which takes a graph of over 64 nodes.
    """

    links: np.ndarray  # Two children for each entry, after one root for each pair; 0 is none
    digests: np.ndarray
    p_values: np.ndarray
    cursor: np.ndarray
    n: int
    forgets: bool  # Whether a separated pair will never be asked about again

    def locate(self, x: int, y: int, given: NodeSet) -> tuple[int, bool]:
        """The entry for a question, and whether it was only now added."""
        link = _link_to(self, x, y, digest(given))
        if self.links[link]:
            return int(self.links[link]), False
        new = self.cursor[_NEXT]
        if new == self.cursor[_END]:
            raise TableFull
        self.cursor[_NEXT] += 1
        self.links[link], self.digests[new] = new, digest(given)
        children = self.n * self.n + 2 * new
        self.links[children] = self.links[children + 1] = 0
        return new, True

    def holds(self, x: int, y: int, given: NodeSet) -> bool:
        return self.links[_link_to(self, x, y, digest(given))] != 0

    def begin_pair(self) -> None:
        self.cursor[_PAIR_START] = self.cursor[_NEXT]

    def drop_pair(self) -> None:
        if self.forgets:
            self.cursor[_NEXT] = self.cursor[_PAIR_START]

    def clear(self) -> None:
        for link in range(self.n * self.n):
            self.links[link] = 0
        self.cursor[_NEXT] = 1


@inlined
def _link_to(memo: TreeMemo, x: int, y: int, key: int) -> int:
    """The link that leads to this question's entry, or the empty one where it belongs."""
    link, path = x * memo.n + y, key
    while memo.links[link] and memo.digests[memo.links[link]] != key:
        link = memo.n * memo.n + 2 * memo.links[link] + (path & 1)
        path >>= 1
    return link


def tree_memos(n: int, threads: int, forgets: bool, room: int = MAX_QUESTIONS) -> list[TreeMemo]:
    """One memo, as a handle for each thread with its own range of entries."""
    room = reservable(room * QUESTION_BYTES) // QUESTION_BYTES
    share = min(room // threads, n * n << min(n, 30)) + 1
    capacity = share * threads
    links = reserve(n * n + 2 * capacity, np.int32)
    digests, p_values = reserve(capacity, np.int64), reserve(capacity, np.float64)
    cursors = np.zeros((threads, 16), np.int64)
    cursors[:, _END] = share * np.arange(1, threads + 1)
    cursors[:, _NEXT] = cursors[:, _END] - share + 1
    return [TreeMemo(links, digests, p_values, cursor, n, forgets) for cursor in cursors]


class DictMemo:
    """The memo of the interpreted loop."""

    def __init__(self) -> None:
        self.p_values: dict[tuple[int, int, NodeSet], float] = {}

    def locate(self, x: int, y: int, given: NodeSet) -> tuple[tuple[int, int, NodeSet], bool]:
        if len(self.p_values) == MAX_QUESTIONS // 6:  # An entry here is six times the size.
            raise TableFull
        return (x, y, given), not self.holds(x, y, given)

    def holds(self, x: int, y: int, given: NodeSet) -> bool:
        return (x, y, given) in self.p_values

    def begin_pair(self) -> None:
        pass

    def drop_pair(self) -> None:
        pass
