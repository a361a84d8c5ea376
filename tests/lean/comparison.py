"""The DAGs that both implementations get, and what must be equal."""

from functools import cache
from typing import NamedTuple

import numpy as np

import pit_ref
from pit_ref.graphs.classes import labelled_classes
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.generators.plain import random_dag, shuffled
from pit_ref.graphs.reading.documents import graph_from_json
from pit_ref.harness.witness import SHIPPED, read_witness

# The witnesses of Witnesses.lean, against Theorem 1, Proposition 1 and Lemma 4.
FALSE_EDGE = Dag.from_edges(7, [(0, 5), (1, 0), (1, 4), (2, 0), (2, 3), (3, 5), (4, 0), (6, 4)])
EXTRA_TEST = Dag.from_edges(5, [(1, 3), (1, 2), (2, 0), (0, 4)])
OPENED_COLLIDER = Dag.from_edges(5, [(0, 1), (1, 2), (3, 2), (2, 4)])


@cache
def small_classes():
    return [dag for n in range(6) for dag in labelled_classes(n)]


def ledger_witnesses():
    for path in sorted(SHIPPED.glob("*.json")):
        match read_witness(path)["counterexample"]:
            case {"nodes": _, "edges": _} as graph:
                yield Dag.from_networkx(graph_from_json(graph))


@cache
def witnesses():
    """In other node orders too, since random DAGs seldom make the printed forms go wrong."""
    rng = np.random.default_rng(0)
    dags = [FALSE_EDGE, EXTRA_TEST, OPENED_COLLIDER]
    return [*dags, *(shuffled(rng, dag) for dag in dags for _ in range(30)), *ledger_witnesses()]


@cache
def generated(count=2000, sizes=range(6, 10)):
    rng = np.random.default_rng(0)
    return [random_dag(rng, rng.choice(sizes), rng.uniform(1, 3)) for _ in range(count)]


class Outcome(NamedTuple):
    asked: list  # (x, y, given), in order
    sepsets: dict
    skeleton: set
    arrows: set

    @classmethod
    def of_model(cls, report):
        return cls(
            [(x, y, tuple(sorted(given))) for x, y, given in report["asked"]],
            {(x, y): set(given) for x, y, given in report["sepsets"]},
            set(map(frozenset, report["skeleton"])),
            set(map(tuple, report["arrows"])),
        )

    @classmethod
    def of_python(cls, result):
        return cls(
            [(step.x, step.y, q.given) for step in result.trace or [] for q in step.questions],
            dict(result.sepsets),
            set(map(frozenset, result.directed_edges + result.undirected_edges)),
            set(result.directed_edges),
        )


def first_disagreement(algorithm, dags, reports):
    """The first DAG on which `pit_ref` departs from the model's report, with both outcomes."""
    for dag, report in zip(dags, reports, strict=True):
        result = pit_ref.learn(pit_ref.Oracle(dag), algorithm, orientation="paper", trace=True)
        python, model = Outcome.of_python(result), Outcome.of_model(report)
        if python != model:
            return f"{algorithm} on {dag.n} nodes, {dag}\nPython: {python}\nLean: {model}"
    return None
