"""The terms of a flexible regression: curves of each condition, and products of those.

A categorical column has an indicator for each category but the first. A continuous one has its
score, then Chebyshev polynomials of that score squashed into (−1, 1). Each is a *factor*, and a
term is an earlier term times a factor. More rows buy higher degrees and more products.
"""

from typing import Any, NamedTuple

import numpy as np

from pit_ref.compiling.jit import inlined, jitable
from pit_ref.memory import reserve

MAX_TERMS = 200
BLOCK = 512  # Rows whose terms stay in the cache
LANES = 32  # A block is padded to a multiple, which leaves the vectorised loops no remainder.
CURVE_DEGREE, WAVE_DEGREE = 3, 9  # Of X and Y, where they are related by a curve or by waves

# A product costs the product of its factors' costs, and the cheapest products are taken first.
# A polynomial costs its degree plus 1.
INDICATOR_COST = 1.5

INDICES = (-2, -1)  # As columns of a question, these stand for the lines of `Expansion.indices`.


class Variables(NamedTuple):
    values: np.ndarray  # [column, row]: a score or a code, in single precision. NaN is missing.
    levels: np.ndarray
    widths: np.ndarray  # The most factors that each column can have: its distinct values, less 1
    gappy: np.ndarray  # [column]: some value is missing.
    roots: np.ndarray  # [pattern of gaps, row]: the square root of the weight that undoes it


class Expansion(NamedTuple):
    """Scratch space. Term 0 is the constant."""

    starts: np.ndarray  # The first factor of each column of the question, and the end of the last
    parents: np.ndarray  # Term t is the term parents[t] times the factor factor_of[t].
    factor_of: np.ndarray
    costs: np.ndarray
    factors: np.ndarray  # [factor, row of a block]
    values: np.ndarray  # [term, row of a block]
    indices: np.ndarray  # [X or Y, row]: its linear fit, standardised


class Plan(NamedTuple):
    """The conditions' terms come first, then X's, then Y's. Linear ones come before curves."""

    x_start: int
    x_stop: int  # Of its linear terms: a score, or all the indicators
    y_start: int
    y_stop: int
    size: int  # 0 if the terms would be too many


def new_terms(rows: int) -> Expansion:
    room = MAX_TERMS + 4
    starts, parents, factor_of = np.zeros((3, room), np.int64)
    # Reserved memory starts on a page, so no vector straddles two cache lines.
    factors, values = reserve(2 * room * BLOCK, np.float32).reshape(2, room, BLOCK)
    indices = np.zeros((len(INDICES), rows), np.float32)
    return Expansion(starts, parents, factor_of, np.zeros(room), factors, values, indices)


@inlined
def _is_coded(variables: Variables, v: int) -> bool:
    return v >= 0 and variables.levels[v] > 0


@jitable
def plan_terms(
    variables: Variables,
    terms: Expansion,
    columns: np.ndarray,
    rows: int,
    effort: float,
    end_degree: Any,
) -> Plan:
    """As many terms as `effort` rows deserve. `columns` are the conditions, then X and Y."""
    k, starts = len(columns) - 2, terms.starts
    degree = max(1, int(min(2 * effort**0.2, min(rows / 6, MAX_TERMS / 2) / max(k, 1))))
    for i in range(k + 2):
        v = columns[i]
        width = degree if i < k else end_degree
        if v >= 0 and (variables.levels[v] or variables.widths[v] < width):
            width = variables.widths[v]
        starts[i + 1] = starts[i] + width
        if starts[i + 1] >= MAX_TERMS:
            return Plan(0, 0, 0, 0, 0)

    x_width, y_width = starts[k + 1] - starts[k], starts[k + 2] - starts[k + 1]
    room = min(1 + starts[k] + int(1.5 * effort**0.35), MAX_TERMS - x_width - y_width)
    x_start, limit = 0, 2.5 * (degree + 1)
    while x_start == 0:
        limit *= 0.8
        x_start = _list_terms(variables, terms, columns[:k], limit, room)
    for i in range(x_width + y_width):
        terms.parents[x_start + i], terms.factor_of[x_start + i] = 0, starts[k] + i
    y_start, size = x_start + x_width, x_start + x_width + y_width
    x_stop = y_start if _is_coded(variables, columns[-2]) else x_start + 1
    y_stop = size if _is_coded(variables, columns[-1]) else y_start + 1
    return Plan(x_start, x_stop, y_start, y_stop, size)


