"""FCI (Spirtes, Glymour and Scheines 2000), for when some common causes may be hidden.

A pair may then be separated only by a set that holds non-neighbours. So after the one search loop
comes a second phase: the same loop again, with Possible-D-SEP(X) in place of X's neighbours.
`zhang` orients what is left. `fci-pit` keeps both phases to nodes on a path between the pair, since
a smallest separating set has no others.
"""

from dataclasses import replace

from pit_ref.algorithms.rules import ALGORITHMS
from pit_ref.algorithms.skeleton import Search, search_level
from pit_ref.algorithms.zhang import ALL_RULES, RULE_NUMBERS, Marking, draw_colliders
from pit_ref.compiling.jit import inlined
from pit_ref.graphs.undirected import find_branches, max_degree
from pit_ref.graphs.walks import walk
from pit_ref.sets import contains, members, minus, size


@inlined
def second_phase(search: Search, marking: Marking) -> None:
    find_possible_d_sep(search, marking)
    for m in range(1, max_degree(search.basis)):
        search_level(search, m)


@inlined
def find_possible_d_sep(search: Search, marking: Marking) -> None:
    """Make it the basis of line 7: the nodes that X reaches through colliders and triangles.

    PIT's rule then picks those on a path to Y, provided that no walk has strayed from such paths.
    """
    draw_colliders(marking, ALL_RULES)
    graph, heads, _ = marking.pag
    turns = marking.uncovered  # Only as room: `draw_colliders` will fill it again.
    for b in range(len(graph)):
        keeps_to_paths = search.rule.reads_paths and size(heads[b]) > 1
        if keeps_to_paths:
            find_branches(graph, b, search.branches)
        for a in members(graph[b]):
            onward = graph[b] & graph[a]
            if contains(heads[b], a):
                onward = onward | (heads[b] & search.branches[a] if keeps_to_paths else heads[b])
            turns.after[a, b] = minus(onward, a)
    for x in range(len(graph)):
        search.basis[x] = walk(turns, x, graph[x])


FCI_ALGORITHMS = {
    name: replace(ALGORITHMS[first_phase], name=name, second_phase=True, zhang_rules=ALL_RULES)
    for name, first_phase in (("fci", "pc-stable"), ("fci-pit", "pit-stable"))
}

# FCI with one step left out, to show that the step is needed
_FAULTY = replace(FCI_ALGORITHMS["fci"], repair="fci")
ABLATIONS = {
    algorithm.name: algorithm
    for algorithm in (
        replace(_FAULTY, name="fci-without-second-phase", second_phase=False),
        *(
            replace(_FAULTY, name=f"fci-without-rule-{k}", zhang_rules=minus(ALL_RULES, k))
            for k in RULE_NUMBERS
        ),
    )
}
