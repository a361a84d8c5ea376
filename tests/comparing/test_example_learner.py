"""examples/fewer_questions.py, as plain Python. bench/ has its counts on all ten networks."""

from pathlib import Path

import numpy as np
import pytest

import pit_ref
from pit_ref.graphs.classes import labelled_classes
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.generators.hard import KNOWN_HARD
from pit_ref.graphs.generators.plain import random_dag

EXAMPLE = f"{Path(__file__).parents[2] / 'examples/fewer_questions.py'}:parents_first"


def checked_run(dag, algorithm):
    result = pit_ref.learn(pit_ref.Oracle(dag), algorithm)
    assert set(result.directed_edges) == set(Dag(dag.compelled).edges), dag
    assert (
        Dag.from_edges(dag.n, result.directed_edges + result.undirected_edges).skeleton
        == dag.skeleton
    )
    return result


@pytest.mark.parametrize("dags", [labelled_classes(4), KNOWN_HARD.values()])
def test_it_is_right(dags):
    for dag in dags:
        checked_run(dag, EXAMPLE)


def test_it_asks_less_than_half_of_what_pit_does():
    rng = np.random.default_rng(0)
    dags = [random_dag(rng, 12, 2.5) for _ in range(40)]
    ours, pit = (sum(checked_run(d, a).n_distinct_tests for d in dags) for a in (EXAMPLE, "pit"))
    assert 2 * ours < pit
