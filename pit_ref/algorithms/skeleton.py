"""The one search loop: lines 1-11 of Algorithms 1, 2, 3 and 5."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from pit_ref.algorithms.rules import Algorithm, Proposal, Rule, propose
from pit_ref.compiling.jit import inlined
from pit_ref.graphs.undirected import find_branches, make_complete, max_degree, remove_edge
from pit_ref.sets import Graph, NodeSet, PairTable, lowest, members, size
from pit_ref.sets.subsets import next_subset


class Questioned(Protocol):
    """Answers the loop's questions, and keeps count of them."""

    def begin(self, x: int, y: int, m: int, proposal: Proposal) -> None:
        """The search of the ordered pair (x, y) at level m starts."""

    def independent(self, x: int, y: int, given: NodeSet) -> bool:
        """Line 8."""


class Search(NamedTuple):
    algorithm: Algorithm
    examiner: Questioned
    graph: Graph  # G: the edges not yet removed
    basis: Graph  # What line 7 reads: G itself, or a stable algorithm's frozen copy
    sepsets: PairTable  # [x, y] with x < y
    old_triggers: PairTable  # W̄ of Algorithm 5
    branches: Graph  # Room for `find_branches`


@inlined
def find_skeleton(search: Search, run_level: Callable[[Any, int], None]) -> None:
    """`run_level` is `search_level`, or something that shares it out among threads."""
    make_complete(search.graph)
    m = 0
    while max_degree(search.graph) > m:
        if search.algorithm.stable:
            for v in range(len(search.graph)):
                search.basis[v] = search.graph[v]
        run_level(search, m)
        m += 1


@inlined
def search_level(search: Search, m: int) -> None:
    algorithm, examiner, graph, basis, sepsets, old_triggers, branches = search
    for x in range(len(graph)):
        if size(basis[x]) <= m:
            continue  # Too few neighbours for any rule to propose a set, now or later.
        if m > 0 and algorithm.rule is not Rule.PC:
            find_branches(basis, x, branches)  # Only X's edges change now, so once is enough.
        for y in members(graph[x]):
            proposal = propose(algorithm, basis, branches, old_triggers, x, y, m)
            found, given = find_separator(examiner, x, y, m, proposal)
            if found:
                remove_edge(graph, x, y)
                sepsets[min(x, y), max(x, y)] = given
            elif algorithm.rule is Rule.OPT_BPIT:
                old_triggers[x, y] = proposal.triggers


@inlined
def find_separator(
    examiner: Questioned, x: int, y: int, m: int, proposal: Proposal
) -> tuple[bool, NodeSet]:
    """Try the proposed sets by size, then lexicographically, until one separates x and y."""
    examiner.begin(x, y, m, proposal)
    for count in range(proposal.smallest, min(m, size(proposal.candidates)) + 1):
        more, subset = True, lowest(proposal.candidates, count)
        while more:
            given = proposal.blockers | subset
            if examiner.independent(x, y, given):
                return True, given
            more, subset = next_subset(proposal.candidates, subset)
    return False, proposal.blockers
