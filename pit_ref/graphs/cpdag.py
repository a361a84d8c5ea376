"""The arrows that a DAG shares with its whole equivalence class (Chickering 1995).

This is the truth that learners are held to, so it uses neither separating sets nor Meek's rules.
"""

from pit_ref.compiling.jit import jitable
from pit_ref.sets import Graph, all_nodes, members, minus, overlap


@jitable
def find_compelled(parents: Graph, compelled: Graph) -> None:
    """Set compelled[y] to the parents of y whose arrows every equivalent DAG has."""
    waiting = all_nodes(parents)
    while waiting:
        for y in members(waiting):
            if not overlap(parents[y], waiting):
                compelled[y] = _compelled_parents(parents, compelled, y)
                waiting = minus(waiting, y)


@jitable
def _compelled_parents(parents: Graph, compelled: Graph, y: int) -> int:
    """All of them, unless one parent x differs from y only by reversible arrows into x."""
    for x in members(parents[y]):
        shares_parents = not overlap(minus(parents[y], x), ~parents[x])
        if shares_parents and not overlap(compelled[x], ~parents[y]):
            return compelled[x]
    return parents[y]
