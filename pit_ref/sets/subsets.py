"""The subsets of one size in lexicographic order, as Proposition 1 assumes.

The first is `lowest(pool, size)`.
"""

from pit_ref.compiling.jit import inlined
from pit_ref.sets import NodeSet, above, below, is_empty, last, lowest, size


@inlined
def next_subset(pool: NodeSet, subset: NodeSet) -> tuple[bool, NodeSet]:
    """Whether another subset follows, and which.

    The last member with a gap above it moves up one, and those after it close up behind it.
    """
    movable = below(subset, max(last(pool & ~subset), 0))
    if is_empty(movable):
        return False, subset
    mover = last(movable)
    kept = below(subset, mover)
    return True, kept | lowest(above(pool, mover), size(subset ^ kept))
