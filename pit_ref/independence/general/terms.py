"""The terms of a flexible regression: curves of each condition, and products of those.

A categorical column has an indicator for each category but the first. A continuous one has its
score, then Chebyshev polynomials of that score squashed into (−1, 1). Each is a *factor*, and a
product is an earlier term times a factor. More effort buys higher degrees and more products.
"""

from typing import NamedTuple

import numpy as np

from pit_ref.compiling.jit import inlined, jitable
from pit_ref.independence.gaussian.moments import vectorised
from pit_ref.memory import reserve

MAX_TERMS = 200
BLOCK = 512  # Rows whose terms stay in the cache
LANES = 32  # A block is padded to a multiple, which leaves the vectorised loops no remainder.
CURVE_DEGREE, WAVE_DEGREE = 3, 9  # Of X and Y, where they are related by a curve or by waves

# A product costs the product of its factors' costs, and the cheapest products are taken first.
# A polynomial costs twice its degree, so no two linear factors cost more than a pair of scores.
INDICATOR_COST, PAIR_COST = 1.5, 4.0
ROWS_PER_PAIR, MOST_PAIRS = 40, 80  # Within these, every such pair is taken, whatever the effort.

INDICES = (-2, -1)  # As columns of a question, these stand for X's and Y's linear fits.


class Variables(NamedTuple):
    values: np.ndarray  # [column, row]: a score or a code, in single precision. NaN is missing.
    levels: np.ndarray
    widths: np.ndarray  # The most factors that each column can have: its distinct values, less 1
    gappy: np.ndarray  # [column]: some value is missing.
    roots: np.ndarray  # [pattern of gaps, row]: the square root of the weight that undoes it


class Sample(NamedTuple):
    """The rows that a question uses."""

    rows: np.ndarray
    roots: np.ndarray  # The square root of each one's weight. Empty if they have no weights.


class Expansion(NamedTuple):
    """Scratch space."""

    spans: np.ndarray  # [column of the question]: start and stop of its linear terms, then curves
    products: np.ndarray  # [term]: the two terms that it multiplies, and the column of its last
    costs: np.ndarray
    values: np.ndarray  # [term, row of a block]. The last two lines are spare.
    indices: np.ndarray  # [X or Y, linear term]: the slopes of its linear fit, standardised


class Plan(NamedTuple):
    """Where each kind of term starts. Term 0 is the constant, and the linear conditions follow."""

    curves: int
    products: int
    x_start: int
    x_stop: int  # Of its linear terms: a score, or all the indicators. Its curves follow.
    y_start: int
    y_stop: int
    size: int  # 0 if the terms would be too many
    has_pairs: bool  # Every product of two linear conditions is there.


def new_terms() -> Expansion:
    room = MAX_TERMS + 4  # `add_products` overshoots a little.
    # Reserved memory starts on a page, so no vector straddles two cache lines.
    values = reserve(room * BLOCK, np.float32).reshape(room, BLOCK)
    spans, products = np.zeros((room, 4), np.int64), np.zeros((room, 3), np.int64)
    indices = np.zeros((len(INDICES), room))
    return Expansion(spans, products, np.zeros(room), values, indices)


