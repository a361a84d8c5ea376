"""What a user should know about a result."""

from collections.abc import Iterator, Sequence

from pit_ref.learning.result import Pair, Result
from pit_ref.wording import counted, joined, some

UNFINISHED = {"seconds": "time limit", "memory": "limit on memory", "max_tests": "limit on tests"}


def cut_short_note(limit: str, hubs: Sequence[object]) -> str:
    if limit in UNFINISHED:
        return (
            f"Cut short by the {UNFINISHED[limit]}: some edges may be false, and none was directed."
        )
    if limit == "max_size":
        return "Cut short by the limit on conditioning size: some edges may be false."
    place = some(hubs) if len(hubs) <= 5 else f"{len(hubs):,} nodes, such as {hubs[0]}"
    return (
        f"Cut short at {place}: too many neighbours to try every set. Their edges were searched "
        "further only from the other end, so some may be false. To go on, raise max_sets."
    )


def graph_notes(result: Result, obstacles: list[Pair]) -> Iterator[str]:
    if obstacles:
        yield (
            f"No DAG has exactly this graph: however {_listed(obstacles)} are directed, they form "
            "a cycle or a collider that the tests did not find. They are listed as conflicts. A "
            "hidden common cause, feedback or a wrong test can do this."
        )
    if result.untested:
        yield (
            f"Untested, since no test could answer: {_listed(result.untested)}. Nothing shows that "
            "such an edge is real, and no arrow rests on it."
        )
    if result.disagreements:
        yield (
            f"The data disagree with the knowledge about {_listed(result.disagreements)}. The "
            "result follows the knowledge."
        )
    if result.undirected_edges and not (
        result.directed_edges or result.conflicts or result.cut_short
    ):
        yield (
            "No edge is directed: no collider A → C ← B was found, and without one, graphs with "
            "opposite arrows imply the same independences."
        )


def expected_by_chance(result: Result, alpha: float) -> int:
    """An estimate of the false edges that unrelated pairs leave, on the high side.

    A share α of those pairs fails the first test, and then few have a p-value far below α.
    """
    unrelated = len(result.sepsets) - result.sepsets.count_nonempty()
    weak = sum(p > alpha / 20 for p in result.p_values.values())
    return round(min(unrelated * alpha / (1 - alpha), weak / 0.95, len(result.p_values)))


def chance_note(expected: int, alpha: float) -> str:
    return (
        f"Expect up to about {counted(expected, 'edge')} by chance alone: a test at alpha "
        f"{alpha:g} joins that share of all unrelated pairs. Suspect those with the largest "
        "p-values; a smaller alpha gives fewer."
    )


def _listed(pairs: list[Pair]) -> str:
    return some([joined(a, b) for a, b in pairs], 8)
