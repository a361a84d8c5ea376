"""CPDAG SHD of the defaults beside the peers' PC, as a Markdown table: run with `-s`."""

from statistics import geometric_mean, mean

import pytest

import pit_ref
from bench.categorical_peers import PEERS, varying, within
from bench.markdown import show
from pit_ref.experiments.metrics import compare
from pit_ref.experiments.networks import load_network

# The defaults were chosen on the first group, with the seeds 100 to 102.
GROUPS = {
    "tuned": "asia sachs child insurance water mildew alarm hailfinder hepar2 win95pts andes",
    "unseen": "cancer earthquake survey barley pathfinder munin1",
}
LARGE = "pigs link diabetes"  # Unseen, and run without the peers
PEER_SECONDS = 15
TARGET = 0.85


def distance(learner, network, rows, seeds=None):
    """The mean over the seeds, or None once a run is out of time. Tiny networks are noisy."""
    distances = []
    for seed in range(seeds or (20 if len(network.dag) < 10 else 2)):
        learned = learner(network.sample(rows, seed))
        if learned is None:
            return None
        distances.append(compare(learned, network.dag).cpdag_shd)
    return mean(distances)


def capped(peer):
    return lambda frame: within(PEER_SECONDS, peer, varying(frame))


@pytest.mark.parametrize(
    ("group", "rows"),
    [
        ("tuned", 1000),
        ("tuned", 10_000),
        pytest.param("unseen", 1000, marks=pytest.mark.xfail(reason="level with andrey-core")),
        pytest.param("unseen", 10_000, marks=pytest.mark.xfail(reason="open triples cost arrows")),
    ],
)
def test_defaults_against_peers(group, rows):
    pytest.importorskip("andrey")
    pytest.importorskip("pybnesian")
    print()
    show(f"{group}, {rows:,} rows", "ours", *PEERS)
    table = []
    for name in GROUPS[group].split():
        learners = pit_ref.learn, *map(capped, PEERS.values())
        table.append([distance(learner, load_network(name), rows) for learner in learners])
        show(name, *table[-1])

    # Each peer is compared on the networks it finished. Adding one lets a distance be zero.
    ratios = [
        geometric_mean((1 + row[0]) / (1 + row[i]) for row in table if row[i] is not None)
        for i in range(1, len(PEERS) + 1)
    ]
    show("ratio", "", *(f"{ratio:.2f}" for ratio in ratios))
    assert max(ratios) <= TARGET


@pytest.mark.parametrize("rows", [1000, 10_000])
@pytest.mark.parametrize("name", LARGE.split())
def test_defaults_beat_the_empty_graph(name, rows):
    network = load_network(name)
    ours, empty = distance(pit_ref.learn, network, rows, seeds=1), len(network.dag.edges)
    show(f"{name}, {rows:,} rows", ours, empty)
    assert ours < empty
