"""Small classes with all the knowledge that some DAG of each fits.

The truth comes from listing the class, for all the knowledge at once.
"""

from collections.abc import Callable
from itertools import combinations, product

import numpy as np

from pit_ref.graphs.classes import Shape
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.knowledge import Constraints, Knowledge
from pit_ref.graphs.members import class_members, fits
from pit_ref.harness.batches import Swept
from pit_ref.harness.problem import Problem
from pit_ref.harness.runs import problems_of

# What may be said of a pair (a, b), as flags: a → b forbidden, b → a forbidden, and then required
_OF_AN_EDGE = (0, 0, 0, 0), (1, 0, 0, 0), (0, 1, 0, 0), (0, 1, 1, 0), (1, 0, 0, 1)
_OF_A_GAP = (0, 0, 0, 0), (1, 0, 0, 0), (0, 1, 0, 0), (1, 1, 0, 0)


def with_any_arrows(shape: Shape) -> Swept:
    """Tiers only forbid arrows, so these cover whatever a learner can be told."""
    n, pairs = shape.n, list(combinations(range(shape.n), 2))
    said = np.zeros((1, 2, n), np.int64)  # [knowledge, forbidden or required, head]: the tails
    for a, b in pairs:
        flags = np.array(_OF_AN_EDGE if {(a, b), (b, a)} & {*shape.edges} else _OF_A_GAP)
        choices = np.zeros((len(flags), 2, n), np.int64)
        choices[:, :, b], choices[:, :, a] = flags[:, ::2] << a, flags[:, 1::2] << b
        said = (said[:, None] | choices).reshape(-1, 2, n)

    def knowledge(i: int) -> Knowledge:
        forbidden, required = (Dag(tuple(sets)).edges for sets in said[i].tolist())
        return Knowledge([], [(a, b) for a, b in forbidden if (b, a) not in required], required)

    return _swept(shape, ~said[:, 0] & (1 << n) - 1, said[:, 1], knowledge)


def with_any_tiers(shape: Shape) -> Swept:
    n = shape.n
    tier_of = np.array([t for t in product(range(n), repeat=n) if len(set(t)) == max(t) + 1])
    possible = (tier_of[:, None, :] <= tier_of[:, :, None]) @ (1 << np.arange(n))

    def knowledge(i: int) -> Knowledge:
        return Knowledge(
            np.flatnonzero(tier_of[i] == t).tolist() for t in range(tier_of[i].max() + 1)
        )

    return _swept(shape, possible, np.zeros_like(possible), knowledge)


def _swept(
    shape: Shape, possible: np.ndarray, required: np.ndarray, knowledge: Callable[[int], Knowledge]
) -> Swept:
    classes = [list(class_members(dag)) for dag in shape.classes()]
    which, shared = [], []
    for c, dags in enumerate(classes):
        parents = np.array([dag.parents for dag in dags])[:, None]  # [member, knowledge, node]
        fit = ((parents & ~possible) == 0).all(axis=2)
        rows = np.flatnonzero(fit.any(axis=0))
        which += [(c, row) for row in rows.tolist()]
        shared.append(np.bitwise_and.reduce(np.where(fit[:, rows, None], parents, -1), axis=0))
    of_class, rows = np.array(which).T
    firsts = np.array([dags[0].parents for dags in classes])
    problems = problems_of(firsts[of_class], [np.vstack(shared), possible[rows], required[rows]])

    def members(i: int) -> list[Problem]:
        c, row = which[i]
        known = Constraints(possible[row].tolist(), required[row].tolist())
        return [Problem(dag, knowledge(row)) for dag in classes[c] if fits(dag, known)]

    return Swept(problems, shape, members)
