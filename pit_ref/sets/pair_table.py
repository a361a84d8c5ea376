"""`PairTable`s that spend memory only on a pair whose set is not empty."""

import operator
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numba import types

from pit_ref.compiling.jit import compiled_as, record
from pit_ref.memory import TableFull, reservable, reserve
from pit_ref.sets import NodeSet, is_empty
from pit_ref.sets.wide import Sets, empty_sets, from_sets

MAX_BYTES = 1 << 30


class SetTable(dict[tuple[int, int], NodeSet]):
    """For plain Python."""

    def __missing__(self, pair: tuple[int, int]) -> NodeSet:
        return 0

    def __setitem__(self, pair: tuple[int, int], nodes: NodeSet) -> None:
        if nodes or pair in self:
            super().__setitem__(pair, nodes)


@record
class SparseTable(NamedTuple):
    """For compiled code on wide sets."""

    row_of: np.ndarray  # [x, y] → row; row 0 is the empty set
    rows: Sets
    free: np.ndarray  # The next unused row, and the end of this writer's rows


def sparse_tables(n: int, writers: int) -> list[SparseTable]:
    """One table, as a handle for each writer. Writers must keep to different pairs."""
    kind = empty_sets(0, n).dtype
    share = min(n * n, reservable(MAX_BYTES) // (kind.itemsize * writers))
    row_of, rows = np.zeros((n, n), np.int32), reserve(1 + share * writers, kind).view(Sets)
    bounds = [np.array([1 + w * share, 1 + (w + 1) * share]) for w in range(writers)]
    return [SparseTable(row_of, rows, free) for free in bounds]


def entries(table: SparseTable) -> Iterator[tuple[tuple[int, int], NodeSet]]:
    """A few thousand at a time, so that the rows are never all copied."""
    pairs = np.argwhere(table.row_of)
    for start in range(0, len(pairs), 4096):
        xs, ys = pairs[start : start + 4096].T
        sets = from_sets(table.rows[table.row_of[xs, ys]])
        yield from zip(zip(xs.tolist(), ys.tolist(), strict=True), sets, strict=True)


def _is_lookup(table: Any, key: Any, *_: Any) -> bool:
    return getattr(table, "instance_class", None) is SparseTable and isinstance(
        key, types.BaseTuple
    )


@compiled_as(operator.getitem, _is_lookup)
def _read(table: SparseTable, pair: tuple[int, int]) -> NodeSet:
    return table.rows[table.row_of[pair]]


@compiled_as(operator.setitem, _is_lookup)
def _write(table: SparseTable, pair: tuple[int, int], nodes: NodeSet) -> None:
    if table.row_of[pair] == 0:
        if is_empty(nodes):
            return
        if table.free[0] == table.free[1]:
            raise TableFull
        table.row_of[pair] = table.free[0]
        table.free[0] += 1
    table.rows[table.row_of[pair]] = nodes
