"""The tutorial's learner beside PIT, GAS and MARVEL. Run with `-s`. It counts, and times nothing.

pip install --no-deps greedy-ancestral-search rcd  (rcd would install an older pandas)
"""

from functools import cache
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import pytest

import pit_ref
from pit_ref.comparing.duel import NETWORKS
from pit_ref.experiments.networks import load_network
from pit_ref.graphs.dag import Dag

EXAMPLE = f"{Path(__file__).parents[1] / 'examples/fewer_questions.py'}:parents_first"


class Counted:
    """An oracle for nodes or sets of nodes. A question about two sets counts as one."""

    def __init__(self, dag):
        self.oracle, self.answers = pit_ref.Oracle(dag), {}

    def __call__(self, xs, ys, given, data=None):
        xs, ys, given = (frozenset(map(int, _nodes(each))) for each in (xs, ys, given))
        question = frozenset((xs, ys)), (given := given - xs - ys)
        if question not in self.answers:
            pairs = ((x, y) for x in xs for y in ys)
            self.answers[question] = all(self.oracle.independent(*pair, given) for pair in pairs)
        return self.answers[question]

    def counts(self):
        return len(self.answers), max(len(given) for _, given in self.answers)


def _nodes(nodes):
    return [nodes] if np.isscalar(nodes) else nodes


def pairs(edges):
    return set(map(frozenset, edges))


def ours(algorithm, dag):
    result = pit_ref.learn(pit_ref.Oracle(dag), algorithm)
    assert pairs(result.directed_edges + result.undirected_edges) == pairs(dag.edges)
    assert set(result.directed_edges) == set(Dag(dag.compelled).edges)
    return result.n_distinct_tests, len(result.tests_by_size) - 1


def gas(dag):
    search = pytest.importorskip("greedy_ancestral_search").greedy_ancestral_search
    undirected, directed = search(set(range(dag.n)), test := Counted(dag))
    assert pairs(undirected + directed) == pairs(dag.edges)
    return test.counts()


def marvel(dag):
    """The skeleton only. The questions that find the Markov boundaries are counted."""
    learn = pytest.importorskip("rcd").marvel.learn_and_get_skeleton
    boundaries = pytest.importorskip("rcd.utilities.utils").compute_mb
    test = Counted(dag)
    skeleton = learn(test, np.zeros((1, dag.n)), lambda data: boundaries(data, test))
    assert pairs(skeleton.edges) == pairs(dag.edges)
    return test.counts()


@cache
def networks():
    dags = {name: Dag.from_networkx(load_network(name).dag) for name in NETWORKS}
    return {name: (dag, ours("pit", dag)) for name, dag in dags.items()}


def saving(name, learner):
    """Prints distinct questions (largest set). Returns how many times fewer than PIT's, and all."""
    print(f"\n{name}, then PIT")
    rows = [(learner(dag), pit) for dag, pit in networks().values()]
    for network, row in zip(NETWORKS, rows, strict=True):
        print(f"| {network} | {' | '.join('{:,} ({})'.format(*counts) for counts in row)} |")
    mean = geometric_mean(pit[0] / theirs[0] for theirs, pit in rows)
    print(f"| Times fewer, as a geometric mean | {mean:.2f} |")
    return mean, rows


def test_the_example_asks_less_with_no_larger_sets():
    mean, rows = saving("parents-first", lambda dag: ours(EXAMPLE, dag))
    assert mean > 2
    assert all(theirs[1] <= pit[1] for theirs, pit in rows)


@pytest.mark.parametrize("peer", [gas, marvel])
def test_a_peer_asks_less_with_larger_sets(peer):
    mean, rows = saving(peer.__name__.upper(), peer)
    assert mean > 1
    assert sum(theirs[1] > pit[1] for theirs, pit in rows) >= 9
