"""Verification beside causal-learn's PC and FCI under an oracle, in DAGs a second on one core."""

import networkx as nx
import numpy as np
import pytest

from pit_ref import Oracle, algorithm
from pit_ref.algorithms.fci import FCI_ALGORITHMS
from pit_ref.algorithms.rules import ALGORITHMS
from pit_ref.checking.targets import load_routine, load_target
from pit_ref.graphs.ancestral import mag_classes
from pit_ref.graphs.classes import orders, shapes
from pit_ref.graphs.undirected import on_paths
from pit_ref.harness import census
from pit_ref.harness.runs import Setup, problems_of
from pit_ref.harness.sweep import sweep

SAMPLE = 300


OWN_PIT = algorithm(lambda graph, x, y: on_paths(graph, x, y), name="own-pit")


def every_class(algorithm):
    """From the atlas to the facts of each run: enumeration and the truth are timed too."""
    flaws = 0
    for shape in shapes(6):
        problems = problems_of(np.array([dag.parents for dag in shape.classes()]))
        flaws += np.count_nonzero(sweep(Setup(algorithm), shape.n, problems, shape.labellings)[:3])
    assert flaws == 0


@pytest.fixture(scope="module")
def sample():
    """Oracles of a uniform sample of the labelled classes, and how many classes there are."""
    rng = np.random.default_rng(0)
    classes = [(dag, shape.labellings) for shape in shapes(6) for dag in shape.classes()]
    weights = np.array([len(labellings) for _, labellings in classes])
    drawn = (classes[i] for i in rng.choice(len(classes), SAMPLE, p=weights / weights.sum()))
    dags = [dag.reordered(orders(6)[rng.choice(rows)].tolist()) for dag, rows in drawn]
    return [Oracle(dag) for dag in dags], weights.sum()


@pytest.mark.parametrize("algorithm", ["pc", "pit", "opt-bpit"])
def test_sweep_of_6_nodes(ratio, sample, algorithm):
    pytest.importorskip("causallearn")
    oracles, classes = sample
    causal_learn, _ = load_target("causal-learn", 60)

    def peer():
        for oracle in oracles:
            assert isinstance(causal_learn(list(oracle.nodes), oracle.independent), nx.DiGraph)

    work = f"{algorithm} on {classes:,} classes, the peer on {SAMPLE}"
    ratio(
        work,
        lambda: every_class(ALGORITHMS[algorithm]),
        {"causal-learn": peer},
        scale=classes / SAMPLE,
    )


def test_a_users_rule_beside_ours(ratio):
    """Both ask the same questions."""
    ratio(
        "PIT as a user's rule",
        lambda: every_class(OWN_PIT),
        {"ours": lambda: every_class(ALGORITHMS["pit"])},
    )


@pytest.mark.parametrize("algorithm", FCI_ALGORITHMS)
def test_sweep_of_ancestral_graphs(ratio, algorithm):
    """Every class of 5 observed nodes. Listing them, which gives the truth, is timed too."""
    pytest.importorskip("causallearn")
    causal_learn = load_routine("causal-learn", "pag", 60)
    shards = [shard for shard in census.shards(5, hidden=True) if shard.n == 5]
    batches = list(map(census.batch_of_pags, shards))
    rows = [(batch, row) for batch in batches for row in range(batch.count)]
    problems = [batch.problem(row) for batch, row in rows[:: len(rows) // SAMPLE]]

    def ours():
        mag_classes.cache_clear()
        column = Setup(FCI_ALGORITHMS[algorithm]), "correct"
        assert all(census.batch_of_pags(shard).column(column).all() for shard in shards)

    def peer():
        for oracle in (Oracle(problem.dag, problem.hidden) for problem in problems):
            causal_learn(list(oracle.nodes), oracle.independent)

    work = f"{algorithm} on {len(rows):,} classes, the peer on {len(problems)}"
    ratio(work, ours, {"causal-learn": peer}, scale=len(rows) / len(problems))
