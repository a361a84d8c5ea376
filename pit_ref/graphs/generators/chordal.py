"""DAGs without immoralities. Their CPDAGs have no arrows, so their classes are the largest."""

import numpy as np

from pit_ref.graphs.dag import Dag
from pit_ref.sets import node_set, plus


def chordal_dag(rng: np.random.Generator, n: int) -> Dag:
    """Connected. Each node's parents are a random clique of up to four earlier nodes.

    >>> any(chordal_dag(np.random.default_rng(0), 8).compelled)
    False
    """
    dag, keep = Dag((0,)), rng.uniform(0.5, 1)
    for v in range(1, n):
        clique = node_set([int(rng.integers(v))])
        for w in rng.permutation(v).tolist():
            if not clique & ~dag.skeleton[w] and clique.bit_count() < 4 and rng.random() < keep:
                clique = plus(clique, w)
        dag = Dag((*dag.parents, clique))
    return dag
