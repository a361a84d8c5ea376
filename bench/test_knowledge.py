"""The questions that tiers save under the oracle. Run with `-s`. It counts, and times nothing."""

import networkx as nx
import numpy as np
import pytest

import pit_ref
from pit_ref.experiments.networks import load_network

NETWORKS = ["asia", "sachs", "child", "insurance", "alarm", "water", "mildew", "barley"]
NETWORKS += ["hailfinder", "win95pts"]


def tiers_of(dag, count):
    """Equal cuts of the first topological order in the alphabet."""
    order = list(nx.lexicographical_topological_sort(dag))
    return [cut.tolist() for cut in np.array_split(order, min(count, len(order)))]


@pytest.mark.parametrize("algorithm", ["pit-stable", "pit", "pc-stable"])
def test_tiers_save_questions(algorithm):
    print(f"\n{algorithm}: distinct questions with 1, 2 and 4 tiers, and with one for each node")
    counts = []
    for name in NETWORKS:
        dag = load_network(name).dag
        row = []
        for n_tiers in (1, 2, 4, len(dag)):
            knowledge = pit_ref.Knowledge(tiers_of(dag, n_tiers))
            result = pit_ref.learn(pit_ref.Oracle(dag), algorithm, knowledge=knowledge)
            assert set(result.directed_edges) <= set(dag.edges)
            assert len(result.directed_edges + result.undirected_edges) == len(dag.edges)
            row.append(result.n_distinct_tests)
        assert not result.undirected_edges  # A full order directs every edge.
        print(f"| {name} | {' | '.join(f'{count:,}' for count in row)} |")
        counts.append(row)
    savings = np.exp(np.log(np.array(counts)[:, :1] / counts).mean(axis=0))
    print(f"| Geometric mean saving | {' | '.join(f'{each:.2f}×' for each in savings)} |")
    assert (np.diff(savings) > 0).all()
