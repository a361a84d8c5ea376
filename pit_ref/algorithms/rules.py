"""The eight algorithms. They differ only in line 7: the sets proposed for (X, Y) at level m.

`pit explain` prints a rule's docstring as its notation.

In the graph 1 – 0 – 2 – 3 – 1 with the tail 0 – 4, the search of (0, 1) has no use for node 4:

>>> from pit_ref.sets import members, node_set
>>> graph = [node_set(each) for each in ([1, 2, 4], [0, 3], [0, 3], [1, 2], [0])]
>>> turn = Turn(graph, x=0, y=1, m=1, on_paths=node_set([2]), old_triggers=0)
>>> [list(members(rule(turn).candidates)) for rule in (pc, pit, bpit)]
[[2, 4], [2], []]
>>> list(members(bpit(turn).blockers))
[2, 3]
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from pit_ref.algorithms.blocking import triggers_and_blockers
from pit_ref.compiling.jit import inlined
from pit_ref.sets import Graph, NodeSet, minus, no_nodes, size


class Turn(NamedTuple):
    """What line 7 may read, as the search of (X, Y) at level m begins."""

    graph: Graph
    x: int
    y: int
    m: int
    on_paths: NodeSet  # P = R_Y ∩ Adj(X): the neighbours of X that reach Y in G∖{X}
    old_triggers: NodeSet  # W̄: the W of this pair's search at the level before


class Proposal(NamedTuple):
    """Condition on B ∪ U, for each U ⊆ candidates with m − |credited| ≤ |U| ≤ m."""

    candidates: NodeSet
    credited: NodeSet
    blockers: NodeSet  # B
    triggers: NodeSet  # W


@inlined
def smallest_size(proposal: Proposal, m: int) -> int:
    return max(0, m - size(proposal.credited))


@inlined
def unblocked(graph: Graph, candidates: NodeSet) -> Proposal:
    """Each U ⊆ candidates with |U| = m, and nothing beside it."""
    return Proposal(candidates, no_nodes(graph), no_nodes(graph), no_nodes(graph))


def pc(turn: Turn) -> Proposal:  # Algorithm 3
    """PC tests sets of m candidates: the neighbours of X."""
    return unblocked(turn.graph, minus(turn.graph[turn.x], turn.y))


def pit(turn: Turn) -> Proposal:  # Algorithm 1
    """PIT tests sets of m candidates: the neighbours of X on a path to Y."""
    return unblocked(turn.graph, turn.on_paths)


@inlined
def printed_bpit(turn: Turn) -> Proposal:  # Algorithm 2
    """BPIT tests B ∪ U, for sets U of up to m candidates: the neighbours of X in W.
    W holds the common neighbours of X and Y, and all that they reach without passing X or Y.
    B blocks the paths outside W. U may fall short of m by the neighbours that B stands for."""
    triggers, blockers = triggers_and_blockers(turn.graph, turn.x, turn.y)
    neighbours = turn.graph[turn.x]
    return Proposal(triggers & neighbours, blockers & neighbours, blockers, triggers)


@inlined
def bpit(turn: Turn) -> Proposal:
    """The repair lets B stand for P ∖ W, where P holds the neighbours of X on a path to Y."""
    candidates, _, blockers, triggers = printed_bpit(turn)
    return Proposal(candidates, turn.on_paths & ~triggers, blockers, triggers)


@inlined
def optimised(turn: Turn, proposal: Proposal) -> Proposal:  # Algorithm 5
    """Opt-BPIT counts only those that were in W̄, which is W as it was in the search before."""
    candidates, credited, blockers, triggers = proposal
    return Proposal(candidates, credited & turn.old_triggers, blockers, triggers)


def printed_opt_bpit(turn: Turn) -> Proposal:
    return optimised(turn, printed_bpit(turn))


def opt_bpit(turn: Turn) -> Proposal:
    return optimised(turn, bpit(turn))


class Rule(NamedTuple):
    """Line 7, and what the loop must prepare for it or may skip."""

    propose: Callable[[Turn], Proposal]
    reads_paths: bool = True
    reads_old_triggers: bool = False
    blocks: bool = False  # It may add a B, so even at level 0 there is something to propose.
    seeks_parents: bool = True  # It need only find X's parents, among X's neighbours.


@dataclass(frozen=True, eq=False, repr=False)
class Algorithm:
    name: str
    rule: Rule
    stable: bool = False  # Propose from the graph as it was when the level began.
    notation: tuple[Callable[..., Any], ...] = ()  # The functions whose docstrings describe it
    credit: str = ""  # The formula of `Proposal.credited`
    repair: str | None = None  # The algorithm that mends this one
    search: Callable[[Any], None] | None = None  # A user's replacement for the whole loop
    second_phase: bool = False  # These two make it FCI: see `fci`.
    zhang_rules: int = 0

    @property
    def allows_hidden(self) -> bool:
        return self.zhang_rules != 0

    def __repr__(self) -> str:
        return self.name


_PC, _PIT = Rule(pc, reads_paths=False), Rule(pit)

ALGORITHMS = {
    algorithm.name: algorithm
    for algorithm in (
        Algorithm("pc", _PC, notation=(pc,)),
        Algorithm("pc-stable", _PC, stable=True, notation=(pc,)),
        Algorithm("pit", _PIT, notation=(pit,)),
        Algorithm("pit-stable", _PIT, stable=True, notation=(pit,)),
        Algorithm("bpit", Rule(bpit, blocks=True), notation=(printed_bpit, bpit), credit="P ∖ W"),
        Algorithm(
            "opt-bpit",
            Rule(opt_bpit, reads_old_triggers=True, blocks=True),
            notation=(printed_bpit, bpit, optimised),
            credit="(P ∖ W) ∩ W̄",
        ),
        Algorithm(
            "bpit-printed",
            Rule(printed_bpit, reads_paths=False, blocks=True),
            notation=(printed_bpit,),
            credit="B ∩ Adj(X)",
            repair="bpit",
        ),
        Algorithm(
            "opt-bpit-printed",
            Rule(printed_opt_bpit, reads_paths=False, reads_old_triggers=True, blocks=True),
            notation=(printed_bpit, optimised),
            credit="(B ∩ Adj(X)) ∩ W̄",
            repair="opt-bpit",
        ),
    )
}
DEFAULT_ALGORITHM = "pit-stable"
