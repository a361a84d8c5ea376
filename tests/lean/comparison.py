"""The DAGs that both implementations get, and what must be equal."""

from functools import cache
from typing import NamedTuple

import numpy as np

import pit_ref
from pit_ref.graphs.classes import labelled_classes
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.generators import hard
from pit_ref.graphs.generators.plain import random_dag, random_knowledge, shuffled
from pit_ref.graphs.reading.documents import graph_from_json
from pit_ref.harness.paper import FOLDER
from pit_ref.harness.problem import Problem
from pit_ref.harness.witness import read_witness

# The witnesses of Witnesses.lean, against Theorem 1, Proposition 1 and Lemma 4.
FALSE_EDGE = Dag.from_edges(7, [(0, 5), (1, 0), (1, 4), (2, 0), (2, 3), (3, 5), (4, 0), (6, 4)])
EXTRA_TEST = Dag.from_edges(5, [(1, 3), (1, 2), (2, 0), (0, 4)])
OPENED_COLLIDER = Dag.from_edges(5, [(0, 1), (1, 2), (3, 2), (2, 4)])


@cache
def small_classes():
    return [dag for n in range(6) for dag in labelled_classes(n)]


def ledger_witnesses():
    for path in sorted(FOLDER.glob("witnesses/*.json")):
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


@cache
def deep():
    """Pairs that only large sets separate, and hubs."""
    rng = np.random.default_rng(0)
    return [
        hard.arranged(rng, family(rng, k)) for family in (hard.mediators, hard.hub) for k in (7, 10)
    ]


@cache
def informed():
    rng = np.random.default_rng(0)
    dags = [
        *generated(300, range(4, 9)),
        *(hard.nearly_chordal(rng, 4 + i % 4) for i in range(300)),
    ]
    return [Problem(dag, random_knowledge(rng, dag)) for dag in (shuffled(rng, d) for d in dags)]


@cache
def wide():
    """More nodes than one word holds, in an order that spreads each island over both words."""
    rng = np.random.default_rng(0)
    dags = [shuffled(rng, hard.islands(rng, n)) for n in (66, 80)]
    return [Problem(dags[0], random_knowledge(rng, dags[0])), Problem(dags[1])]


def learned(algorithm, example, **options):
    dag, knowledge, _ = Problem.of(example)
    oracle = pit_ref.Oracle(dag)
    return pit_ref.learn(oracle, algorithm, knowledge=knowledge, orientation="paper", **options)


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

    def facts(self, example):
        """As the sweeps give them."""
        problem = Problem.of(example)
        edges, arrows = set(map(frozenset, problem.dag.edges)), set(Dag(problem.true_arrows).edges)
        return {
            "lost_edges": len(edges - self.skeleton),
            "false_edges": len(self.skeleton - edges),
            "wrong_arrows": len(arrows ^ self.arrows),
            "n_tests": len(self.asked),
            "n_distinct_tests": len({(min(x, y), max(x, y), given) for x, y, given in self.asked}),
            "largest_set": max((len(given) for _, _, given in self.asked), default=0),
        }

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
        python, model = (
            Outcome.of_python(learned(algorithm, dag, trace=True)),
            Outcome.of_model(report),
        )
        if python != model:
            return f"{algorithm} on {Problem.of(dag)}\nPython: {python}\nLean: {model}"
    return None
