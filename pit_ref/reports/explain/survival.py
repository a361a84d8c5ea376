"""Why a false edge survives: the printed size window skips the set that would remove it."""

from collections.abc import Hashable

from pit_ref.reports.explain.prose import braced, listed
from pit_ref.reports.explain.replay import Moment, Names, Replay
from pit_ref.reports.explain.searches import credit, window_start
from pit_ref.wording import joined, shown


def survival_section(replay: Replay, a: Hashable, b: Hashable) -> list[str]:
    """Empty unless the run kept a – b, and skipped a set that separates them."""
    moments = replay.moments(a, b)
    if replay.finished and not any(moment.step.removed for moment in moments.values()):
        for turn, moment in moments.items():
            if (skipped := replay.skipped_separator(moment)) is not None:
                before = moments[turn._replace(level=turn.level - 1)]
                story = [*_change(before, moment), *_skip(replay, moment, skipped)]
                numbered = (f"{i}. {sentence}" for i, sentence in enumerate(story, 1))
                return [f"Why {replay.name} keeps {joined(a, b)}", *numbered]
    return []


def _change(before: Moment, now: Moment) -> list[str]:
    step = now.step
    lost = [v for v in before.common if v not in now.common]
    gone = [joined(step.y if v in now.neighbours else step.x, v) for v in lost]
    cause = f", with {listed(gone, separator=' and ')} gone" if gone else ""
    return [
        f"At level {before.step.level}, {shown(step.x)} and {shown(step.y)} have "
        f"{_common(before)}. No set tried separates them.",
        f"At level {step.level}{cause}, they have {_common(now)}. So the candidates of "
        f"{shown(step.x)} go from {braced(before.step.candidates)} to {braced(step.candidates)}.",
    ]


def _common(moment: Moment) -> str:
    if not moment.common:
        return "no common neighbour"
    return f"the common neighbours {braced(moment.common)}"


def _skip(replay: Replay, moment: Moment, skipped: Names) -> list[str]:
    step, printed = moment.step, replay.algorithm
    repaired = printed._replace(printed=False)
    given = braced(v for v in replay.nodes if v in step.blockers + skipped)
    overlooked = [shown(v) for v in credit(repaired, moment)[1] if v not in step.blockers]
    start = window_start(printed, moment, step.smallest)
    repair = window_start(repaired, moment, moment.repaired_smallest)
    return [
        f"U = {braced(skipped)} would remove the edge: they are independent given B ∪ U = {given}.",
        f"But sizes of U start at {start}, so it is skipped.",
        f"That sum overlooks {listed(overlooked)}, which left the candidates without entering B.",
        f"The repair counts every neighbour that left: {repair}.",
    ]
