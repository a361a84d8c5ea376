"""The theorems are about the Lean model. These tests tie the Python code to it."""

from itertools import combinations

import pytest

import pit_ref
from pit_ref.algorithms.rules import ALGORITHMS
from pit_ref.independence.oracle import INTERPRETED_NODES
from tests.lean.comparison import Outcome, first_disagreement, generated, small_classes, witnesses
from tests.lean.package import LeanError


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("corpus", [witnesses, small_classes, generated])
def test_same_questions_in_the_same_order_and_same_graph(package, corpus, algorithm):
    dags = corpus()
    disagreement = first_disagreement(algorithm, dags, package.model(algorithm, dags))
    assert disagreement is None, disagreement


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_compiled_code_gives_the_same_count_and_graph(package, algorithm):
    """A traced run is interpreted. Without a trace, these DAGs go through numba and threads."""
    dags = generated(25, range(INTERPRETED_NODES + 1, INTERPRETED_NODES + 5))
    for dag, report in zip(dags, package.model(algorithm, dags), strict=True):
        result = pit_ref.learn(pit_ref.Oracle(dag), algorithm, orientation="paper")
        model = Outcome.of_model(report)
        assert result.n_tests == len(model.asked), dag
        assert Outcome.of_python(result) == model._replace(asked=[]), dag


def test_generated_dags_tell_all_the_algorithms_apart(package):
    dags = generated()[:200]
    runs = {algorithm: list(package.model(algorithm, dags)) for algorithm in ALGORITHMS}
    assert [(a, b) for a, b in combinations(runs, 2) if runs[a] == runs[b]] == []


@pytest.mark.parametrize("line", ["0 1 | 0>1 1>0", "0 1 | 0>2", "0 1 0>1"])
def test_model_refuses_what_is_no_dag(package, line):
    with pytest.raises(LeanError, match="expected nodes in a topological order"):
        package.run("lake", "exe", "model", "pc", stdin=line)
