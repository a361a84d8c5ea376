"""New candidates for each node: the few most like its ideal parent, if an exact fit agrees."""

import numpy as np

from pit_ref.compiling.kernel import Kernel
from pit_ref.learning.score.families import Families
from pit_ref.learning.score.regression import find_ideal_gains


@Kernel
def add_ideal_parents(
    families: Families,
    arrows: np.ndarray,
    eligible: np.ndarray,
    shortlist: int,
    candidates: np.ndarray,
    ideal: np.ndarray,
) -> None:
    """The matrices are [child, parent], and `ideal` is room for a gain for each node."""
    n, scorer, parents = len(arrows), families.scorer, families.parents
    for v in range(n):
        k = 0
        for w in range(n):
            if arrows[v, w]:
                parents[k] = w
                k += 1
        # A near miss is let in too, since it may gain once the order has changed.
        needed = scorer.gain(v, parents[:k]) + families.least_cost / 4
        if shortlist < n:
            find_ideal_gains(scorer.linear, v, parents[:k], ideal)
        for w in range(n):
            ideal[w] = abs(ideal[w]) if eligible[v, w] else -1
        for turn in range(min(shortlist, n)):
            w = int(ideal.argmax()) if shortlist < n else turn
            if ideal[w] >= 0:
                ideal[w], parents[k] = -1, w
                if scorer.gain(v, parents[: k + 1]) > needed:
                    candidates[v, w] = candidates[w, v] = True
