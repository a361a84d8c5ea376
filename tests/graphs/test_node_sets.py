"""The three kinds of node set agree with Python's own sets."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pit_ref import sets as bits
from pit_ref.compiling.kernel import Kernel
from pit_ref.sets import next_subset
from pit_ref.sets.wide import from_sets, to_sets


def apply_everything(sets, v, numbers):
    a, b = sets[0], sets[1]
    sets[2], sets[3], sets[4] = a & b, a | b, a & ~b
    sets[5], sets[6] = bits.plus(a, v), bits.minus(a, v)
    sets[7], sets[8] = bits.below(a, v), bits.above(a, v)
    sets[9], sets[10] = bits.lowest(a, bits.size(a) // 2), bits.all_nodes(sets)
    numbers[0], numbers[1], numbers[2] = bits.size(a), bits.last(a), bits.is_empty(a)
    numbers[3], numbers[4] = bits.contains(a, v), bits.overlap(a, b)
    numbers[5] = bits.digest(a) == bits.digest(b)
    for member in bits.members(a):
        numbers[6] = (31 * numbers[6] + member + 1) % 1_000_003


compiled = Kernel(apply_everything)


def in_python(sets, v, numbers, n):
    apply_everything(sets, v, numbers)
    return sets


def in_one_word(sets, v, numbers, n):
    compiled(words := np.array(sets), v, numbers)
    return words.tolist()


def in_a_vector(sets, v, numbers, n):
    compiled(vectors := to_sets(sets, n), v, numbers)
    return from_sets(vectors)


@pytest.mark.parametrize(
    ("run", "n"),
    [
        (in_python, 300),
        (in_one_word, 62),
        (in_a_vector, 512),
        (in_a_vector, 513),
        (in_a_vector, 8192),
    ],
)
@given(st.data())
def test_operations(run, n, data):
    nodes = st.integers(0, n - 1) | st.sampled_from([v for v in (0, 63, 64, n - 1) if v < n])
    a, b, v = data.draw(st.sets(nodes)), data.draw(st.sets(nodes)), data.draw(nodes)
    numbers = np.zeros(7, np.int64)
    found = run([bits.node_set(a), bits.node_set(b), *[0] * 9], v, numbers, n)

    assert [set(bits.members(nodes)) for nodes in found[2:]] == [
        *(a & b, a | b, a - b, a | {v}, a - {v}),
        *({w for w in a if w < v}, {w for w in a if w > v}),
        *(set(sorted(a)[: len(a) // 2]), set(range(11))),
    ]
    checksum = 0
    for member in sorted(a):
        checksum = (31 * checksum + member + 1) % 1_000_003
    assert list(numbers) == [
        len(a),
        max(a, default=-1),
        not a,
        v in a,
        bool(a & b),
        a == b,
        checksum,
    ]


def test_the_ends_of_a_set_and_of_a_range():
    nodes = bits.node_set([3, 5, 70])
    assert (bits.first(nodes), bits.last(nodes)) == (3, 70)
    assert (bits.below(nodes, 5), bits.above(nodes, 5)) == (1 << 3, 1 << 70)


@given(st.sets(st.integers(0, 100), max_size=7), st.data())
def test_subsets_come_in_lexicographic_order(pool, data):
    count = data.draw(st.integers(0, len(pool)))
    found, more, subset = [], True, bits.lowest(bits.node_set(pool), count)
    while more:
        found.append(tuple(bits.members(subset)))
        more, subset = next_subset(bits.node_set(pool), subset)
    assert found == list(combinations(sorted(pool), count))
