"""The sections put together, and the picture that goes with them."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

import networkx as nx

from pit_ref.algorithms.rules import Algorithm
from pit_ref.errors import InputError
from pit_ref.graphs.knowledge import Knowledge
from pit_ref.reports.explain import overview
from pit_ref.reports.explain.pair import pair_section
from pit_ref.reports.explain.parting import parting_section
from pit_ref.reports.explain.prose import MOST_LINES, page
from pit_ref.reports.explain.replay import MAX_TESTS, Replay
from pit_ref.reports.explain.searches import notation_section
from pit_ref.reports.explain.survival import survival_section
from pit_ref.wording import counted

if TYPE_CHECKING:
    from pit_ref.pictures.picture import Picture


class Explanation:
    """Up to two algorithms on a DAG. The pair in focus is the one given, or the first at fault."""

    def __init__(
        self,
        dag: nx.DiGraph,
        algorithms: Sequence[str | Algorithm],
        pair: tuple[Hashable, Hashable] | None = None,
        max_tests: int = MAX_TESTS,
        knowledge: Knowledge | None = None,
    ) -> None:
        self.dag, self.knowledge = dag, knowledge
        self.replays = [Replay(dag, each, max_tests, knowledge) for each in algorithms]
        at_fault = (
            tuple(node for node in dag if node in link[:2])
            for replay in self.replays
            for link in replay.faults
        )
        self.pair = pair or next(at_fault, ())

    def text(self, everything: bool = False) -> str:
        """With `everything`, each question is shown and no list is cut short."""
        replays, most = self.replays, None if everything else MOST_LINES
        details = []
        if self.pair and replays:
            a, b = self.pair
            details += [survival_section(replay, a, b) for replay in replays]
            details.append(pair_section(replays, a, b, most))
        if len(replays) == 2:
            details.append(parting_section(replays[0], replays[1], self.pair, most))
        return page(
            [
                overview.dag_section(self.dag, self.knowledge, most),
                overview.outcome_section(replays),
                notation_section([replay.algorithm for replay in replays]) if details else [],
                *details,
                overview.levels_section(replays, most),
                overview.orientation_section(replays, most),
            ]
        )

    def picture(self) -> "Picture":
        """The DAG beside the result of each run that finished, with the costs if none is wrong."""
        from pit_ref.pictures.marking import difference_picture

        all_correct = not any(replay.faults for replay in self.replays)
        learned = {}
        for result in (replay.result for replay in self.replays if replay.finished):
            cost = f": {counted(result.n_tests, 'test')}, {result.n_distinct_tests:,} distinct"
            learned[result.algorithm + (cost if all_correct else "")] = result.to_networkx()
        if len({replay.is_held_to_pag for replay in self.replays}) > 1:
            raise InputError("one picture cannot hold both a CPDAG and a PAG: draw each by itself")
        expected = self.replays[0].expected if self.replays else None
        return difference_picture(self.dag, learned, self.pair, expected)