@jitable
def _list_terms(
    variables: Variables, terms: Expansion, conditions: np.ndarray, limit: float, room: int
) -> int:
    """Every factor, and every product that costs at most `limit`. 0 if they outgrow the room."""
    starts, parents, factor_of, costs = terms[:4]
    size, costs[0] = 1, 1.0
    for i in range(len(conditions)):
        is_coded = _is_coded(variables, conditions[i])
        for parent in range(size):
            for j in range(starts[i + 1] - starts[i]):
                cost = costs[parent] * (INDICATOR_COST if is_coded else j + 2)
                if parent > 0 and cost > limit:
                    break
                if size == room:
                    return 0
                parents[size], factor_of[size] = parent, starts[i] + j
                costs[size] = np.inf if conditions[i] < 0 else cost  # An index enters no product.
                size += 1
    return size


@jitable
def fill(
    variables: Variables,
    terms: Expansion,
    columns: np.ndarray,
    size: int,
    rows: np.ndarray,
    roots: np.ndarray,
) -> int:
    """Compute the planned terms for a block of rows, each times its root. Returns the width."""
    starts, parents, factor_of, _, factors, values, indices = terms
    width = -(-len(rows) // LANES) * LANES
    for i in range(len(columns)):
        v, first = columns[i], factors[starts[i]]
        source = indices[v] if v < 0 else variables.values[v]
        gather(source, rows, first)
        for row in range(len(rows), width):
            first[row] = 0
        if _is_coded(variables, v):
            _indicate(factors[starts[i] : starts[i + 1]], width)
        else:
            _bend(factors[starts[i] : starts[i + 1]], values[0], width)
    for row in range(len(rows)):
        values[0, row] = roots[row]
    for row in range(len(rows), width):
        values[0, row] = 0
    for t in range(1, size):
        term, parent, factor = values[t], values[parents[t]], factors[factor_of[t]]
        for row in range(width):
            term[row] = parent[row] * factor[row]
    return width


@jitable
def gather(source: np.ndarray, rows: np.ndarray, out: np.ndarray) -> None:
    """Copy some rows, listed in ascending order. An unbroken run of them is copied far faster."""
    run = source[rows[0] : rows[-1] + 1]
    if len(run) == len(rows):
        for i in range(len(rows)):
            out[i] = run[i]
    else:
        for i in range(len(rows)):
            out[i] = source[rows[i]]


@jitable
def _indicate(factors: np.ndarray, width: int) -> None:
    """The first line holds the codes, so it is overwritten last."""
    for j in range(len(factors) - 1, -1, -1):
        codes, indicator, code = factors[0], factors[j], np.float32(j + 1)
        for row in range(width):
            indicator[row] = codes[row] == code


@inlined
def squash(score: np.float32) -> np.float32:
    """Into (−1, 1), over which normal scores then spread about evenly."""
    return score / np.sqrt(score * score + np.float32(2))


@jitable
def _bend(factors: np.ndarray, squashed: np.ndarray, width: int) -> None:
    """The first line holds the scores. Line j gets the polynomial of degree j + 1."""
    if len(factors) == 1:
        return
    scores, second, one, two = factors[0], factors[1], np.float32(1), np.float32(2)
    for row in range(width):
        squashed[row] = squash(scores[row])
        second[row] = two * squashed[row] * squashed[row] - one
    for j in range(2, len(factors)):
        line, last, earlier = factors[j], factors[j - 1], factors[j - 2] if j > 2 else squashed
        for row in range(width):
            line[row] = two * squashed[row] * last[row] - earlier[row]
