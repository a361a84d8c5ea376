"""The subsets of one size in lexicographic order, as Proposition 1 assumes."""

from pit_ref.compiling.jit import inlined
from pit_ref.graphs.bits import NodeSet, before, below, last, lowest_above


@inlined
def first_subset(pool: NodeSet, size: int) -> NodeSet:
    return lowest_above(pool, -1, size)


@inlined
def next_subset(pool: NodeSet, subset: NodeSet) -> tuple[bool, NodeSet]:
    """Whether another subset follows, and which: the last member that can move up does so."""
    mover, end, moved = last(subset), last(pool), 1
    while mover == end and mover >= 0:
        mover, end, moved = before(subset, mover), before(pool, end), moved + 1
    if mover < 0:
        return False, subset
    return True, below(subset, mover) | lowest_above(pool, mover, moved)
