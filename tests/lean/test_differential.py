"""The theorems are about the Lean model. These tests tie the Python code to it."""

from itertools import combinations

import pytest

from pit_ref.algorithms.rules import ALGORITHMS
from pit_ref.graphs.classes import shapes
from pit_ref.harness import census, knowledge_sweeps
from pit_ref.harness.batches import by_size
from pit_ref.harness.problem import Problem
from pit_ref.harness.runs import Setup
from pit_ref.independence.oracle import INTERPRETED_NODES
from tests.lean.comparison import (
    Outcome,
    deep,
    first_disagreement,
    generated,
    informed,
    learned,
    small_classes,
    wide,
    witnesses,
)
from tests.lean.package import LeanError


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("corpus", [witnesses, small_classes, generated, deep, informed])
def test_same_questions_in_the_same_order_and_same_graph(package, corpus, algorithm):
    dags = corpus()
    disagreement = first_disagreement(algorithm, dags, package.model(algorithm, dags))
    assert disagreement is None, disagreement


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_compiled_code_gives_the_same_counts_and_graph(package, algorithm):
    """A traced run is interpreted. Without a trace, these go through numba, and through threads."""
    examples = [*generated(25, range(INTERPRETED_NODES + 1, INTERPRETED_NODES + 5)), *wide()]
    for example, report in zip(examples, package.model(algorithm, examples), strict=True):
        model = Outcome.of_model(report)
        for threads in (1, 3):
            result = learned(algorithm, example, threads=threads)
            assert result.n_tests == len(model.asked), example
            assert result.n_distinct_tests == model.facts(example)["n_distinct_tests"], example
            assert Outcome.of_python(result) == model._replace(asked=[]), example


def batches():
    """Each with the rows to compare: those of the sweeps of 4 to 7 nodes, and of the searches."""
    for n, step in ((4, 1), (5, 2), (6, 8), (7, 50)):
        for index in range(0, len(shapes(n)), step):
            labellings = len(shapes(n)[index].labellings)
            yield census.batch_of(census.Shard(n, index, 0, 12, 12 * labellings)), 15
    yield from ((knowledge_sweeps.with_any_arrows(shape), 25) for shape in shapes(4))
    yield from ((knowledge_sweeps.with_any_tiers(shape), 10) for shape in shapes(5)[::4])
    listed = [*witnesses(), *generated()[:200], *deep(), *informed()[::3]]
    yield from ((batch, batch.count) for batch in by_size(map(Problem.of, listed)))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_sweeps_measure_what_the_model_does(package, algorithm):
    rows = [
        (batch, row, batch.problem(row))
        for batch, count in batches()
        for row in range(0, batch.count, max(batch.count // count, 1))
    ]
    reports = package.model(algorithm, [problem for *_, problem in rows])
    for (batch, row, problem), report in zip(rows, reports, strict=True):
        setup = Setup(ALGORITHMS[algorithm], informed=problem.knowledge is not None)
        expected = Outcome.of_model(report).facts(problem)
        assert {fact: batch.column((setup, fact))[row] for fact in expected} == expected, problem


def test_generated_dags_tell_all_the_algorithms_apart(package):
    dags = generated()[:200]
    runs = {algorithm: list(package.model(algorithm, dags)) for algorithm in ALGORITHMS}
    assert [(a, b) for a, b in combinations(runs, 2) if runs[a] == runs[b]] == []


@pytest.mark.parametrize("line", ["0 1 | 0>1 1>0", "0 1 | 0>2", "0 1 0>1"])
def test_model_refuses_what_is_no_dag(package, line):
    with pytest.raises(LeanError, match="expected nodes in a topological order"):
        package.run("lake", "exe", "model", "pc", stdin=line)
