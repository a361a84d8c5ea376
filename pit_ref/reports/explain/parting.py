"""Where two runs on one DAG part, and which searches account for the difference in tests."""

from pit_ref.learning.trace import Question
from pit_ref.reports.explain.pair import turn_lines
from pit_ref.reports.explain.prose import clipped, indented
from pit_ref.reports.explain.replay import Names, Replay, Turn
from pit_ref.wording import joined, shown

HEADING = "Where they part"


def differing_turns(one: Replay, other: Replay) -> list[Turn]:
    """The searches with different questions, as far as both runs went."""
    turns = sorted(one.steps.keys() | other.steps.keys())
    for replay in (one, other):
        if not replay.finished:
            last = max(replay.steps, default=Turn(0, 0, 0))
            turns = [turn for turn in turns if turn <= last]
    return [turn for turn in turns if _questions(one, turn) != _questions(other, turn)]


def parting_section(one: Replay, other: Replay, focus: Names, most: int | None) -> list[str]:
    """The search where they part is spelled out, unless it is one of the pair in `focus`."""
    turns = differing_turns(one, other)
    if not turns:
        extent = "" if one.finished and other.finished else ", as far as both went"
        return [HEADING, f"Nowhere: they ask the same questions in the same order{extent}."]
    first = turns[0]
    pair = one.nodes[first.x], one.nodes[first.y]
    moments = {replay: replay.moments(*pair) for replay in (one, other)}
    return [
        HEADING,
        f"They ask the same questions until {_search(one, first)}.",
        *([] if set(pair) == set(focus) else turn_lines(moments, first, most)),
        *_extra_tests(one, other, turns, most),
        *_extra_tests(other, one, turns, most),
    ]


def _extra_tests(one: Replay, other: Replay, turns: list[Turn], most: int | None) -> list[str]:
    counts = {turn: (len(_questions(one, turn)), len(_questions(other, turn))) for turn in turns}
    extra = {turn: own - theirs for turn, (own, theirs) in counts.items() if own > theirs}
    lines = [
        f"{_search(one, turn)}: {counts[turn][0]:,} against {counts[turn][1]:,}"
        for turn in sorted(extra, key=lambda turn: -extra[turn])
    ]
    heading = f"Searches in which {one.name} runs more tests ({sum(extra.values()):,} more in all):"
    return [heading, *indented(clipped(lines, most))] if lines else []


def _search(replay: Replay, turn: Turn) -> str:
    x, y = replay.nodes[turn.x], replay.nodes[turn.y]
    return f"level {turn.level}, {joined(x, y)} from {shown(x)}"


def _questions(replay: Replay, turn: Turn) -> list[Question]:
    return replay.steps[turn].questions if turn in replay.steps else []
