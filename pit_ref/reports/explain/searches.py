"""One search in words: what line 7 proposed, and what line 8 answered."""

import inspect
from collections.abc import Mapping, Sequence

from pit_ref.algorithms.rules import Algorithm
from pit_ref.learning.trace import Step
from pit_ref.reports.explain.prose import MOST_LINES, braced, listed, side_by_side
from pit_ref.reports.explain.replay import Replay
from pit_ref.wording import shown

_SECOND_PHASE = (
    "FCI's second phase searches again, with Possible-D-SEP(X) in place of Adj(X): the nodes that "
    "X reaches through colliders and triangles."
)


def notation_section(algorithms: Sequence[Algorithm]) -> list[str]:
    texts = (inspect.getdoc(rule) or "" for algorithm in algorithms for rule in algorithm.notation)
    lines = dict.fromkeys(shown(line) for text in texts for line in text.splitlines() if line)
    if any(algorithm.second_phase for algorithm in algorithms):
        lines[_SECOND_PHASE] = None
    return ["Notation, for the search of X – Y from X at level m", *lines] if lines else []


def compared(steps: Mapping[Replay, Step | str], most: int | None = MOST_LINES) -> list[str]:
    """One moment of each algorithm: its search, or the reason why it had none."""
    return side_by_side(
        {
            replay.name: [step]
            if isinstance(step, str)
            else [*_proposal(replay.algorithm, step), answers(replay, step, most)]
            for replay, step in steps.items()
        }
    )


def answers(replay: Replay, step: Step, most: int | None) -> str:
    parts = []
    for answer, word in ((False, "dependent"), (True, "independent")):
        if sets := [braced(q.given) for q in step.questions if q.independent == answer]:
            parts.append(f"{word} given {listed(sets, most)}")
    removed = ": edge removed" if replay.removal(step) is not None else ""
    return "; ".join(parts) + removed or "nothing to try"


def window_start(algorithm: Algorithm, step: Step) -> str:
    """The sum that gave the smallest size."""
    formula, m = algorithm.credit.replace("(X)", f"({shown(step.x)})"), step.level
    sign = "=" if len(step.credited) <= m else "<"
    return f"m − |{formula}| = {m} − |{braced(step.credited)}| {sign} {step.smallest}"


def _proposal(algorithm: Algorithm, step: Step) -> list[str]:
    if not step.level or algorithm.search:
        return []
    sets = f"candidates {braced(step.candidates)}"
    if algorithm.rule.blocks:
        sets = f"W = {braced(step.triggers)}, B = {braced(step.blockers)}, {sets}"
    window = [f"sizes of U start at {window_start(algorithm, step)}"] if step.credited else []
    pool = "Possible-D-SEP" if step.second_phase else "Adj"
    return [f"{pool}({shown(step.x)}) = {braced(step.neighbours)}", sets, *window]
