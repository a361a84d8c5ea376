"""`learn` on DAGs whose answer is known."""

import pickle
from itertools import permutations

import networkx as nx
import pytest

from pit_ref import CustomTest, InputError, Oracle, learn
from pit_ref.algorithms.rules import ALGORITHMS
from pit_ref.experiments.metrics import compare
from pit_ref.experiments.networks import load_network
from pit_ref.graphs.classes import shapes
from pit_ref.graphs.dag import Dag

WITNESS = Dag.from_edges(7, [(0, 5), (1, 0), (1, 4), (2, 0), (2, 3), (3, 5), (4, 0), (6, 4)])


def dag(text, order=""):
    graph = nx.empty_graph(order, nx.DiGraph)
    graph.add_edges_from((a, b) for a, _, b in text.split())
    return graph


def written(result):
    arrows = {f"{a}>{b}" for a, b in result.directed_edges}
    return arrows | {"-".join(sorted(edge)) for edge in result.undirected_edges}


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(
    ("truth", "cpdag"),
    [
        ("B>C D>C C>A", "B>C D>C C>A"),
        ("A>B A>C A>D B>D C>D", "A-B A-C A>D B>D C>D"),
        ("A>B A>D C>D D>B", "A>B A>D C>D D>B"),
        ("A>B B>C", "A-B B-C"),
    ],
)
def test_known_answers_in_every_node_order(algorithm, truth, cpdag):
    for order in permutations("ABCD"):
        result = learn(Oracle(dag(truth, order)), algorithm)
        assert written(result) == set(cpdag.split())
        assert result.nodes == list(result.to_networkx()) == list(order)


@pytest.mark.parametrize("nodes", ["", "A"])
def test_tiny_graphs(nodes):
    result = learn(Oracle(dag("", nodes)))
    assert (result.nodes, result.n_tests, written(result)) == (list(nodes), 0, set())


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_there_is_no_hidden_depth_limit(algorithm):
    result = learn(Oracle(dag(" ".join(f"A>{m} {m}>B" for m in "123456"))), algorithm)
    assert result.sepsets["A", "B"] == result.sepsets[frozenset("AB")] == set("123456")


@pytest.mark.parametrize(
    ("algorithm", "tests"),
    {
        "pc": 181,
        "pit": 177,
        "bpit-printed": 176,
        "opt-bpit-printed": 176,
        "bpit": 175,
        "opt-bpit": 175,
    }.items(),
)
def test_counts_on_the_witness(algorithm, tests):
    assert learn(Oracle(WITNESS), algorithm).n_tests == tests


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_trace_accounts_for_the_result(algorithm):
    oracle = Oracle(WITNESS)
    result = learn(oracle, algorithm, trace=True)
    asked = [(step.x, step.y, question) for step in result.trace for question in step.questions]

    assert len(asked) == result.n_tests == sum(result.tests_by_size)
    assert len({(frozenset((x, y)), q.given) for x, y, q in asked}) == result.n_distinct_tests
    assert all(oracle.independent(x, y, q.given) == q.independent for x, y, q in asked)
    assert {
        tuple(sorted((step.x, step.y))): set(step.questions[-1].given)
        for step in result.trace
        if step.removed
    } == dict(result.sepsets)
    for step in result.trace:
        for question in step.questions:
            chosen = set(question.given) - set(step.blockers)
            assert set(step.blockers) <= set(question.given)
            assert chosen <= set(step.candidates)
            assert step.smallest <= len(chosen) <= step.level


def test_a_custom_test_is_asked_each_distinct_question_once_by_name():
    oracle, asked = Oracle(dag("A>B B>C C>D A>D")), []

    def independent(x, y, given):
        asked.append((frozenset((x, y)), given))
        return oracle.independent(x, y, given)

    result = learn(CustomTest("ABCD", independent), "pc")
    assert len(asked) == len(set(asked)) == result.n_distinct_tests < result.n_tests
    assert written(result) == {"A-B", "B-C", "C>D", "A>D"}


def test_conversions():
    result = learn(Oracle(dag("A>C B>C D>E", "ABCDEF")))
    assert set(result.to_networkx().edges) == {("A", "C"), ("B", "C"), ("D", "E"), ("E", "D")}
    assert pickle.loads(pickle.dumps(result)) == result
    assert ("A", "C") not in result.sepsets
    assert len(result.sepsets) == 15 - 3
    pytest.importorskip("pgmpy")
    pdag = result.to_pgmpy()
    assert (set(pdag.nodes), pdag.directed_edges) == (set("ABCDEF"), {("A", "C"), ("B", "C")})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"algorithm": "PTI"}, "unknown algorithm 'PTI'; the choices are pc, pc-stable, pit"),
        ({"orientation": "plain"}, "robust, paper"),
        ({"threads": 0}, "threads"),
        ({"max_size": -1}, "max_size"),
        ({"seconds": 0}, "seconds"),
        ({"alpah": 0.1}, "alpah"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(InputError, match=cause):
        learn(Oracle(dag("A>B")), **options)


def test_bad_custom_tests_are_named():
    with pytest.raises(InputError, match="'A' is listed twice"):
        CustomTest("ABA", lambda x, y, given: True)
    with pytest.raises(InputError, match="must be a function"):
        CustomTest("AB", None)
    with pytest.raises(InputError, match=r"True or False, not 0\.03"):
        learn(CustomTest("AB", lambda x, y, given: 0.03))


@pytest.mark.parametrize(
    ("algorithm", "tests"),
    {
        "pc": 2833,
        "pit": 1884,
        "bpit-printed": 1747,
        "opt-bpit-printed": 1743,
        "bpit": 1769,
        "opt-bpit": 1748,
    }.items(),
)
def test_counts_on_child_in_plain_python(algorithm, tests):
    """The smallest network that tells all six apart."""
    assert learn(Oracle(load_network("child").dag), algorithm, trace=True).n_tests == tests


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_plain_orientation_gives_the_cpdag_of_each_shape_of_class(algorithm):
    for truth in (truth for shape in shapes(5) for truth in shape.classes()):
        result = learn(Oracle(truth), algorithm, orientation="paper")
        assert compare(result, truth.to_networkx()).cpdag_shd == 0
