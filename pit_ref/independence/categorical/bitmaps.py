"""Counting few cells: a bitmap of rows for each category, and AND and popcount for each cell."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pit_ref.compiling.jit import inlined, jitable
from pit_ref.independence.categorical.statistics import NO_SUMS, Statistic, Sums, add
from pit_ref.sets.narrow import popcount

MAX_CELLS = 768  # Beyond this, a pass over the rows is faster.
MAX_LEVELS = 24  # A column with more gets no bitmaps, which would outweigh it many times.
_BLOCK = 32  # Words. Whole blocks leave the vectorised loops no remainder.


class Bitmaps(NamedTuple):
    maps: np.ndarray  # For each column, the rows that have a value, then those of each category
    starts: np.ndarray  # Where each column's maps begin
    # Scratch space
    masks: np.ndarray  # [d]: the rows of the current categories of the first d given columns
    digits: np.ndarray  # Those categories
    cells: np.ndarray
    x_totals: np.ndarray
    y_totals: np.ndarray


def pack(codes: np.ndarray, levels: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """`maps` and `starts`."""
    starts = np.cumsum([0, *(k + 1 if k <= MAX_LEVELS else 0 for k in levels)])
    maps = _blank(starts[-1], -(-codes.shape[1] // (64 * _BLOCK)) * _BLOCK)
    octets = maps.view(np.uint8)[:, : -(-codes.shape[1] // 8)]
    categories = np.arange(-1, MAX_LEVELS, dtype=codes.dtype)[:, None]
    for column, start, end in zip(codes, starts, starts[1:], strict=False):
        if start < end:
            matches = column == categories[: end - start]
            matches[0] ^= True
            octets[start:end] = np.packbits(matches, axis=1)
    return maps, starts


def new_bitmaps(maps: np.ndarray, starts: np.ndarray) -> Bitmaps:
    masks = _blank(MAX_CELLS.bit_length(), maps.shape[1])
    return Bitmaps(maps, starts, masks, *np.zeros((4, MAX_CELLS), np.int64))


def _blank(count: int, words: int) -> np.ndarray:
    """Empty bitmaps that start on cache lines, so that no vector load straddles two."""
    room = np.zeros(count * words + 8, np.uint64)
    start = -room.ctypes.data // 8 % 8
    return room[start : start + count * words].reshape(count, words)


@jitable
def count_by_bitmaps(
    bitmaps: Bitmaps, statistic: Statistic, levels: np.ndarray, x: int, y: int, given: np.ndarray
) -> Sums:
    """Walk the tree of strata depth first, leaving each branch as soon as it is empty."""
    maps, starts, masks, digits = bitmaps[:4]
    sums = NO_SUMS
    rows = _intersect(maps[starts[x]], maps[starts[y]], masks[0])
    depth = 0
    while True:
        if rows and depth < len(given):
            digits[depth] = 0
            depth += 1
        elif rows:
            _fill_table(bitmaps, depth, rows, x, levels[x], y, levels[y])
            totals = bitmaps.x_totals[: levels[x]], bitmaps.y_totals[: levels[y]]
            sums = add(sums, statistic.weigh(bitmaps.cells, totals[0], totals[1], rows))
        while depth and digits[depth - 1] == levels[given[depth - 1]]:
            depth -= 1
        if depth == 0:
            return sums
        digits[depth - 1] += 1
        category = maps[starts[given[depth - 1]] + digits[depth - 1]]
        rows = _intersect(masks[depth - 1], category, masks[depth])


@inlined
def _fill_table(
    bitmaps: Bitmaps, depth: int, rows: int, x: int, height: int, y: int, width: int
) -> None:
    """The last row and the last column come by subtraction."""
    maps, starts, masks, _, cells, x_totals, y_totals = bitmaps
    mask, narrowed = masks[depth], masks[depth + 1]
    xs, ys, bottom = starts[x] + 1, starts[y] + 1, (height - 1) * width
    rest = rows
    for j in range(width):
        total = _common(mask, maps[ys + j]) if rest and j < width - 1 else rest
        y_totals[j] = cells[bottom + j] = total
        rest -= total
    for i in range(height - 1):
        x_totals[i] = rest = _intersect(mask, maps[xs + i], narrowed) if rows else 0
        rows -= rest
        for j in range(width):
            count = min(rest, cells[bottom + j])
            if count and j < width - 1:
                count = _common(narrowed, maps[ys + j])
            cells[i * width + j] = count
            cells[bottom + j] -= count
            rest -= count
    x_totals[height - 1] = rows


@inlined
def _intersect(a: np.ndarray, b: np.ndarray, both: np.ndarray) -> int:
    count = 0
    for w in range(len(a)):
        word = a[w] & b[w]
        both[w] = word
        count += popcount(word)
    return count


@inlined
def _common(a: np.ndarray, b: np.ndarray) -> int:
    count = 0
    for w in range(len(a)):
        count += popcount(a[w] & b[w])
    return count
