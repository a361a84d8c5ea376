"""A run as a whole: its outcome, its levels and its orientation."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

import networkx as nx

from pit_ref.graphs.comparison import links
from pit_ref.graphs.knowledge import Knowledge
from pit_ref.graphs.reading.typed import typed
from pit_ref.learning.trace import Step
from pit_ref.reports.explain.prose import (
    MOST_ITEMS,
    braced,
    clipped,
    indented,
    listed,
    side_by_side,
)
from pit_ref.reports.explain.replay import Replay
from pit_ref.reports.explain.searches import answers
from pit_ref.wording import counted, joined, shown


def dag_section(dag: nx.DiGraph, knowledge: Knowledge | None, most: int | None) -> list[str]:
    edges = [f"{typed(a)}>{typed(b)}" for a, b, _ in links(dag)]
    return [
        f"The DAG: {counted(len(dag), 'node')}, {counted(len(edges), 'edge')}",
        f"edges: {listed(edges, most and MOST_ITEMS, ' ') or 'none'}",
        f"order: {listed([typed(node) for node in dag], most and MOST_ITEMS, ' ')}",
        *([shown(knowledge)] if knowledge else []),
    ]


def outcome_section(replays: Sequence[Replay]) -> list[str]:
    if not replays:
        return []
    width = max(len(replay.name) for replay in replays) + 2
    return ["Outcome", *(f"{replay.name + ':':{width}}{_outcome(replay)}" for replay in replays)]


def levels_section(replays: Sequence[Replay], most: int | None) -> list[str]:
    """With no limit, every search that asked a question is shown."""
    levels: dict[int, dict[str, list[Step]]] = defaultdict(lambda: {r.name: [] for r in replays})
    for replay in replays:
        for step in replay.steps.values():
            if step.questions:
                levels[step.level][replay.name].append(step)
    lines = ["Level by level"]
    for level, steps in sorted(levels.items()):
        accounts = {replay.name: _level(replay, steps[replay.name], most) for replay in replays}
        for replay in replays:
            if not replay.finished and level >= _last_level(replay):
                reached = accounts[replay.name] if level == _last_level(replay) else []
                accounts[replay.name] = [*reached, "stopped"]
        lines += [f"Level {level}:", *indented(side_by_side(accounts))]
    return lines if levels else []


def orientation_section(replays: Sequence[Replay], most: int | None) -> list[str]:
    if not (replays and all(replay.finished for replay in replays)):
        return []
    return ["Orientation", *side_by_side({r.name: _orientation(r, most) for r in replays})]


def _outcome(replay: Replay) -> str:
    result = replay.result
    if not replay.finished:
        tests = sum(len(step.questions) for step in replay.steps.values())
        return (
            f"stopped in level {_last_level(replay)} after {counted(tests, 'test')}; "
            "a larger --max-tests lets it go on"
        )
    wrong = [f"{fault.value} {link}" for link, fault in replay.faults.items()]
    verdict = (
        f"WRONG, with the {listed(wrong, 10)}"
        if wrong
        else "correct"
        if replay.knowledge
        else "the true CPDAG"
    )
    return f"{verdict}, in {counted(result.n_tests, 'test')} ({result.n_distinct_tests:,} distinct)"


def _last_level(replay: Replay) -> int:
    return max(replay.steps).level if replay.steps else 0


def _level(replay: Replay, steps: list[Step], most: int | None) -> list[str]:
    removals = [(s, given) for s in steps if (given := replay.removal(s)) is not None]
    tests = sum(len(step.questions) for step in steps)
    total = f"{counted(tests, 'test')}, {counted(len(removals), 'edge')} removed"
    if most is None:
        return [*(f"{joined(s.x, s.y)}: {answers(replay, s, None)}" for s in steps), total]
    lines = [f"{joined(s.x, s.y)} goes, given {braced(given)}" for s, given in removals]
    return [*clipped(lines, most), total]


def _orientation(replay: Replay, most: int | None) -> list[str]:
    result = replay.result
    arrows = set(result.directed_edges)
    skeleton = nx.Graph(result.directed_edges + result.undirected_edges)
    colliders = [
        (x, z, y)
        for z in filter(skeleton.has_node, replay.nodes)
        for x, y in combinations(sorted(skeleton[z], key=replay.index.__getitem__), 2)
        if not skeleton.has_edge(x, y) and z not in result.sepsets[x, y]
    ]
    lines = [
        f"collider {joined(x, z, True)} ← {shown(y)}, as {shown(z)} is not in "
        f"{braced(sorted(result.sepsets[x, y], key=replay.index.__getitem__))}"
        + ("" if {(x, z), (y, z)} <= arrows else "; but an opposite arrow came first, and stays")
        for x, z, y in colliders
    ]
    drawn = {(tail, z) for x, z, y in colliders for tail in (x, y)}
    forced = [joined(a, b, True) for a, b in result.directed_edges if (a, b) not in drawn]
    cause = "the knowledge and " if replay.knowledge else ""
    undirected = [joined(a, b) for a, b in result.undirected_edges]
    return [
        *(clipped(lines, most) or ["no collider"]),
        f"by {cause}Meek's rules: {listed(forced, most and MOST_ITEMS) or 'none'}",
        f"left undirected: {listed(undirected, most and MOST_ITEMS) or 'none'}",
    ]
