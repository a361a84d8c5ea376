"""The DAGs of an equivalence class, one by one, and what those that fit some knowledge share.

This is the truth that learners with knowledge are held to, so it uses none of Meek's rules.
"""

from collections.abc import Iterator
from functools import reduce
from operator import and_

from pit_ref.graphs.dag import Dag
from pit_ref.graphs.knowledge import Constraints
from pit_ref.sets import NodeSet, contains, members, minus, node_set, plus


def class_members(dag: Dag) -> Iterator[Dag]:
    """Reversing an arrow whose ends have the same other parents stays within the class, and such
    steps reach all of it (Chickering 1995).

    >>> [str(each) for each in class_members(Dag.from_edges(3, [(0, 1), (1, 2)]))]
    ['0>1 1>2', '1>0 1>2', '1>0 2>1']
    """
    return map(Dag, _reversals(dag.parents, (1 << dag.n) - 1))


def fits(dag: Dag, constraints: Constraints) -> bool:
    rows = zip(dag.parents, *constraints, strict=True)
    return not any(parents & ~possible or known & ~parents for parents, possible, known in rows)


def shared_arrows(dag: Dag, constraints: Constraints) -> tuple[NodeSet, ...]:
    """The arrows of every DAG in this one's class that fits, as this one must.

    Each group of nodes that reversible edges join is listed apart, as the others do not affect it.
    """
    shared, possible, seen = list(dag.parents), constraints.possible, 0
    for v in range(dag.n):
        if dag.parents[v] != dag.compelled[v] and not contains(seen, v):
            group = _group(dag, v)
            seen |= group
            nodes = list(members(group))
            listed = _reversals(dag.parents, group)
            fitting = [each for each in listed if not any(each[b] & ~possible[b] for b in nodes)]
            for b in nodes:
                shared[b] = reduce(and_, (each[b] for each in fitting))
    return tuple(shared)


def _group(dag: Dag, v: int) -> NodeSet:
    fixed, found = Dag(dag.compelled).skeleton, [v]
    for node in found:
        found += [w for w in members(dag.skeleton[node] & ~fixed[node]) if w not in found]
    return node_set(found)


def _reversals(start: tuple[NodeSet, ...], among: NodeSet) -> Iterator[tuple[NodeSet, ...]]:
    found, seen = [start], {start}
    for parents in found:
        yield parents
        for b in members(among):
            for a in members(parents[b]):
                if minus(parents[b], a) == parents[a]:
                    turned = list(parents)
                    turned[a], turned[b] = plus(parents[a], b), parents[a]
                    if (member := tuple(turned)) not in seen:
                        seen.add(member)
                        found.append(member)
