"""The one search loop: lines 1-11 of Algorithms 1, 2, 3 and 5."""

from typing import NamedTuple, Protocol

from pit_ref.algorithms.rules import Proposal, Rule, Turn, smallest_size, unblocked
from pit_ref.compiling.jit import inlined, record
from pit_ref.graphs.undirected import find_branches, max_degree, remove_edge
from pit_ref.sets import (
    Graph,
    NodeSet,
    PairTable,
    all_nodes,
    contains,
    lowest,
    members,
    minus,
    next_subset,
    no_nodes,
    overlap,
    size,
)


class Questioned(Protocol):
    """Answers the loop's questions, and keeps count of them."""

    def begin(self, turn: Turn, proposal: Proposal) -> None:
        """The search of an ordered pair at one level starts."""

    def independent(self, x: int, y: int, given: NodeSet) -> bool:
        """Line 8."""

    def asked(self, x: int, y: int, given: NodeSet) -> bool:
        """Whether that question has been put before, from either end."""


@record
class Search(NamedTuple):
    """A search under way. The methods are for users who replace the loop with their own."""

    rule: Rule
    stable: bool
    examiner: Questioned
    graph: Graph  # G: the edges not yet removed. It starts complete, which is line 1.
    basis: Graph  # What line 7 reads: G itself, or a stable algorithm's frozen copy
    sepsets: PairTable  # [x, y] with x < y
    old_triggers: PairTable  # W̄ of Algorithm 5
    branches: Graph  # Room for `find_branches`
    known_neighbours: Graph  # By background knowledge; empty without it
    possible_parents: Graph  # By background knowledge; everyone without it

    def independent(self, x: int, y: int, given: NodeSet) -> bool:
        """Ask the test. Asking again costs no further distinct question."""
        _require_question(self.graph, x, y, given)
        return self.examiner.independent(x, y, given)

    def asked(self, x: int, y: int, given: NodeSet) -> bool:
        _require_question(self.graph, x, y, given)
        return self.examiner.asked(x, y, given)

    def separate(self, x: int, y: int, given: NodeSet) -> bool:
        """Ask about an edge, and remove it if this set separates its ends."""
        _require_question(self.graph, x, y, given)
        return contains(self.graph[x] & ~self.known_neighbours[x], y) and try_set(self, x, y, given)

    def try_sets(self, x: int, y: int, candidates: NodeSet, m: int, beside: NodeSet) -> bool:
        """`separate`, by `beside` with each m of the candidates in turn, until one succeeds."""
        _require_question(self.graph, x, y, candidates | beside)
        nothing = no_nodes(self.graph)
        is_open = contains(self.graph[x] & ~self.known_neighbours[x], y)
        return is_open and try_sets(self, x, y, m, Proposal(candidates, nothing, beside, nothing))

    def sepset(self, x: int, y: int) -> NodeSet:
        """The set that removed this edge. It is empty while the edge stands."""
        nothing = no_nodes(self.graph)
        _require_question(self.graph, x, y, nothing)
        return nothing if contains(self.graph[x], y) else self.sepsets[min(x, y), max(x, y)]


def find_skeleton(search: Search) -> None:
    m = 0
    while begin_level(search, m):
        search_level(search, m)
        m += 1


@inlined
def begin_level(search: Search, m: int) -> bool:
    """Line 4: whether there is a level m."""
    if search.stable:
        for v in range(len(search.graph)):
            search.basis[v] = search.graph[v]
    return max_degree(search.graph) > m


@inlined
def search_level(search: Search, m: int) -> None:
    """Lines 5-10."""
    rule, basis = search.rule, search.basis
    for x in range(len(basis)):
        if rule.seeks_parents and size(basis[x]) <= m:
            continue  # Too few neighbours for a set of this level.
        if rule.reads_paths and m > 0:
            find_branches(basis, x, search.branches)  # Only X's edges change now: once is enough.
        for y in members(search.graph[x] & ~search.known_neighbours[x]):
            on_paths = minus(basis[x] & search.branches[y], y)
            old = search.old_triggers[x, y] if rule.reads_old_triggers else no_nodes(basis)
            turn = Turn(basis, x, y, m, on_paths, old)
            proposal = proposal_at(search, turn)
            search.examiner.begin(turn, proposal)
            if not try_sets(search, x, y, m, proposal) and rule.reads_old_triggers:
                search.old_triggers[x, y] = proposal.triggers


@inlined
def proposal_at(search: Search, turn: Turn) -> Proposal:
    """Line 7, less any candidate that is known not to be a parent of X."""
    rule = search.rule
    if turn.m == 0 and not rule.blocks:
        return unblocked(turn.graph, no_nodes(turn.graph))
    candidates, credited, blockers, triggers = rule.propose(turn)
    if rule.seeks_parents:
        candidates = candidates & search.possible_parents[turn.x]
    return Proposal(candidates, credited, blockers, triggers)


@inlined
def try_sets(search: Search, x: int, y: int, m: int, proposal: Proposal) -> bool:
    """By size, then lexicographically, until one separates x and y."""
    for count in range(smallest_size(proposal, m), min(m, size(proposal.candidates)) + 1):
        more, subset = True, lowest(proposal.candidates, count)
        while more:
            if try_set(search, x, y, proposal.blockers | subset):
                return True
            more, subset = next_subset(proposal.candidates, subset)
    return False


@inlined
def try_set(search: Search, x: int, y: int, given: NodeSet) -> bool:
    """Lines 8-10."""
    if not search.examiner.independent(x, y, given):
        return False
    remove_edge(search.graph, x, y)
    search.sepsets[min(x, y), max(x, y)] = given
    return True


@inlined
def _require_question(graph: Graph, x: int, y: int, given: NodeSet) -> None:
    if x == y or min(x, y) < 0 or max(x, y) >= len(graph):
        raise ValueError("a question needs two different nodes")
    if overlap(given, ~minus(minus(all_nodes(graph), x), y)):
        raise ValueError("a conditioning set may hold only other nodes than the two tested")
