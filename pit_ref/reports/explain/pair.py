"""The story of one pair: the truth, each of its searches, and how it ends."""

from collections.abc import Hashable, Sequence

import networkx as nx

from pit_ref.reports.explain.prose import braced, indented, side_by_side
from pit_ref.reports.explain.replay import Moment, Replay, Turn
from pit_ref.reports.explain.searches import compared
from pit_ref.wording import counted, joined, shown


def pair_section(
    replays: Sequence[Replay], a: Hashable, b: Hashable, most: int | None
) -> list[str]:
    moments = {replay: replay.moments(a, b) for replay in replays}
    lines = [f"The pair {joined(a, b)}", _truth(replays[0].dag, a, b)]
    idle: set[int] = set()  # The ends whose latest search asked nothing
    for turn in sorted({turn for own in moments.values() for turn in own}):
        asked = any(own[turn].step.questions for own in moments.values() if turn in own)
        if asked or turn.x not in idle or most is None:
            lines += turn_lines(moments, turn, most)
        idle = idle - {turn.x} if asked else idle | {turn.x}
    return lines + side_by_side({r.name: _fate(r, moments[r], a, b) for r in replays})


def turn_lines(
    moments: dict[Replay, dict[Turn, Moment]], turn: Turn, most: int | None
) -> list[str]:
    x = next(iter(moments)).nodes[turn.x]
    found = {r.name: own.get(turn) or _absence(r, own, turn) for r, own in moments.items()}
    lines = compared(found, most)
    heading = f"Level {turn.level}, from {shown(x)}:"
    return [f"{heading} {lines[0]}"] if len(lines) == 1 else [heading, *indented(lines)]


def _truth(dag: nx.DiGraph, a: Hashable, b: Hashable) -> str:
    for tail, head in ((a, b), (b, a)):
        if dag.has_edge(tail, head):
            return f"The DAG has {joined(tail, head, directed=True)}, so no set separates them."
    separator = nx.find_minimal_d_separator(dag, a, b)
    given = braced(node for node in dag if node in separator)
    return f"They are not adjacent in the DAG: {given} separates them."


def _absence(replay: Replay, moments: dict[Turn, Moment], turn: Turn) -> str:
    if any(moment.step.removed for earlier, moment in moments.items() if earlier < turn):
        return "no search: the edge is gone"
    if not replay.finished and turn > max(replay.steps, default=Turn(0, 0, 0)):
        return "no search: the run was stopped"
    x = shown(replay.nodes[turn.x])
    return f"no search: {x} has at most {counted(turn.level, 'neighbour')}"


def _fate(replay: Replay, moments: dict[Turn, Moment], a: Hashable, b: Hashable) -> list[str]:
    if any(moment.step.removed for moment in moments.values()):
        return ["The edge is removed."]
    if not replay.finished:
        return ["The edge was still there when the run was stopped."]
    kept = next((edge for edge in ((a, b), (b, a)) if edge in replay.result.directed_edges), None)
    last = {moment.step.x: turn.level for turn, moment in moments.items()}
    return [
        f"Too few neighbours are left to search from {shown(a)} past level {last[a]}, "
        f"or from {shown(b)} past level {last[b]}.",
        f"The edge stays, as {joined(*kept, directed=True) if kept else joined(a, b)}.",
    ]
