"""Where two runs on one DAG part, and which searches account for the difference in tests."""

from pit_ref.learning.trace import Nodes, Question
from pit_ref.reports.explain.pair import moment_lines
from pit_ref.reports.explain.prose import clipped, indented
from pit_ref.reports.explain.replay import Moment, Replay
from pit_ref.wording import joined, shown

HEADING = "Where they part"


def differing_moments(one: Replay, other: Replay) -> list[Moment]:
    """The searches with different questions, as far as both runs went."""
    moments = sorted(one.steps.keys() | other.steps.keys())
    for replay in (one, other):
        if not replay.finished:
            moments = [moment for moment in moments if moment <= replay.last_moment]
    return [moment for moment in moments if _questions(one, moment) != _questions(other, moment)]


def parting_section(one: Replay, other: Replay, focus: Nodes, most: int | None) -> list[str]:
    """The search where they part is spelled out, unless it is one of the pair in `focus`."""
    moments = differing_moments(one, other)
    if not moments:
        extent = "" if one.finished and other.finished else ", as far as both went"
        return [HEADING, f"Nowhere: they ask the same questions in the same order{extent}."]
    first = moments[0]
    pair = one.nodes[first.x], one.nodes[first.y]
    searches = {replay: replay.searches(*pair) for replay in (one, other)}
    return [
        HEADING,
        f"They ask the same questions until {_search(one, first)}.",
        *([] if set(pair) == set(focus) else moment_lines(searches, first, most)),
        *_extra_tests(one, other, moments, most),
        *_extra_tests(other, one, moments, most),
    ]


def _extra_tests(one: Replay, other: Replay, moments: list[Moment], most: int | None) -> list[str]:
    counts = {
        moment: (len(_questions(one, moment)), len(_questions(other, moment))) for moment in moments
    }
    extra = {moment: own - theirs for moment, (own, theirs) in counts.items() if own > theirs}
    lines = [
        f"{_search(one, moment)}: {counts[moment][0]:,} against {counts[moment][1]:,}"
        for moment in sorted(extra, key=lambda moment: -extra[moment])
    ]
    heading = f"Searches in which {one.name} runs more tests ({sum(extra.values()):,} more in all):"
    return [heading, *indented(clipped(lines, most))] if lines else []


def _search(replay: Replay, moment: Moment) -> str:
    x, y = replay.nodes[moment.x], replay.nodes[moment.y]
    return f"{moment.round}, {joined(x, y)} from {shown(x)}"


def _questions(replay: Replay, moment: Moment) -> list[Question]:
    return replay.steps[moment].questions if moment in replay.steps else []
