"""A learner that asks far fewer questions than PIT. It needs an exact oracle.

A node's parents separate it from all its non-descendants. So in place of trying sets for one edge
at a time, it guesses each node's parents, and drops a guess as soon as one answer contradicts it.
docs/tutorial.md argues each numbered step.

    pit verify examples/fewer_questions.py:parents_first
    pit compare examples/fewer_questions.py:parents_first pit
"""

import pit_ref
from pit_ref.sets import (
    all_nodes,
    contains,
    first,
    is_empty,
    members,
    minus,
    no_nodes,
    overlap,
    plus,
    size,
    union_over,
)


def find_parents(search):
    graph, nodes = search.graph, range(len(search.graph))
    for x in nodes:
        for y in range(x):
            search.separate(x, y, no_nodes(graph))

    related = graph.copy()  # [x]: x, and all that depend on it given nothing
    for x in nodes:
        related[x] = plus(graph[x], x)
    non_ancestors = graph.copy()  # [x]: those known so far
    for x in nodes:
        for z in members(graph[x]):
            if not overlap(related[z], ~related[x]):  # Step 1, for the empty set
                non_ancestors[x] = minus(non_ancestors[x], z)

    for m in range(1, len(graph) - 1):
        for x in nodes:
            guess_parents(search, related, non_ancestors, x, m)


def guess_parents(search, related, non_ancestors, x, m):
    """Try each set of m nodes that could be all the parents of x."""
    graph, guesses = search.graph, 0
    stack = [(no_nodes(graph), graph[x])]  # The nodes chosen, and those that may still join them
    while stack:
        chosen, rest = stack.pop()
        candidates = graph[x] & ~non_ancestors[x]
        rest = rest & candidates
        if overlap(chosen, ~candidates) or size(chosen | rest) < m:
            continue
        unexplained = related[x] & ~union_over(related, chosen)  # Step 2
        if size(chosen) < m:
            for z in members(rest if is_empty(unexplained) else rest & related[first(unexplained)]):
                rest = minus(rest, z)
                stack.append((plus(chosen, z), possible_spouses(search, x, z, rest)))
        elif is_empty(unexplained):
            try_guess(search, related, non_ancestors, x, chosen, guesses)
            guesses += 1


def possible_spouses(search, x, z, nodes):
    """Step 3: no set that holds x separates two parents of x."""
    for w in members(nodes):
        if contains(search.sepset(z, w), x):
            nodes = minus(nodes, w)
    return nodes


def try_guess(search, related, non_ancestors, x, parents, turn):
    """Step 4: the known non-descendants come first, and take turns to lead."""
    others = search.graph[x] & ~parents
    non_descendants = [y for y in members(others) if contains(non_ancestors[y], x)]
    for i in range(len(non_descendants)):
        y = non_descendants[(turn + i) % len(non_descendants)]
        if not separate(search, related, non_ancestors, x, y, parents):
            return
    for y in members(others & ~non_ancestors[x]):  # Step 5
        separate(search, related, non_ancestors, x, y, parents)


def separate(search, related, non_ancestors, x, y, parents):
    """Whether x and y are apart, after a question given those parents that matter to y."""
    graph = search.graph
    if not contains(graph[x], y):
        return True
    given = parents & reached(graph, y, minus(all_nodes(graph), x))  # Step 6
    given = reached(related, y, given)
    if not search.separate(x, y, given):
        return False
    for z in members(graph[x] & graph[y] & ~given & ~non_ancestors[x]):  # Step 1
        if not search.separate(x, z, given) and not search.separate(z, y, given):
            for v in members(plus(plus(given, x), y)):
                non_ancestors[v] = plus(non_ancestors[v], z)
    return True


def reached(graph, start, among):
    """Those of `among` that a path through them joins to `start`."""
    found = frontier = graph[start] & among
    while not is_empty(frontier):
        frontier = union_over(graph, frontier) & among & ~found
        found = found | frontier
    return found


parents_first = pit_ref.algorithm(search=find_parents, name="parents-first")
