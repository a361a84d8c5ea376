"""One search in words: what line 7 proposed, and what line 8 answered."""

from collections.abc import Hashable, Iterable, Mapping

from pit_ref.algorithms.rules import ALGORITHMS, Algorithm, Rule
from pit_ref.learning.trace import Step
from pit_ref.reports.explain.prose import MOST_LINES, braced, listed, side_by_side
from pit_ref.reports.explain.replay import Moment
from pit_ref.wording import shown

_BLOCKING = [
    "BPIT tests B ∪ U, for sets U of up to m candidates: the neighbours of X in W.",
    "W holds the common neighbours of X and Y, and all that they reach without passing X or Y.",
    "B blocks the paths outside W. P holds the neighbours of X on a path to Y.",
]
_NOTATION = {
    Rule.PC: ["PC tests sets of m candidates: the neighbours of X."],
    Rule.PIT: ["PIT tests sets of m candidates: the neighbours of X on a path to Y."],
    Rule.BPIT: _BLOCKING,
    Rule.OPT_BPIT: [*_BLOCKING, "W̄ is W as it was in the search before."],
}


def notation_section(algorithms: Iterable[Algorithm]) -> list[str]:
    lines = (line for algorithm in algorithms for line in _NOTATION[algorithm.rule])
    return ["Notation, for the search of X – Y from X at level m", *dict.fromkeys(lines)]


def compared(moments: Mapping[str, Moment | str], most: int | None = MOST_LINES) -> list[str]:
    """One turn of each algorithm: its search, or the reason why it had none."""
    return side_by_side(
        {
            name: [moment] if isinstance(moment, str) else _search(ALGORITHMS[name], moment, most)
            for name, moment in moments.items()
        }
    )


def answers(step: Step, most: int | None) -> str:
    failed = [braced(given) for given, independent in step.questions if not independent]
    parts = [f"dependent given {listed(failed, most)}"] if failed else []
    if step.removed:
        parts.append(f"independent given {braced(step.questions[-1].given)}: edge removed")
    return "; ".join(parts) or "nothing to try"


def credit(algorithm: Algorithm, moment: Moment) -> tuple[str, list[Hashable]]:
    """The neighbours by which U may fall short of m: as a formula, and by name."""
    step = moment.step
    if algorithm.printed:
        formula, credited = f"B ∩ Adj({shown(step.x)})", set(step.blockers)
    else:
        formula, credited = "P ∖ W", set(moment.on_paths) - set(step.triggers)
    if algorithm.rule is Rule.OPT_BPIT:
        formula, credited = f"({formula}) ∩ W̄", credited & set(moment.old_triggers)
    return formula, [name for name in moment.neighbours if name in credited]


def window_start(algorithm: Algorithm, moment: Moment, smallest: int) -> str:
    """The sum that gave `smallest`."""
    formula, credited = credit(algorithm, moment)
    m = moment.step.level
    sign = "=" if len(credited) <= m else "<"
    return f"m − |{formula}| = {m} − |{braced(credited)}| {sign} {smallest}"


def _search(algorithm: Algorithm, moment: Moment, most: int | None) -> list[str]:
    step = moment.step
    return [*(_proposal(algorithm, moment) if step.level else []), answers(step, most)]


def _proposal(algorithm: Algorithm, moment: Moment) -> list[str]:
    step = moment.step
    neighbours = f"Adj({shown(step.x)}) = {braced(moment.neighbours)}"
    candidates = braced(step.candidates)
    if algorithm.rule in (Rule.PC, Rule.PIT):
        return [neighbours, f"candidates {candidates}"]
    sets = f"W = {braced(step.triggers)}, B = {braced(step.blockers)}, candidates {candidates}"
    lines = [neighbours, sets]
    if moment.repaired_smallest == step.smallest == step.level:
        return lines
    return [*lines, f"sizes of U start at {window_start(algorithm, moment, step.smallest)}"]
