"""What two learners paid for some DAGs of one size, in a form that adds up."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from pit_ref.comparing.rivals import CALLS, CORRECT, DISTINCT, LARGEST
from pit_ref.graphs.dag import Dag
from pit_ref.harness.batches import Batch

BEST, WORST = 1, -1  # For A. The sign by which a ratio is multiplied before the least is taken


class Extreme(NamedTuple):
    dag: Dag
    questions: tuple[int, int]  # A's and B's

    def rank(self, sign: int) -> tuple[Any, ...]:
        """The least is the most extreme. Among equals it is the simplest."""
        return sign * ratio(*self.questions), simplicity(self.dag)


def ratio(a: Any, b: Any) -> Any:
    """Only a wrong learner asks nothing."""
    return a / np.maximum(b, 1)


def simplicity(dag: Dag) -> tuple[Any, ...]:
    return dag.n, len(dag.edges), dag.edges


def _zeros(length: int = 2) -> np.ndarray:
    return np.zeros(length, np.int64)


@dataclass
class Scorecard:
    """An array of two holds A's figure and B's."""

    # Of the DAGs that were swept or drawn at random, and that both finished
    calls: np.ndarray = field(default_factory=_zeros)
    distinct: np.ndarray = field(default_factory=_zeros)
    outcomes: np.ndarray = field(default_factory=lambda: _zeros(3))  # A's wins, ties and losses
    # Of all, with those that the search chose
    tried: int = 0
    unfinished: np.ndarray = field(default_factory=_zeros)
    wrong: np.ndarray = field(default_factory=_zeros)
    largest: np.ndarray = field(default_factory=_zeros)
    wrong_on: dict[int, Dag] = field(default_factory=dict)  # By side
    extremes: dict[int, Extreme] = field(default_factory=dict)  # By BEST and WORST

    @classmethod
    def of(cls, batch: Batch, costs: np.ndarray, by: int, fair: bool) -> "Scorecard":
        """From costs[side, cost, row]. DAGs that a search chose are no `fair` sample."""
        card, wrong, finished = cls(tried=batch.count), costs[:, CORRECT] == 0, costs[:, CALLS] >= 0
        card.wrong, card.unfinished = wrong.sum(axis=1), (~finished).sum(axis=1)
        card.largest = costs[:, LARGEST].max(axis=1, initial=0)
        for side in np.flatnonzero(card.wrong).tolist():
            card.wrong_on[side] = batch.problem(int(wrong[side].argmax())).dag

        rows = np.flatnonzero(finished.all(axis=0))
        a, b = costs[:, by, rows]
        for sign in (BEST, WORST) if len(rows) else ():
            i = int((sign * ratio(a, b)).argmin())
            card.extremes[sign] = Extreme(batch.problem(int(rows[i])).dag, (int(a[i]), int(b[i])))
        if fair:
            card.calls, card.distinct = (costs[:, cost, rows].sum(1) for cost in (CALLS, DISTINCT))
            card.outcomes = np.array([(a < b).sum(), (a == b).sum(), (a > b).sum()])
        return card

    def add(self, other: "Scorecard") -> None:
        """The order of additions makes no difference."""
        for total in ("calls", "distinct", "outcomes", "tried", "unfinished", "wrong"):
            setattr(self, total, getattr(self, total) + getattr(other, total))
        self.largest = np.maximum(self.largest, other.largest)
        for side, dag in other.wrong_on.items():
            self.wrong_on[side] = min(dag, self.wrong_on.get(side, dag), key=simplicity)
        for sign, found in other.extremes.items():
            if found.rank(sign) < self.extremes.setdefault(sign, found).rank(sign):
                self.extremes[sign] = found
