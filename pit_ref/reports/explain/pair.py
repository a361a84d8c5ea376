"""The story of one pair: the truth, each of its searches, and how it ends."""

from collections.abc import Hashable, Sequence

from pit_ref.learning.trace import Step
from pit_ref.reports.explain.prose import braced, indented, side_by_side
from pit_ref.reports.explain.replay import Moment, Replay
from pit_ref.reports.explain.searches import compared
from pit_ref.wording import counted, joined, marked, shown


def pair_section(
    replays: Sequence[Replay], a: Hashable, b: Hashable, most: int | None
) -> list[str]:
    searches = {replay: replay.searches(a, b) for replay in replays}
    lines = [f"The pair {joined(a, b)}", _truth(replays[0], a, b)]
    idle: set[int] = set()  # The ends whose latest search asked nothing
    for moment in sorted({moment for own in searches.values() for moment in own}):
        asked = any(own[moment].questions for own in searches.values() if moment in own)
        if asked or moment.x not in idle or most is None:
            lines += moment_lines(searches, moment, most)
        idle = idle - {moment.x} if asked else idle | {moment.x}
    return lines + side_by_side({r.name: _fate(r, searches[r], a, b) for r in replays})


def moment_lines(
    searches: dict[Replay, dict[Moment, Step]], moment: Moment, most: int | None
) -> list[str]:
    x = next(iter(searches)).nodes[moment.x]
    found = {r: own.get(moment) or _absence(r, own, moment) for r, own in searches.items()}
    lines = compared(found, most)
    heading = f"{str(moment.round).capitalize()}, from {shown(x)}:"
    return [f"{heading} {lines[0]}"] if len(lines) == 1 else [heading, *indented(lines)]


def _truth(replay: Replay, a: Hashable, b: Hashable) -> str:
    for tail, head in ((a, b), (b, a)):
        if replay.dag.has_edge(tail, head):
            return f"The DAG has {joined(tail, head, directed=True)}, so no set separates them."
    if (given := replay.separator(a, b)) is None:
        return "They are not adjacent in the DAG, but only a set with hidden nodes separates them."
    return f"They are not adjacent in the DAG: {braced(given)} separates them."


def _absence(replay: Replay, searches: dict[Moment, Step], moment: Moment) -> str:
    if any(step.removed for earlier, step in searches.items() if earlier < moment):
        return "no search: the edge is gone"
    if not replay.finished and moment > replay.last_moment:
        return "no search: the run was stopped"
    algorithm, (second_phase, level) = replay.algorithm, moment.round
    if second_phase or algorithm.search or replay.knowledge or not algorithm.rule.seeks_parents:
        return "no search"
    x = shown(replay.nodes[moment.x])
    return f"no search: {x} has at most {counted(level, 'neighbour')}"


def _fate(replay: Replay, searches: dict[Moment, Step], a: Hashable, b: Hashable) -> list[str]:
    if (a, b) in replay.result.sepsets:
        return ["The edge is removed."]
    if not replay.finished:
        return ["The edge was still there when the run was stopped."]
    marks = replay.result.marks
    tail, head = (b, a) if (b, a) in replay.result.directed_edges else (a, b)
    fate = f"The edge stays, as {marked(tail, head, marks[head, tail] + marks[tail, head])}."
    last = {step.x: step.level for step in searches.values()}
    if replay.algorithm.search or replay.algorithm.second_phase or len(last) < 2:
        return [fate]
    return [
        f"Too few neighbours are left to search from {shown(a)} past level {last[a]}, "
        f"or from {shown(b)} past level {last[b]}.",
        fate,
    ]
