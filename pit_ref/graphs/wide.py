"""The node sets of `bits.py` in compiled code, as arrays of words: any number of nodes.

A set read from a graph is a view of its row, so callers never change a set in place.
"""

import operator
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numba.core import types
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

from pit_ref.compiling.jit import compiled_as, inlined, record
from pit_ref.graphs import bits
from pit_ref.graphs.narrow import popcount

Words: TypeAlias = np.ndarray


def words_for(n: int) -> int:
    return n // 64 + 1


def to_words(sets: Sequence[bits.NodeSet], n: int) -> np.ndarray:
    """A row of words for each set of nodes below n."""
    width = words_for(n)
    packed = bytearray().join(nodes.to_bytes(8 * width, "little") for nodes in sets)
    return np.frombuffer(packed, "<i8").reshape(len(sets), width)


def from_words(row: Words) -> bits.NodeSet:
    return int.from_bytes(row.tobytes(), "little")


def _is_words(nodes: Any, *_: Any) -> bool:
    return isinstance(nodes, types.Array)


def _holds_rows(graph: Any, *_: Any) -> bool:
    return isinstance(graph, types.Array) and graph.ndim == 2


@inlined
def _blank(width: int) -> Words:
    words = np.empty(width, np.int64)
    for i in range(width):
        words[i] = 0
    return words


@inlined
def _copy(source: Words, target: Words) -> Words:
    for i in range(len(source)):
        target[i] = source[i]
    return target


@compiled_as(bits.no_nodes, _holds_rows)
def _no_nodes(graph: np.ndarray) -> Words:
    return _blank(graph.shape[1])


@compiled_as(bits.all_nodes, _holds_rows)
def _all_nodes(graph: np.ndarray) -> Words:
    words = _blank(graph.shape[1])
    for i in range(len(words)):
        words[i] = -1
    words[-1] = (1 << (len(graph) & 63)) - 1
    return words


@compiled_as(bits.contains, _is_words)
def _contains(nodes: Words, v: int) -> bool:
    return (nodes[v >> 6] >> (v & 63)) & 1 == 1


@compiled_as(bits.plus, _is_words)
def _plus(nodes: Words, v: int) -> Words:
    words = _copy(nodes, np.empty(len(nodes), np.int64))
    words[v >> 6] |= 1 << (v & 63)
    return words


@compiled_as(bits.minus, _is_words)
def _minus(nodes: Words, v: int) -> Words:
    words = _copy(nodes, np.empty(len(nodes), np.int64))
    words[v >> 6] &= ~(1 << (v & 63))
    return words


@compiled_as(bits.is_empty, _is_words)
def _is_empty(nodes: Words) -> bool:
    return not bits.overlap(nodes, nodes)  # type: ignore[arg-type]


@compiled_as(bits.same, _is_words)
def _same(some: Words, others: Words) -> bool:
    different = 0
    for i in range(len(some)):
        different |= some[i] ^ others[i]
    return different == 0


@compiled_as(bits.overlap, _is_words)
def _overlap(some: Words, others: Words) -> bool:
    shared = 0
    for i in range(len(some)):
        shared |= some[i] & others[i]
    return shared != 0


@compiled_as(bits.size, _is_words)
def _size(nodes: Words) -> int:
    count = 0
    for i in range(len(nodes)):
        count += popcount(nodes[i])
    return count


@compiled_as(bits.members, _is_words)
def _members(nodes: Words) -> np.ndarray:
    found = np.empty(bits.size(nodes), np.int64)  # type: ignore[arg-type]
    count = i = 0
    while count < len(found):
        word = nodes[i]
        while word:
            found[count] = 64 * i + trailing_zeros(word)
            word &= word - 1
            count += 1
        i += 1
    return found


@compiled_as(bits.last, _is_words)
def _last(nodes: Words) -> int:
    return bits.before(nodes, 64 * len(nodes) - 1)  # type: ignore[arg-type]


@compiled_as(bits.before, _is_words)
def _before(nodes: Words, v: int) -> int:
    i = v >> 6
    word = nodes[i] & ((1 << (v & 63)) - 1)
    while word == 0 and i > 0:
        i -= 1
        word = nodes[i]
    return 64 * i + 63 - leading_zeros(word)


@compiled_as(bits.lowest_above, _is_words)
def _lowest_above(nodes: Words, v: int, count: int) -> Words:
    words = _blank(len(nodes))
    i = (v + 1) >> 6
    word = nodes[i] & (-1 << ((v + 1) & 63))
    for _ in range(count):
        while word == 0:
            i += 1
            word = nodes[i]
        words[i] |= word & -word
        word &= word - 1
    return words


@compiled_as(bits.below, _is_words)
def _below(nodes: Words, v: int) -> Words:
    words = _copy(nodes[: (v >> 6) + 1], _blank(len(nodes)))
    words[v >> 6] &= (1 << (v & 63)) - 1
    return words


@compiled_as(bits.digest, _is_words)
def _digest(nodes: Words) -> int:
    """64 well-mixed bits. The mixing is one-to-one, so sets within one word never collide."""
    state = np.uint64(0)
    for i in range(len(nodes)):
        if nodes[i]:
            state = _mix(state ^ _mix(np.uint64(nodes[i])) ^ _mix(~np.uint64(i)))
    return np.int64(state)  # type: ignore[return-value]


@inlined
def _mix(word: np.uint64) -> np.uint64:
    """The finaliser of SplitMix64."""
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@compiled_as(bits.assign, _holds_rows)
def _assign(graph: np.ndarray, v: int, nodes: Words) -> None:
    _copy(nodes, graph[v])


@compiled_as(bits.discard, _holds_rows)
def _discard(graph: np.ndarray, v: int, member: int) -> None:
    graph[v, member >> 6] &= ~(1 << (member & 63))


@compiled_as(bits.union_over, _holds_rows)
def _union_over(graph: np.ndarray, nodes: Words) -> Words:
    union = _blank(len(nodes))
    for j in range(len(nodes)):
        word = nodes[j]
        while word:
            v = 64 * j + trailing_zeros(word)
            word &= word - 1
            for i in range(len(union)):
                union[i] |= graph[v, i]
    return union


class TableFull(Exception):
    """The search needs more memory than a table was given."""


@record
class SparseTable(NamedTuple):
    """A `PairTable` that spends a row only on a pair whose set is not empty."""

    row_of: np.ndarray  # [x, y] → row; row 0 is the empty set
    rows: np.ndarray
    free: np.ndarray  # the next unused row, and the end of this writer's rows


def _is_table(table: Any, *_: Any) -> bool:
    return getattr(table, "instance_class", None) is SparseTable


@compiled_as(operator.getitem, lambda table, key: _is_table(table) and key.name.startswith("Uni"))
def _read(table: SparseTable, pair: tuple[int, int]) -> Words:
    return table.rows[table.row_of[pair]]


@compiled_as(operator.setitem, _is_table)
def _write(table: SparseTable, pair: tuple[int, int], nodes: Any) -> None:
    if table.row_of[pair] == 0:
        if bits.is_empty(nodes):
            return
        if table.free[0] == table.free[1]:
            raise TableFull
        table.row_of[pair] = table.free[0]
        table.free[0] += 1
    _copy(nodes, table.rows[table.row_of[pair]])
