"""Why a false edge survives: line 7 never proposes a set that would remove it."""

from collections.abc import Hashable
from itertools import combinations, islice

from pit_ref.learning.trace import Nodes, Step
from pit_ref.reports.explain.prose import braced, listed
from pit_ref.reports.explain.replay import Moment, Replay, Round
from pit_ref.reports.explain.searches import window_start
from pit_ref.wording import joined, shown

MAX_SKIPPED = 10_000  # Sets to try in looking for one that a window skipped


def survival_section(replay: Replay, a: Hashable, b: Hashable) -> list[str]:
    """Empty unless the run kept a – b, though some set separates them."""
    given = replay.separator(a, b)
    if given is None or not replay.finished or (a, b) in replay.result.sepsets:
        return []
    steps, story = replay.searches(a, b), [_never_tried(replay, a, b, given)]
    for moment, step in steps.items():
        before = steps.get(moment._replace(round=Round(False, step.level - 1)))
        if (
            replay.algorithm.credit
            and before
            and (skipped := _skipped_separator(replay, step)) is not None
        ):
            story = [*_change(before, step), *_skip(replay, moment, before, skipped)]
            break
    numbered = (f"{i}. {sentence}" for i, sentence in enumerate(story, 1))
    return [f"Why {replay.name} keeps {joined(a, b)}", *(numbered if story[1:] else story)]


def _never_tried(replay: Replay, a: Hashable, b: Hashable, given: list[Hashable]) -> str:
    answers = (q for step in replay.searches(a, b).values() for q in step.questions)
    if found := next((q for q in answers if q.independent), None):
        return f"They were found independent given {braced(found.given)}, but the edge stayed."
    return f"No set that was tried separates them. {braced(given)} would, and was never tried."


def _skipped_separator(replay: Replay, step: Step) -> Nodes | None:
    """A U that separates the pair, and is too small for the window."""
    oracle, sizes = replay.oracle, range(step.smallest)
    subsets = islice(
        (u for size in sizes for u in combinations(step.candidates, size)), MAX_SKIPPED
    )
    return next((u for u in subsets if oracle.independent(step.x, step.y, step.blockers + u)), None)


def _change(before: Step, step: Step) -> list[str]:
    lost = [v for v in before.common_neighbours if v not in step.common_neighbours]
    gone = [joined(step.y if v in step.neighbours else step.x, v) for v in lost]
    cause = f", with {listed(gone, separator=' and ')} gone" if gone else ""
    return [
        f"At level {before.level}, {shown(step.x)} and {shown(step.y)} have "
        f"{_common(before)}. No set tried separates them.",
        f"At level {step.level}{cause}, they have {_common(step)}. So the candidates of "
        f"{shown(step.x)} go from {braced(before.candidates)} to {braced(step.candidates)}.",
    ]


def _common(step: Step) -> str:
    if not step.common_neighbours:
        return "no common neighbour"
    return f"the common neighbours {braced(step.common_neighbours)}"


def _skip(replay: Replay, moment: Moment, before: Step, skipped: Nodes) -> list[str]:
    step, algorithm = replay.steps[moment], replay.algorithm
    given = braced(v for v in replay.nodes if v in step.blockers + skipped)
    lines = [
        f"U = {braced(skipped)} would remove the edge: they are independent given B ∪ U = {given}.",
        f"But sizes of U start at {window_start(algorithm, step)}, so it is skipped.",
    ]
    accounted = {*step.candidates, *step.blockers}
    if overlooked := [
        shown(v) for v in before.candidates if v in step.neighbours and v not in accounted
    ]:
        lines.append(
            f"That sum overlooks {listed(overlooked)}, "
            "which left the candidates without entering B."
        )
    if algorithm.repair:
        repair = Replay(replay.dag, algorithm.repair, replay.max_tests, replay.knowledge)
        if (mended := repair.steps.get(moment)) and mended.smallest < step.smallest:
            lines.append(
                "The repair counts every neighbour that left: "
                f"{window_start(repair.algorithm, mended)}."
            )
    return lines
