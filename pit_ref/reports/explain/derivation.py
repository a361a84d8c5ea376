"""FCI's orientation in words: which rule drew each mark."""

from collections.abc import Iterator
from typing import NamedTuple

from pit_ref.algorithms.zhang import Marking, draw_colliders, draw_round
from pit_ref.checking.due_marks import due_marks
from pit_ref.graphs.comparison import links
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.pag import TAIL
from pit_ref.reports.explain.prose import MOST_ITEMS, clipped, listed
from pit_ref.reports.explain.replay import Replay
from pit_ref.sets import contains, node_set
from pit_ref.wording import shown

LEGEND = [
    "An arrowhead says that its node is no ancestor of the other, and a tail says that it is one.",
    "A circle (o) says that the independences allow both. * stands for any mark.",
]


class _FoundSets(NamedTuple):
    """The separating sets of a run, as the rules read them."""

    replay: Replay

    def includes(self, x: int, z: int, y: int) -> bool:
        nodes = self.replay.nodes
        return nodes[z] in self.replay.result.sepsets[nodes[x], nodes[y]]

    def excludes(self, x: int, z: int, y: int) -> bool:
        return not self.includes(x, z, y)


def marks_account(replay: Replay, most: int | None) -> list[str]:
    """Every edge begins with two circles."""
    first, later = [], list(_later_marks(replay))
    if contains(replay.algorithm.zhang_rules, 0):
        first = [
            f"rule 0: {shown(x)} *→ {shown(z)} ←* {shown(y)}, {replay.why_collider(x, z, y)}"
            for x, z, y in replay.colliders
        ]
    edges = [str(link) for link in links(replay.result.to_networkx())]
    return [
        *(clipped(first, most) or ["rule 0: no collider"]),
        *clipped(later, most and 3 * most),
        f"in the end: {listed(edges, most and MOST_ITEMS) or 'no edges'}",
    ]


def _later_marks(replay: Replay) -> Iterator[str]:
    """Those of rules 1-10, in the rounds in which the run drew them."""
    result, rules = replay.result, replay.algorithm.zhang_rules
    names = list(map(shown, replay.nodes))
    graph, barred = (
        Dag.from_edges(len(replay.nodes), ((replay.index[a], replay.index[b]) for a, b in pairs))
        for pairs in (result.edges, result.conflicts)
    )
    marking = Marking.blank(list(graph.skeleton), _FoundSets(replay))
    marking.barred[:] = barred.skeleton
    draw_colliders(marking, rules)
    while due := due_marks(marking, rules):
        due = [each for each in due if each.rule <= 4] or due  # Rules 8-10 wait for the others.
        heads = set(Dag(tuple(marking.pag.heads)).edges) | {(each.a, each.b) for each in due}
        for each in due:
            a, b = names[each.a], names[each.b]
            arrow = "→" if each.mark == TAIL else "*→"
            yield f"rule {each.rule}: {a} {arrow} {b}, as {each.premise.format(a, b)}"
        draw_round(marking, node_set(each.rule for each in due))
        for x, y in Dag(tuple(marking.pag.heads)).edges:
            if (x, y) not in heads:  # Only rule 4 draws more than the mark that it was asked about.
                yield f"rule 4: {names[x]} *→ {names[y]}, as it goes with that path's collider"
