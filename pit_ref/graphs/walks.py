"""Walks in which the next step depends on the edge just taken."""

from typing import NamedTuple

from pit_ref.compiling.jit import jitable
from pit_ref.sets import (
    Graph,
    NodeSet,
    PairTable,
    is_empty,
    last,
    members,
    minus,
    no_nodes,
    plus,
)
from pit_ref.sets.pair_table import SetTable


class Turns(NamedTuple):
    after: PairTable  # [a, b]: the nodes to which a walk from a to b may go on
    taken: Graph  # Room for `walk`, which leaves these two empty
    due: Graph

    @classmethod
    def blank(cls, n: int) -> "Turns":
        return cls(SetTable(), [0] * n, [0] * n)


@jitable
def walk(turns: Turns, start: int, firsts: NodeSet) -> NodeSet:
    """The other nodes that a walk reaches, if it steps from `start` to one of `firsts`.

    >>> turns = Turns.blank(4)
    >>> turns.after[0, 1], turns.after[3, 2] = 0b0100, 0b1000
    >>> list(members(walk(turns, 0, 0b0010)))
    [1, 2]
    """
    after, taken, due = turns
    reached = waiting = plus(no_nodes(taken), start)
    taken[start] = due[start] = firsts
    while not is_empty(waiting):
        a = last(waiting)
        steps, waiting = due[a], minus(waiting, a)
        reached, due[a] = reached | steps, no_nodes(taken)
        for b in members(steps):
            fresh = after[a, b] & ~taken[b]
            if not is_empty(fresh):
                taken[b], due[b], waiting = taken[b] | fresh, due[b] | fresh, plus(waiting, b)
    for v in members(reached):
        taken[v] = no_nodes(taken)
    return minus(reached, start)
