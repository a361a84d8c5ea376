"""`score-search` beside FLOP, andrey-core's GES and PIT, as Markdown tables: run with `-s`.

Errors are geometric means of 1 + CPDAG SHD, and times are CPU seconds on one thread. The search was
tuned on the networks in `TUNED` and on other random DAGs, all with seeds under 100.
"""

import time
import warnings
from functools import partial
from statistics import geometric_mean

import networkx as nx
import numpy as np
import pytest

import pit_ref
from bench.categorical_peers import varying, within
from bench.markdown import show
from bench.models import MODELS
from bench.simulated import gaussian_sample, random_network
from pit_ref.experiments.gaussian_network import skewed
from pit_ref.experiments.metrics import compare
from pit_ref.experiments.networks import load_network
from pit_ref.learning.limits import Limits
from pit_ref.learning.result import Oriented, Result
from pit_ref.learning.score import SHORTLIST
from pit_ref.learning.score.by_score import learn_by_score

pytestmark = pytest.mark.usefixtures("one_blas_thread")

TUNED = "asia sachs child insurance water alarm hailfinder hepar2 win95pts"
UNSEEN = "cancer earthquake survey mildew barley pathfinder munin1 andes"
GES_SECONDS = 30

pit = partial(pit_ref.learn, threads=1)
search = partial(pit, algorithm="score-search")


def flop(frame):
    import flopsearch

    values = ((frame - frame.mean()) / frame.std()).to_numpy()
    arcs = np.argwhere(flopsearch.flop(values, 2.0, restarts=0))
    return nx.DiGraph(frame.columns.to_numpy()[arcs].tolist())


def ges(frame):
    import andrey

    with warnings.catch_warnings(action="ignore"):
        edges = andrey.ges(frame).structure.oriented_edges()
    graph = nx.DiGraph((a, b) for a, b, _ in edges)
    graph.add_edges_from((b, a) for a, b, mark in edges if mark != "directed")
    return graph


def measure(learner, samples):
    """Its errors and its time, over pairs of a table and its network."""
    errors, seconds = [], []
    for frame, network in samples:
        start = time.process_time()
        learned = learner(frame)
        seconds.append(time.process_time() - start)
        errors.append(1 + compare(learned, network.dag).cpdag_shd)
    return np.array([geometric_mean(errors), geometric_mean(seconds)])


def linear_samples(n, degree, count):
    networks = {seed: random_network(n, degree, seed) for seed in range(100, 100 + count)}
    return [(gaussian_sample(net, 1000, seed + 1000), net) for seed, net in networks.items()]


def network_samples(name, rows, count):
    network = load_network(name)
    return [(network.sample(rows, seed), network) for seed in range(100, 100 + count)]


def cells(*measures):
    return [f"{errors:.1f} in {seconds:.2g} s" for errors, seconds in measures]


@pytest.fixture(autouse=True)
def _compiled():
    print()
    for frame, _ in (*linear_samples(20, 2, 1), *network_samples("child", 1000, 1)):
        search(frame)


@pytest.mark.parametrize(
    "shapes",  # Variables, mean degree and DAGs
    [
        [(n, d, count) for n, count in ((20, 20), (50, 10), (200, 4)) for d in (2, 4, 8)],
        [(500, 8, 1), (1000, 2, 1), (1000, 4, 1)],
    ],
    ids=["small", "large"],
)
def test_beside_flop(shapes):
    pytest.importorskip("flopsearch")
    show("Variables, degree", "FLOP", "score-search", "skewed")
    ratios = []
    for n, degree, count in shapes:
        samples = linear_samples(n, degree, count)
        theirs, ours = measure(flop, samples), measure(search, samples)
        bent = measure(search, [(skewed(frame), network) for frame, network in samples])
        show(f"{n}, {degree}", *cells(theirs, ours, bent))
        ratios.append([ours[0] / theirs[0], bent[0] / theirs[0]])
    plain, bent = map(geometric_mean, zip(*ratios, strict=True))
    show("ratio", "", f"{plain:.2f}", f"{bent:.2f}")
    assert plain <= 0.8
    assert bent <= 1


