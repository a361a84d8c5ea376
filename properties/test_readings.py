"""Two other ways to read printed BPIT. Neither saves Theorem 1 or Proposition 1."""

from functools import partial

from pit_ref import algorithm, claim, evidence
from pit_ref.algorithms.blocking import triggers_and_blockers
from pit_ref.sets import lowest, members, minus, next_subset, size
from pit_ref.strategies import dags

reading = partial(claim, examples=dags(max_nodes=6), evidence=[evidence.hunt], recorded="refuted")


def printed_bpit(frozen, in_pc_order):
    def search(search):
        graph = search.graph
        for m in range(len(graph)):
            before = graph.copy() if frozen else graph
            for x in range(len(graph)):
                for y in members(graph[x]):
                    triggers, blockers = triggers_and_blockers(before, x, y)
                    pool = minus(graph[x], y)
                    smallest = max(0, m - size(blockers & pool))
                    if in_pc_order:
                        as_pc_meets_them(search, x, y, m, pool, triggers, blockers, smallest)
                    else:
                        for count in range(smallest, m + 1):
                            search.try_sets(x, y, triggers & pool, count, blockers)

    return algorithm(search=search, name="frozen-bpit" if frozen else "pc-ordered-bpit")


def as_pc_meets_them(search, x, y, m, pool, triggers, blockers, smallest):
    """Each of PC's sets in turn stands for its part in W. No part is tried twice."""
    more, subset, tried = size(pool) >= m, lowest(pool, min(m, size(pool))), [pool][:0]
    while more:
        part = subset & triggers
        if size(part) >= smallest and part not in tried:
            tried.append(part)
            if search.separate(x, y, blockers | part):
                return
        more, subset = next_subset(pool, subset)


FROZEN, PC_ORDERED = printed_bpit(True, False), printed_bpit(False, True)


@reading(id="readings/frozen-graph")
def theorem_1_with_a_frozen_graph(case):
    """Printed BPIT returns the CPDAG if W and B come from the graph as it was before the level, as
    section 3.2 has it."""
    return case.run(FROZEN).correct


@reading(id="readings/pc-order")
def proposition_1_in_the_order_of_pc(case):
    """Printed BPIT needs no more tests than pc if it meets its sets in the order that PC does, as
    the proof of Proposition 1 has it."""
    return case.run(PC_ORDERED).n_tests <= case.run("pc").n_tests
