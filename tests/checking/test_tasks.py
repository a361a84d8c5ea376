"""Each task passes correct code, and catches faulty code with a small counterexample."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import pit_ref
from pit_ref.checking.puzzle import Unfit
from pit_ref.checking.tasks.with_data import LEAST_Z, exact_frame, strong_model
from pit_ref.graphs.classes import labelled_classes
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.generators.hard import KNOWN_HARD
from tests.checking.learners import FAULTY, Textbook, never, variant
from tests.checking.routines import CORRECT, Knowing, on_data, separated, to_cpdag


def knowing(**steps):
    return type("Variant", (Knowing,), steps).learner


def within_the_earlier_tier(self, x, y):
    tier = {v: t for t, nodes in enumerate(self.knowledge.tiers) for v in nodes}
    limit = min(tier.get(x, len(tier)), tier.get(y, len(tier)))
    return [z for z in Textbook.candidates(self, x, y) if tier.get(z, 0) <= limit]


def parts_the_forbidden(self, x, y, given):
    forbids = self.knowledge.forbids
    return (forbids(x, y) and forbids(y, x)) or self.independent(x, y, given)


def by_position(cpdag):
    order, dag = list(cpdag).index, cpdag.copy()
    dag.remove_edges_from((a, b) for a, b in cpdag.edges if order(a) > order(b) and a in cpdag[b])
    return dag


def keeps_only_colliders(dag):
    return to_cpdag(dag, type("Lazy", (Textbook,), {"propagate": never}))


def ignores_descendants(dag, x, y, given):
    return separated(dag, x, y, given, lambda dag, v: () if v in given else nx.ancestors(dag, v))


@pytest.mark.parametrize("task", CORRECT)
def test_correct_code_is_not_accused(task):
    report = pit_ref.check(CORRECT[task], task=task, seconds=1)
    assert report.verdict != "refuted"
    assert report.coverage.dags.total() > 14


@pytest.mark.parametrize(
    ("task", "routine", "kind", "n_nodes", "words"),
    [
        ("knowledge", knowing(rule_4=never), "missing arrow", 4, "rule 4 forces it"),
        ("knowledge", knowing(candidates=within_the_earlier_tier), "false edge", 3, "later tier"),
        ("knowledge", knowing(ask=parts_the_forbidden), "wrong arrow", 3, "forbidden both ways"),
        ("data", on_data(FAULTY["no rule 3"][0]), "missing arrow", 4, "rule 3 forces it"),
        ("cpdag", keeps_only_colliders, "missing arrow", 4, "rule 1 forces it"),
        ("cpdag", lambda dag: dag, "wrong arrow", 2, "even a lone edge"),
        ("extension", lambda cpdag: cpdag, "missing arrow", 2, "left undirected"),
        ("extension", by_position, "new collider", 3, "not adjacent"),
        ("extension", lambda cpdag: CORRECT["extension"](cpdag).reverse(), "wrong arrow", 3, "rev"),
        ("d-separation", ignores_descendants, "false separation", 4, "a path is open"),
        ("d-separation", lambda dag, x, y, given: False, "false connection", 2, "is blocked"),
        ("d-separation", lambda dag, x, y, given: 0.5, "wrong type", 2, "not a bool"),
    ],
)
def test_a_fault_is_caught_shrunk_and_replayed(task, routine, kind, n_nodes, words):
    report = pit_ref.check(routine, task=task, keep_going=False)
    assert (report.fault.kind, len(report.counterexample)) == (kind, n_nodes)
    assert words in f"{report.fault.detail} {report.fault.cause}"
    again = pit_ref.check(routine, task=task, dags=[report.counterexample], seconds=1e-6)
    assert again.fault.kind == kind


def test_knowledge_shrinks_to_what_the_fault_needs():
    known = pit_ref.check(knowing(rule_4=never), task="knowledge").knowledge
    assert len(known.forbidden) + len(known.required) + len(known.tiers) // 2 == 1


def test_a_cycle_is_no_extension():
    def circular(cpdag):
        is_triangle = len(cpdag) == 3 and cpdag.size() == 6
        return nx.cycle_graph(cpdag, nx.DiGraph) if is_triangle else CORRECT["extension"](cpdag)

    assert pit_ref.check(circular, task="extension").fault.kind == "cycle"


def test_a_table_shows_exactly_the_d_separations():
    """Every class of 4 nodes must have a model, since a pass needs them all."""
    for dag in (*labelled_classes(4), *list(KNOWN_HARD.values())[:4]):
        frame, graph = exact_frame(list(range(dag.n)), *strong_model(dag)), dag.to_networkx()
        covariance = np.cov(frame.to_numpy().T)
        for size in range(2, dag.n + 1):
            for columns in combinations(graph, size):
                precision = np.linalg.inv(covariance[np.ix_(columns, columns)])
                for (i, x), (j, y) in combinations(enumerate(columns), 2):
                    r = precision[i, j] / np.sqrt(precision[i, i] * precision[j, j])
                    z = abs(np.arctanh(r)) * np.sqrt(len(frame) - size - 1)
                    apart = nx.is_d_separator(graph, x, y, set(columns) - {x, y})
                    assert z < 1e-8 if apart else z >= LEAST_Z


def test_a_dag_without_a_strong_model_is_skipped_and_counted():
    with pytest.raises(Unfit):
        strong_model(Dag.from_edges(9, combinations(range(9), 2)))
    report = pit_ref.check(CORRECT["data"], task="data", seconds=2)
    assert report.verdict != "refuted"
    assert report.coverage.skipped or report.verdict == "inconclusive"
    assert ("Skipped" in str(report)) == bool(report.coverage.skipped)


def test_tables_reach_past_the_usual_limit_of_five_conditioning_variables():
    paths = Dag.from_edges(8, [edge for v in range(2, 8) for edge in ((0, v), (v, 1))])
    frame = exact_frame(list(range(8)), *strong_model(paths))
    for depth, joined in ((5, True), (6, False)):
        learned = on_data(variant(levels=lambda s, depth=depth: range(depth + 1)))(frame)
        assert learned.to_undirected().has_edge(0, 1) == joined
