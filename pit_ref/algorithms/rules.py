"""The eight algorithms. They differ only in line 7: the sets proposed for (X, Y) at level m."""

from enum import Enum
from typing import NamedTuple

from pit_ref.algorithms.blocking import triggers_and_blockers
from pit_ref.compiling.jit import inlined
from pit_ref.errors import require_choice
from pit_ref.sets import Graph, NodeSet, PairTable, minus, no_nodes, size


class Rule(Enum):
    PC = 3  # Each value is the algorithm's number in the paper.
    PIT = 1
    BPIT = 2
    OPT_BPIT = 5


class Algorithm(NamedTuple):
    rule: Rule
    stable: bool = False  # Propose from the graph as it was when the level began.
    printed: bool = False  # Keep the paper's size window, which can skip the separating set.


ALGORITHMS = {
    "pc": Algorithm(Rule.PC),
    "pc-stable": Algorithm(Rule.PC, stable=True),
    "pit": Algorithm(Rule.PIT),
    "pit-stable": Algorithm(Rule.PIT, stable=True),
    "bpit": Algorithm(Rule.BPIT),
    "opt-bpit": Algorithm(Rule.OPT_BPIT),
    "bpit-printed": Algorithm(Rule.BPIT, printed=True),
    "opt-bpit-printed": Algorithm(Rule.OPT_BPIT, printed=True),
}
DEFAULT_ALGORITHM = "pit-stable"


def algorithm_named(name: str) -> Algorithm:
    require_choice("algorithm", name, ALGORITHMS)
    return ALGORITHMS[name]


class Proposal(NamedTuple):
    """Condition on B ∪ U, for each U ⊆ candidates with smallest ≤ |U| ≤ m."""

    candidates: NodeSet
    smallest: int
    blockers: NodeSet  # B
    triggers: NodeSet  # W


@inlined
def propose(
    algorithm: Algorithm,
    graph: Graph,
    branches: Graph,
    old_triggers: PairTable,
    x: int,
    y: int,
    m: int,
) -> Proposal:
    """Line 7. `branches[y]` holds the neighbours of X that reach Y in G∖{X}."""
    nothing = no_nodes(graph)

    if algorithm.rule is Rule.PC:  # Algorithm 3: U ⊆ Adj(X)∖{Y}, |U| = m
        return Proposal(minus(graph[x], y), m, nothing, nothing)

    on_paths = minus(graph[x] & branches[y], y)
    if algorithm.rule is Rule.PIT:  # Algorithm 1: U ⊆ R_Y ∩ Adj(X), |U| = m
        return Proposal(on_paths, m, nothing, nothing)

    # Algorithm 2: U ⊆ W ∩ Adj(X), and |U| may fall short of m by the neighbours that B stands for.
    # The paper credits those in B; the repair credits all of PIT's candidates outside W.
    triggers, blockers = triggers_and_blockers(graph, x, y)
    credited = blockers & graph[x] if algorithm.printed else on_paths & ~triggers
    if algorithm.rule is Rule.OPT_BPIT:  # Algorithm 5: only those that left W since the last search
        credited = credited & old_triggers[x, y]
    return Proposal(triggers & graph[x], max(0, m - size(credited)), blockers, triggers)
