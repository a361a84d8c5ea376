"""A run as a whole: its outcome, its levels and its orientation."""

from collections import defaultdict
from collections.abc import Sequence

import networkx as nx

from pit_ref.graphs.comparison import links
from pit_ref.graphs.knowledge import Knowledge
from pit_ref.graphs.reading.typed import typed
from pit_ref.learning.trace import Step
from pit_ref.reports.explain.derivation import LEGEND, marks_account
from pit_ref.reports.explain.prose import (
    MOST_ITEMS,
    braced,
    clipped,
    indented,
    listed,
    side_by_side,
)
from pit_ref.reports.explain.replay import Replay, Round, hidden_nodes
from pit_ref.reports.explain.searches import answers
from pit_ref.wording import counted, joined, shown


def dag_section(dag: nx.DiGraph, knowledge: Knowledge | None, most: int | None) -> list[str]:
    hidden = hidden_nodes(dag)
    edges = [f"{typed(a)}>{typed(b)}" for a, b, _ in links(dag)]
    return [
        f"The DAG: {counted(len(dag), 'node')}, {counted(len(edges), 'edge')}",
        f"edges: {listed(edges, most and MOST_ITEMS, ' ') or 'none'}",
        f"order: {listed([typed(node) for node in dag], most and MOST_ITEMS, ' ')}",
        *([f"hidden: {listed([typed(node) for node in hidden], None, ' ')}"] if hidden else []),
        *([shown(knowledge)] if knowledge else []),
    ]


def outcome_section(replays: Sequence[Replay]) -> list[str]:
    if not replays:
        return []
    width = max(len(replay.name) for replay in replays) + 2
    lines = [f"{replay.name + ':':{width}}{_outcome(replay)}" for replay in replays]
    for replay in replays:
        if replay.hidden and not replay.algorithm.allows_hidden:
            lines.append(f"{replay.name} assumes that nothing is hidden. It is held to the PAG.")
    return ["Outcome", *lines]


def levels_section(replays: Sequence[Replay], most: int | None) -> list[str]:
    """With no limit, every search that asked a question is shown."""
    levels: dict[Round, dict[str, list[Step]]] = defaultdict(lambda: {r.name: [] for r in replays})
    for replay in replays:
        for moment, step in replay.steps.items():
            if step.questions:
                levels[moment.round][replay.name].append(step)
    lines = ["Level by level"]
    for level, steps in sorted(levels.items()):
        accounts = {replay.name: _level(replay, steps[replay.name], most) for replay in replays}
        for replay in replays:
            if not replay.finished and level >= replay.last_moment.round:
                reached = accounts[replay.name] if level == replay.last_moment.round else []
                accounts[replay.name] = [*reached, "stopped"]
        lines += [f"{str(level).capitalize()}:", *indented(side_by_side(accounts))]
    return lines if levels else []


def orientation_section(replays: Sequence[Replay], most: int | None) -> list[str]:
    if not (replays and all(replay.finished for replay in replays)):
        return []
    legend = LEGEND if any(replay.result.is_pag for replay in replays) else []
    accounts = {r.name: (marks_account if r.result.is_pag else _arrows)(r, most) for r in replays}
    return ["Orientation", *legend, *side_by_side(accounts)]


def _outcome(replay: Replay) -> str:
    result = replay.result
    if not replay.finished:
        tests = sum(len(step.questions) for step in replay.steps.values())
        return (
            f"stopped in {replay.last_moment.round} after {counted(tests, 'test')}; "
            "a larger --max-tests lets it go on"
        )
    wrong = [f"{fault.value} {link}" for link, fault in replay.faults.items()]
    verdict = (
        f"WRONG, with the {listed(wrong, 10)}"
        if wrong
        else "correct"
        if replay.knowledge
        else f"the true {'PAG' if replay.is_held_to_pag else 'CPDAG'}"
    )
    return f"{verdict}, in {counted(result.n_tests, 'test')} ({result.n_distinct_tests:,} distinct)"


def _level(replay: Replay, steps: list[Step], most: int | None) -> list[str]:
    removals = [(s, given) for s in steps if (given := replay.removal(s)) is not None]
    tests = sum(len(step.questions) for step in steps)
    total = f"{counted(tests, 'test')}, {counted(len(removals), 'edge')} removed"
    if most is None:
        return [*(f"{joined(s.x, s.y)}: {answers(replay, s, None)}" for s in steps), total]
    lines = [f"{joined(s.x, s.y)} goes, given {braced(given)}" for s, given in removals]
    return [*clipped(lines, most), total]


def _arrows(replay: Replay, most: int | None) -> list[str]:
    result, colliders = replay.result, replay.colliders
    arrows = set(result.directed_edges)
    lines = [
        f"collider {joined(x, z, True)} ← {shown(y)}, {replay.why_collider(x, z, y)}"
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
