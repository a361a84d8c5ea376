"""Learning from a table that is as good as an oracle.

Its sample covariance is exactly that of a linear model of the DAG, so each d-separation shows as a
partial correlation of zero. The weights and the number of rows are chosen to make every other
partial correlation plainly significant.
"""

from functools import cache, lru_cache
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from pit_ref.checking.answers import Answers
from pit_ref.checking.puzzle import Puzzle, Unfit
from pit_ref.checking.tasks.task import Task
from pit_ref.graphs.dag import Dag

if TYPE_CHECKING:
    import pandas as pd

LEAST_Z = 5  # Fisher's statistic for every true dependence: p < 0.000001
ROWS = (1000, 2000, 5000, 10_000, 20_000)
TRIES, ROUNDS = 24, 12  # Sets of weights at a time, and rounds of improving the best


class DataTask(Task):
    """`f(frame)` returns the CPDAG."""

    name = "data"
    parameters = ("frame",)
    fewest_nodes = 2
    most_nodes = 10  # Every partial correlation is verified: 11,520 for this many
    why_skipped = "no model was found in which every dependence is strong"

    def arguments(self, puzzle: Puzzle, answers: Answers) -> tuple[Any, ...]:
        if puzzle.dag.n > self.most_nodes:
            raise Unfit(f"a table has at most {self.most_nodes} columns")
        return (exact_frame(list(puzzle.names), *strong_model(puzzle.dag)),)


def exact_frame(nodes: list[Any], weights: Any, rows: int) -> "pd.DataFrame":
    """Each column is the weighted sum of its parents, plus noise uncorrelated with all else."""
    import pandas as pd

    effects = np.linalg.inv(np.eye(len(nodes)) - weights)
    return pd.DataFrame(exact_noise(rows, len(nodes)) @ effects, columns=nodes)


@cache
def exact_noise(rows: int, columns: int) -> np.ndarray:
    noise = np.random.default_rng(0).normal(size=(rows, columns))
    return np.linalg.qr(noise - noise.mean(axis=0))[0] * (rows - 1) ** 0.5


@lru_cache(maxsize=64)
def strong_model(dag: Dag) -> tuple[np.ndarray, int]:
    """The weights [a, b] of the arrows a → b, and the fewest rows that show every dependence.

    >>> weights, rows = strong_model(Dag.from_edges(3, [(0, 1), (1, 2)]))
    >>> int(np.count_nonzero(weights)), rows
    (2, 1000)
    """
    rng = np.random.default_rng([dag.n, *dag.parents])
    arrows = np.array(dag.parents) >> np.arange(dag.n)[:, None] & 1
    needed = np.tanh(LEAST_Z / np.sqrt(np.array(ROWS) - dag.n - 1))

    def draw() -> np.ndarray:
        shape = (TRIES, dag.n, dag.n)
        return rng.integers(40, 131, shape) * rng.choice((-1, 1), shape) * arrows / 100

    # Equal weights suit symmetric DAGs, such as many parallel paths, where random ones cancel.
    tries = np.concatenate([draw(), np.arange(3, 14)[:, None, None] * arrows / 10])
    strengths = _partial_correlations(tries)
    dependent = strengths.max(axis=0) > 1e-9  # Weights cancel by chance, but not in every try.
    for rounds_left in reversed(range(ROUNDS if dag.n < 9 else 3)):  # Large DAGs cost more.
        weakest = strengths[:, dependent].min(axis=1, initial=1)
        best, strength = tries[weakest.argmax()], weakest.max()
        if strength >= needed[0] or not rounds_left:
            break
        fresh = draw()
        tries = np.where(rng.random(fresh.shape) < 2 / len(dag.edges), fresh, best)
        tries[0] = best
        strengths = _partial_correlations(tries)
    if strength < needed[-1]:
        raise Unfit
    return best, ROWS[np.argmax(strength >= needed)]


def _partial_correlations(weights: np.ndarray) -> np.ndarray:
    """For each model, a row of the absolute values for every pair, given every set of others."""
    count, n, _ = weights.shape
    effects = np.linalg.inv(np.eye(n) - weights)
    # given[s] is the covariance that is left given the set s, taken as a bit mask.
    given = np.empty((2**n, n, n, count))
    given[0] = (effects.mT @ effects).T
    for v in range(n):
        before = given[: 2**v]
        slopes = before[:, :, v] / before[:, v, v, None]
        given[2**v : 2 ** (v + 1)] = before - slopes[:, :, None] * before[:, None, v]
    s, x, y = _questions(n)
    return (np.abs(given[s, x, y]) / np.sqrt(given[s, x, x] * given[s, y, y])).T


@cache
def _questions(n: int) -> np.ndarray:
    pairs = list(combinations(range(n), 2))
    found = [(s, x, y) for s in range(2**n) for x, y in pairs if not s & (1 << x | 1 << y)]
    return np.array(found, int).reshape(-1, 3).T
