"""A user's rule or search is the equal of ours, compiled or not."""

import networkx as nx
import numpy as np
import pytest

import pit_ref
from pit_ref import InputError, Oracle, algorithm, claim, evidence, learn, verify
from pit_ref.graphs.generators import plain
from pit_ref.graphs.undirected import on_paths
from pit_ref.sets import members, minus, no_nodes, node_set, plus

pytestmark = pytest.mark.usefixtures("quick")

LARGE = Oracle(plain.random_dag(np.random.default_rng(0), 70, 1.5))
HIDDEN = -1


def essence(result):
    return result.directed_edges, result.undirected_edges, result.tests_by_size, result.notes


def swept(chosen):
    small = pit_ref.strategies.dags(max_nodes=3)
    return verify(
        claim(lambda c: c.run(chosen).correct, evidence=[evidence.every_dag], examples=small)
    )


def visible(nodes):
    return minus(nodes, HIDDEN) if HIDDEN >= 0 else nodes


def test_a_wrong_rule_is_refuted_and_never_proved():
    report = verify(algorithm(lambda graph, x, y: graph[x] & graph[y], name="common"))
    assert (report.verdict, len(report.counterexample)) == ("refuted", 4)
    assert "common keeps the false edge" in repr(report)


@pytest.mark.parametrize("stable", [False, True])
def test_pit_as_a_users_rule_is_pit_and_only_holds(stable):
    mine = algorithm(lambda graph, x, y: on_paths(graph, x, y), stable=stable)
    ours = "pit-stable" if stable else "pit"
    assert essence(learn(LARGE, mine, threads=3)) == essence(learn(LARGE, ours))
    assert swept(mine).verdict == "holds"


@pytest.mark.parametrize("candidates", [lambda g, x, y: g[y], lambda g, x, y: ~no_nodes(g)])
def test_candidates_need_not_be_neighbours_of_x(candidates):
    assert swept(algorithm(candidates)).verdict == "holds"


def test_a_changed_global_is_compiled_again(monkeypatch):
    mine = algorithm(lambda graph, x, y: visible(graph[x]))
    before = learn(LARGE, mine, max_size=1)
    monkeypatch.setitem(
        globals(), "HIDDEN", next(iter(next(iter(before.sepsets.nonempty().values()))))
    )
    after = learn(LARGE, mine, max_size=1)
    assert essence(before) != essence(after) == essence(learn(LARGE, mine, max_size=1, trace=True))


def test_what_numba_cannot_compile_runs_as_python_and_says_why():
    mine = algorithm(lambda graph, x, y: node_set(members(graph[x])), name="plain")
    report = swept(mine)
    assert (report.verdict, report.swept_to) == ("holds", 4)
    assert "plain ran as plain Python, since numba cannot compile it" in report.notes[0]
    assert "node_set" in learn(LARGE, mine, max_size=1).notes[-1]


def with_memory(search):
    """PC, but it keeps what it knows to be of no use, and asks nothing twice."""
    graph = search.graph
    unrelated = [no_nodes(graph) for _ in range(len(graph))]
    for x in range(len(graph)):
        for y in members(graph[x]):
            if not search.asked(x, y, no_nodes(graph)) and search.separate(x, y, no_nodes(graph)):
                unrelated[x], unrelated[y] = plus(unrelated[x], y), plus(unrelated[y], x)
    for m in range(1, len(graph)):
        for x in range(len(graph)):
            for y in members(graph[x]):
                pool = minus(graph[x], y)
                pool &= ~(unrelated[x] & unrelated[y])
                if pool:
                    search.try_sets(x, y, pool, m, no_nodes(graph))


def test_a_search_with_state_is_compiled_for_every_kind_of_set():
    mine = algorithm(search=with_memory)
    report = swept(mine)
    assert (report.verdict, report.notes) == ("holds", [])
    result = learn(LARGE, mine)
    assert essence(result) == essence(learn(LARGE, mine, trace=True))
    assert result.directed_edges == learn(LARGE).directed_edges
    assert result.tests_by_size[0] == 70 * 69 // 2


@pytest.mark.parametrize(
    ("mine", "cause"),
    [
        (algorithm(lambda graph, x, y: graph[x + 100]), "IndexError"),
        (algorithm(lambda graph, x, y: {x}), "TypeError"),
        (
            algorithm(search=lambda search: search.independent(0, 0, search.graph[0])),
            "two different nodes",
        ),
    ],
)
def test_an_algorithm_that_raises_is_named(mine, cause):
    with pytest.raises(InputError, match=f"the algorithm lambda raised .*{cause}"):
        learn(Oracle(nx.DiGraph(["AB", "BC"])), mine)
    if mine.search is None:
        report = swept(mine)
        assert (report.verdict, cause in report.alarm) == ("inconclusive", True)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: learn(LARGE, on_paths), "on_paths is not an algorithm"),
        (lambda: algorithm("pit"), "made from a function"),
        (lambda: algorithm(on_paths, name="pit"), "not one of ours"),
        (lambda: algorithm(search=with_memory, stable=True), "replaces the loop"),
    ],
)
def test_misuse_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
