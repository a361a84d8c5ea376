"""Order independence under a lying test, and the number of tests."""

import networkx as nx

import pit_ref
from pit_ref.checking.targets import load_target
from tests.checking.learners import FAULTY, Exhaustive, Stable, Textbook, variant


def test_plain_pc_depends_on_the_order_and_the_report_replays():
    report = pit_ref.check(Textbook.learner, order_independent="skeleton")
    assert report.fault.kind == "order dependence"
    dag, lies = (
        report.counterexample,
        {(frozenset((x, y)), frozenset(z)) for x, y, z in report.lies},
    )

    def lying(x, y, given):
        return nx.is_d_separator(dag, x, y, set(given)) != ((frozenset((x, y)), given) in lies)

    first, second = (Textbook.learner(order, lying) for order in (list(dag), report.other_order))
    assert not nx.utils.graphs_equal(first.to_undirected(), second.to_undirected())


def test_stable_pc_has_one_skeleton_but_not_one_graph():
    class KeepsItsEdges(Stable):
        def orient_colliders(self):
            super().orient_colliders()
            lost = [(a, b) for a, b in self.pairs() if b not in nx.all_neighbors(self.graph, a)]
            self.graph.add_edges_from(lost)

    report = pit_ref.check(KeepsItsEdges.learner, order_independent="skeleton", seconds=2)
    assert report.verdict != "refuted"
    assert report.coverage.dags["lying tests"] > 0
    report = pit_ref.check(KeepsItsEdges.learner, order_independent=True)
    assert "arrows depend" in report.fault.cause


def test_the_default_algorithm_has_one_graph():
    report = pit_ref.check(load_target("pit-stable", 9)[0], order_independent=True, seconds=2)
    assert report.verdict != "refuted"


def test_repeats_and_needless_questions_both_count():
    twice = variant(ask=lambda s, *asked: s.independent(*asked) & s.independent(*asked))
    assert pit_ref.check(twice, no_more_tests_than="pc").fault.kind == "too many tests"
    report = pit_ref.check(Exhaustive.learner, no_more_tests_than=Textbook.learner)
    assert report.fault.kind == "too many tests"
    report = pit_ref.check(load_target("pc", 9)[0], no_more_tests_than="pit")
    assert report.fault.kind == "too many tests"


def test_textbook_pc_makes_no_more_tests_than_pc():
    assert pit_ref.check(Textbook.learner, no_more_tests_than="pc", seconds=1).verdict != "refuted"


def test_an_algorithm_of_ones_own_is_a_target_and_a_reference():
    common = pit_ref.algorithm(lambda graph, x, y: graph[x] & graph[y], name="common")
    report = pit_ref.check(common)
    assert (report.learner, report.fault.kind) == ("common", "false edge")
    everyone = pit_ref.algorithm(lambda graph, x, y: graph[x], name="neighbours")
    assert pit_ref.check(everyone, no_more_tests_than="pit").fault.kind == "too many tests"
    report = pit_ref.check(Exhaustive.learner, no_more_tests_than=everyone)
    assert report.fault.kind == "too many tests"


def test_shrinking_keeps_to_positions_when_they_were_promised():
    def by_position(nodes, independent):
        assert nodes == list(range(len(nodes)))
        return FAULTY["no rule 3"][0](nodes, independent)

    report = pit_ref.check(by_position, names="positions")
    assert (report.fault.kind, list(report.counterexample)) == ("missing arrow", [0, 1, 2, 3])