@jitable
def plan_terms(
    variables: Variables,
    terms: Expansion,
    columns: np.ndarray,
    rows: int,
    effort: float,
    end_degree: int,
) -> Plan:
    """As many terms as `effort` rows deserve. `columns` are the conditions, then X and Y."""
    k, spans = len(columns) - 2, terms.spans
    degree = max(1, int(min(2 * effort**0.2, min(rows / 6, MAX_TERMS / 2) / max(k, 1))))
    curves = factors = 1
    for i in range(k + 2):
        linear, curved = _factor_counts(variables, columns[i], degree if i < k else end_degree)
        curves, factors = curves + linear * (i < k), factors + linear + curved
    if factors >= MAX_TERMS:
        return Plan(0, 0, 0, 0, 0, 0, 0, False)

    start, products = 1, curves
    for i in range(k):
        linear, curved = _factor_counts(variables, columns[i], degree)
        _place(spans[i], start, linear, products, curved)
        start, products = start + linear, products + curved
    x_start, limit = 0, 5.0 * degree
    while x_start == 0:
        limit = max(0.8 * limit, PAIR_COST) if limit > PAIR_COST else 0.8 * limit
        room = int(1.5 * effort**0.35)
        if limit == PAIR_COST and effort > 0:
            room = max(room, min(rows // ROWS_PER_PAIR, MOST_PAIRS))
        stop = products + min(room, MAX_TERMS - factors)
        x_start = _list_products(variables, terms, columns[:k], limit, products, stop)
    size = x_start
    for i in range(k, k + 2):
        linear, curved = _factor_counts(variables, columns[i], end_degree)
        _place(spans[i], size, linear, size + linear, curved)
        size += linear + curved
    x_stop, y_start, y_stop = spans[k, 1], spans[k + 1, 0], spans[k + 1, 1]
    return Plan(curves, products, x_start, x_stop, y_start, y_stop, size, limit >= PAIR_COST)


@jitable
def _factor_counts(variables: Variables, v: int, degree: int) -> tuple[int, int]:
    """The linear ones, and the curves."""
    if v < 0:  # The conditions have its line already, and some of its curves.
        return 0, max(degree - 2, min(degree, CURVE_DEGREE)) - 1
    if variables.levels[v]:
        return variables.widths[v], 0
    return 1, min(degree, variables.widths[v]) - 1


@inlined
def _place(span: np.ndarray, start: int, linear: int, curves: int, curved: int) -> None:
    span[0], span[1], span[2], span[3] = start, start + linear, curves, curves + curved


@jitable
def _list_products(
    variables: Variables,
    terms: Expansion,
    conditions: np.ndarray,
    limit: float,
    size: int,
    stop: int,
) -> int:
    """Add to the `size` terms every product that costs at most `limit`. 0 if they pass `stop`."""
    spans, products, costs = terms[:3]
    for t in range(size):
        costs[t] = np.inf  # Until its column's turn has come
    for i in range(len(conditions)):
        if conditions[i] < 0:
            continue  # An index enters no product.
        start, linear = spans[i, 0], spans[i, 1] - spans[i, 0]
        for j in range(linear + spans[i, 3] - spans[i, 2]):
            factor = start + j if j < linear else spans[i, 2] + j - linear
            costs[factor] = INDICATOR_COST if variables.levels[conditions[i]] else 2 * (j + 1)
            products[factor, 2] = i
            for parent in range(1, size):
                cost = costs[parent] * costs[factor]
                if cost <= limit and products[parent, 2] < i:
                    if size == stop:
                        return 0
                    products[size, 0], products[size, 1], products[size, 2] = parent, factor, i
                    costs[size] = cost
                    size += 1
    return size


@jitable
def fill(
    variables: Variables,
    terms: Expansion,
    columns: np.ndarray,
    plan: Plan,
    sample: Sample,
    start: int,
) -> int:
    """Compute the planned terms for a block of rows, each times its root. Returns the width."""
    spans, products, _, values, indices = terms
    rows, roots = sample.rows[start : start + BLOCK], sample.roots[start : start + BLOCK]
    width = -(-len(rows) // LANES) * LANES
    constant = values[0]
    for row in range(width):
        constant[row] = 1
    for i in range(len(columns) - 1, -1, -1):  # The indices come first, and need the others.
        v, span = columns[i], spans[i]
        scores = values[span[0] if v >= 0 else -2]
        if v >= 0:
            gather(variables.values[v], rows, scores)
        else:
            combine(values, indices[v, : plan.curves], scores[:width])
        if v >= 0 and variables.levels[v]:
            _indicate(values[span[0] : span[1]], width)
        elif span[2] < span[3]:
            _bend(scores, values[span[2] : span[3]], values[-1], width)
    for t in range(plan.products, plan.x_start):
        multiply(values[products[t, 0]], values[products[t, 1]], values[t], width)
    for t in range(plan.size):
        line = values[t]
        for row in range(len(roots)):
            line[row] *= roots[row]
        for row in range(len(rows), width):
            line[row] = 0
    return width


@jitable
def multiply(a: np.ndarray, b: np.ndarray, product: np.ndarray, width: int) -> None:
    for row in range(width):
        product[row] = a[row] * b[row]


@vectorised
def combine(lines: np.ndarray, slopes: np.ndarray, out: np.ndarray) -> None:
    """The sum of the first lines, each times its slope. Four at once, since storing is slow."""
    for row in range(len(out)):
        out[row] = 0
    last = len(slopes) - 1
    for k in range(0, len(slopes), 4):
        a, b, c, d = (
            lines[k],
            lines[min(k + 1, last)],
            lines[min(k + 2, last)],
            lines[min(k + 3, last)],
        )
        of_a, of_b, of_c, of_d = (
            _at(slopes, k),
            _at(slopes, k + 1),
            _at(slopes, k + 2),
            _at(slopes, k + 3),
        )
        for row in range(len(out)):
            out[row] += of_a * a[row] + of_b * b[row] + of_c * c[row] + of_d * d[row]


@inlined
def _at(slopes: np.ndarray, k: int) -> np.float32:
    return np.float32(slopes[k] if k < len(slopes) else 0)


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
def _bend(scores: np.ndarray, curves: np.ndarray, squashed: np.ndarray, width: int) -> None:
    """Curve j is the polynomial of degree j + 2."""
    square, one, two = curves[0], np.float32(1), np.float32(2)
    for row in range(width):
        squashed[row] = squash(scores[row])
        square[row] = two * squashed[row] * squashed[row] - one
    for j in range(1, len(curves)):
        line, last, earlier = curves[j], curves[j - 1], curves[j - 2] if j > 1 else squashed
        for row in range(width):
            line[row] = two * squashed[row] * last[row] - earlier[row]