def test_gaussian_networks():
    pytest.importorskip("flopsearch")
    show("Network", "FLOP", "PIT", "score-search")
    ratios = []
    for name in ("ecoli70", "magic-niab", "magic-irri", "arth150"):
        network = load_network(name)
        samples = [(gaussian_sample(network, 1000, seed), network) for seed in range(100, 105)]
        found = [measure(learner, samples) for learner in (flop, pit, search)]
        show(name, *cells(*found))
        ratios.append(found[2][0] / found[1][0])
    assert geometric_mean(ratios) < 1


@pytest.mark.parametrize("rows", [1000, 10_000])
@pytest.mark.parametrize("names", [TUNED, UNSEEN], ids=["tuned", "unseen"])
def test_beside_ges(names, rows):
    """A network on which GES is out of time is left out of the ratios."""
    pytest.importorskip("andrey")
    ges(varying(network_samples("asia", 100, 1)[0][0]))
    show(f"{rows:,} rows", "GES", "PIT", "score-search")
    ratios = []
    for name in names.split():
        size = len(load_network(name).dag)
        samples = network_samples(name, rows, 10 if size < 12 else 4 if size < 100 else 2)
        cleaned = [(varying(frame), network) for frame, network in samples]
        theirs = within(GES_SECONDS, measure, ges, cleaned)
        default, ours = measure(pit, samples), measure(search, samples)
        show(name, *([None] if theirs is None else cells(theirs)), *cells(default, ours))
        ratios += [] if theirs is None else [[*ours / theirs, ours[0] / default[0]]]
    errors, seconds, of_pit = map(geometric_mean, zip(*ratios, strict=True))
    show(f"{errors:.2f} of GES's errors in {seconds:.2f} of its time", f"{of_pit:.2f} of PIT's")
    assert errors < 1.1


def without_pit(frame, joined):
    """The first candidates are all pairs if `joined`, or else none."""

    def start(test, **_):
        n = len(test.nodes)
        graph = [((1 << n) - 1 - (1 << v)) * joined for v in range(n)]
        result = Result.of("", test.nodes, graph, Oriented([0] * n))
        result.settings.update(constant=[], copies=[])
        return result

    return learn_by_score("score-search", frame, start, None, Limits(), SHORTLIST, {}, {})


def test_what_the_candidates_save():
    tables = {
        "60 variables, degree 4": linear_samples(60, 4, 4),
        "200 variables, degree 8": linear_samples(200, 8, 2),
        "500 variables, degree 4": linear_samples(500, 4, 1),
        "alarm, 10,000 rows": network_samples("alarm", 10_000, 2),
        "hepar2, 10,000 rows": network_samples("hepar2", 10_000, 2),
    }
    variants = {
        "as it is": search,
        "all pairs": partial(without_pit, joined=True),
        "no pairs": partial(without_pit, joined=False),
        "shortlist=None": partial(search, shortlist=None),
    }
    show("", *variants)
    measures = []
    for name, samples in tables.items():
        measures.append([measure(variant, samples) for variant in variants.values()])
        show(name, *cells(*measures[-1]))
    means = np.exp(np.log(measures).mean(axis=0))
    show("geometric mean", *cells(*means))
    assert means[0, 0] < means[1, 0]  # Fewer errors than from all pairs


def test_field_cases():
    """The samples of ten with a lost, false or reversed edge. A linear score misses curves."""
    show("Model", "PIT", "score-search")
    bad = {}
    for name, model in MODELS.items():
        samples = [model.sample(seed) for seed in range(100, 110)]
        bad[name] = [
            sum(bool(model.faults(learner(frame).to_networkx())) for frame in samples)
            for learner in (pit, search)
        ]
        show(name, *bad[name])
    assert bad["parabola"][0] < bad["parabola"][1]
