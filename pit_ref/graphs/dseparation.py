"""d-separation by walks.

A walk is open given Z if each node it passes is in Z exactly when the walk collides there. Two
nodes are d-connected (Definition 5 of the paper) exactly when an open walk joins them: a walk can
go down to an observed descendant of a collider and come back.
"""

from pit_ref.compiling.jit import jitable
from pit_ref.sets import Graph, NodeSet, is_empty, no_nodes, plus, union_over


@jitable
def d_connected(parents: Graph, children: Graph, x: int, given: NodeSet) -> NodeSet:
    """The nodes outside `given` that are d-connected to x given it, x among them.

    >>> d_connected([0, 0b101, 0], [0b10, 0, 0b10], 0, given=0b10) == 0b101  # 0 → 1 ← 2
    True
    """
    # A walk arrives `up`, against an arrow, or `down`, along one.
    up = seen_up = plus(no_nodes(parents), x)
    down = seen_down = no_nodes(parents)
    while not (is_empty(up) and is_empty(down)):
        to_parents = (up & ~given) | (down & given)
        to_children = (up | down) & ~given
        up = union_over(parents, to_parents) & ~seen_up
        down = union_over(children, to_children) & ~seen_down
        seen_up, seen_down = seen_up | up, seen_down | down
    return (seen_up | seen_down) & ~given
