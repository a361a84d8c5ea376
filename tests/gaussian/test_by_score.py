"""The search over node orders, and its scores."""

import math
from contextlib import suppress
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.special import gammaln

import pit_ref
from bench.models import MODELS
from bench.simulated import gaussian_sample, random_network, with_categories, with_gaps
from pit_ref import Knowledge
from pit_ref.checking.puzzle import Unfit
from pit_ref.checking.tasks.with_data import exact_frame, strong_model
from pit_ref.experiments.metrics import compare
from pit_ref.experiments.networks import load_network
from pit_ref.graphs.comparison import cpdag_of
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.generators import plain
from pit_ref.graphs.members import shared_arrows
from pit_ref.independence.data import DataTest
from pit_ref.learning.score import dirichlet, rounds
from pit_ref.learning.score.families import Scorer, one_gain
from pit_ref.learning.score.regression import Linear, gainful


def search(data, **options):
    return pit_ref.learn(data, "score-search", **options)


def arcs(result):
    return set(result.to_networkx().edges)


def linear(n=12, degree=3, rows=1000, seed=0):
    return gaussian_sample(random_network(n, degree, seed), rows, seed)


def bic_gain(values, child, parents):
    centred = values - values.mean(axis=0)
    own, others = centred[:, child], centred[:, list(parents)]
    residual = own - others @ np.linalg.lstsq(others, own)[0]
    rows = len(values)
    return (rows * math.log(own @ own / (residual @ residual)) - len(parents) * math.log(rows)) / 2


TABLES = {
    "gaussian": lambda: linear(30),
    "skewed": lambda: random_network(30, 3).sample(500),
    "categorical": lambda: load_network("insurance").sample(500),
    "mixed": lambda: with_categories(linear(14)),
    "gaps": lambda: with_gaps(with_categories(linear(14)), 0.1),
}


def shortfall(values):
    """How far the result's score is below that of the best DAG on six nodes."""
    gains = {
        (v, frozenset(parents)): bic_gain(values, v, parents) - k * math.log(6)
        for v in range(6)
        for k in range(6)
        for parents in combinations(set(range(6)) - {v}, k)
    }
    within = {
        (v, before): max(gain for (w, some), gain in gains.items() if w == v and some <= before)
        for v, before in gains
    }
    best = max(
        sum(within[v, frozenset(order[:i])] for i, v in enumerate(order))
        for order in permutations(range(6))
    )
    result = search(values)
    dag = result.to_dag()
    found = sum(gains[v, frozenset(dag.pred[v])] for v in dag)
    assert result.settings["score_gain"] == pytest.approx(found + len(dag.edges) * math.log(6))
    return best - found


def test_it_seldom_misses_the_best_of_all_dags():
    assert sum(shortfall(linear(6, 3.5, 300, seed).to_numpy()) > 1e-3 for seed in range(20)) <= 2


def test_the_linear_screen_passes_just_the_parents_that_gain():
    values, parents, others = linear(20, 5).to_numpy(), [3, 7, 9], np.arange(10, 20)
    model = Linear.of(np.corrcoef(values.T), len(values))
    gains = [bic_gain(values, 0, [*parents, w]) - bic_gain(values, 0, parents) for w in others]
    for least in np.sort(gains)[1:] - 1e-3:
        expected = sum(1 << i for i, gain in enumerate(gains) if gain > least)
        assert gainful(model, 0, np.array(parents), others, least) == expected


@pytest.mark.parametrize("parents", [[1], [1, 2], [1, 2, 3], [4]])
def test_the_categorical_score_follows_its_formula(parents):
    """Small tables are counted by bitmaps, and large ones in a pass over the rows."""
    sizes = [3, 2, 12, 12, 30]
    codes = np.random.default_rng(0).integers(sizes, size=(6000, 5))
    codes[:3000, 0] = codes[:3000, 1]

    def evidence(given):
        counts = pd.crosstab([0 * codes[:, 0], *codes.T[given]], codes[:, 0]).to_numpy()
        return max(
            (gammaln(weight + counts) - gammaln(weight)).sum()
            - (gammaln(3 * weight + counts.sum(axis=1)) - gammaln(3 * weight)).sum()
            for weight in dirichlet.WEIGHTS
        )

    counts = DataTest(codes, "g-square", categorical=range(5)).family
    scorer = Scorer.of(dirichlet.Dirichlet.of(counts), Linear.of(np.eye(1), 1))
    assert one_gain(scorer, 0, np.array(parents)) == pytest.approx(evidence(parents) - evidence([]))


@pytest.mark.parametrize("kind", TABLES)
def test_the_result_is_a_cpdag_whatever_the_column_order_and_threads(kind):
    frame = TABLES[kind]()
    result = search(frame, threads=1)
    assert arcs(result) == set(cpdag_of(result.to_dag()).edges) != set()
    other = search(frame.sample(frac=1, axis=1, random_state=0), threads=3)
    assert (arcs(other), other.settings) == (arcs(result), result.settings)


def test_column_names_play_no_part():
    frame = load_network("hailfinder").sample(300)
    names = dict(zip(frame, reversed(frame.columns), strict=True))
    renamed = search(frame.rename(columns=names))
    assert {(names[a], names[b]) for a, b in arcs(renamed)} == arcs(search(frame))


def test_how_often_it_looks_at_the_clock_changes_nothing(monkeypatch):
    frame = linear(40, 6)
    result = search(frame)
    monkeypatch.setattr(rounds, "POLL_SECONDS", 0)
    assert search(frame) == result


@pytest.mark.parametrize(
    ("network", "sample"),
    [
        (random_network(50, 6), lambda network: gaussian_sample(network, 1000)),
        (random_network(50, 6), lambda network: network.sample(1000)),
        (random_network(30, 4), lambda network: with_gaps(gaussian_sample(network, 1000), 0.15)),
        ("win95pts", lambda network: network.sample(10_000)),
    ],
)
def test_it_makes_far_fewer_errors_than_pit(network, sample):
    network = load_network(network) if isinstance(network, str) else network
    frame, test = sample(network), "g-square" if network.name == "win95pts" else "copula"
    ours, pit = (compare(r, network.dag) for r in (search(frame), pit_ref.learn(frame, test=test)))
    assert ours.cpdag_shd < 0.7 * pit.cpdag_shd


FIELD_CASES = """skewed_cause outlier exponential_noise two_diseases counts category_codes one_hot
missing_at_random missing_categories rounded_copy nested_categories rounded_sum"""


@pytest.mark.parametrize("name", FIELD_CASES.split())
def test_data_as_people_have_it(name):
    model = MODELS[name.replace("_", " ")]
    assert model.faults(search(model.sample(0)).to_networkx()) == []


def test_categories_interact_in_a_mixed_table():
    random = np.random.default_rng(0)
    a, b, flips = random.random((3, 2000)) < [[0.3], [0.3], [0.1]]
    c = a ^ b ^ flips
    frame = {"a": a, "b": b, "c": c, "y": c + random.normal(size=2000)}
    assert arcs(search(frame)) == {("a", "c"), ("b", "c"), ("c", "y")}


@pytest.mark.parametrize("extra", [False, True])
def test_any_knowledge_gives_the_arrows_shared_by_the_dags_that_fit(extra):
    """Also where it names a constant or a copy."""
    values, random = linear(7, 3, 500).to_numpy(), np.random.default_rng(0)
    if extra:
        values = np.column_stack([values[:, :5], 2 * values[:, 0], np.full(500, 0.5)])
    for _ in range(40):
        known = plain.random_knowledge(random, plain.random_dag(random, 7, 2))
        result = search(values, knowledge=known)
        dag = Dag.from_networkx(result.to_dag())
        assert set(known.required) <= set(result.directed_edges)
        assert not any(known.forbids(*arc) for arc in arcs(result))
        assert set(result.directed_edges) == set(Dag(shared_arrows(dag, known.on(range(7)))).edges)


def test_true_tiers_cost_no_accuracy():
    network = random_network(40, 4)
    order, frame = list(nx.topological_sort(network.dag)), gaussian_sample(network, 1000)
    result = search(frame, knowledge=Knowledge([[v] for v in order]))
    assert len(arcs(result) ^ set(network.dag.edges)) <= 2


def test_knowledge_that_the_data_dispute_is_named(chain):
    assert search(chain, knowledge=Knowledge(required=[("A", "C")])).disagreements == [("A", "C")]
    apart = Knowledge(forbidden=[("A", "B"), ("B", "A")])
    assert list(map(set, search(chain, knowledge=apart).disagreements)) == [{"A", "B"}]


def test_constants_copies_and_sums_are_named_and_spoil_nothing(chain, skeleton):
    chain["D"] = np.random.default_rng(1).normal(size=500)
    result = search(chain.assign(K=1.5, E=3 * chain.B, S=chain.C + chain.D))
    assert skeleton(result) == {"AB", "BC", "BE", "CS", "DS"}
    assert result.settings["constant"] == ["K"]
    assert result.settings["copies"] == [("E", "B")]
    assert result.settings["collinear"] == [["C", "D", "S"]]


def test_columns_never_observed_together_get_no_edge(chain, skeleton):
    chain.loc[:249, "A"] = chain.loc[250:, "C"] = np.nan
    result = search(chain)
    assert skeleton(result) == {"AB", "BC"}
    assert "500 missing values" in result.notes[0]


def test_a_matrix_or_counts_give_the_graph_of_their_rows():
    frame = linear()
    assert arcs(search(frame.cov(), rows=len(frame))) == arcs(search(frame))
    frame = load_network("asia").sample(5000)
    counted = frame.value_counts().rename("n").reset_index()
    assert arcs(search(counted, counts="n")) == arcs(search(frame))


def test_a_hub_with_more_neighbours_than_one_list_holds():
    noise = np.random.default_rng(0).normal(size=(2000, 91))
    noise[:, 1:] += noise[:, :1]
    assert search(noise).undirected_edges == [(0, v) for v in range(1, 91)]


@pytest.mark.parametrize("kind", ["gaussian", "categorical", "gaps"])
def test_limits_are_kept_and_reported(kind):
    frame = TABLES[kind]()
    forest = search(frame, max_size=1)
    assert (forest.cut_short, nx.is_forest(forest.to_dag())) == ("max_size", True)
    assert search(frame, seconds=1e-9).cut_short == "seconds"
    assert search(frame, seconds=600).cut_short is None


def test_resamples_keep_the_types(chain):
    support = search(with_categories(chain), resamples=4).support
    assert (support["A", "B"], support["A", "C"]) == (1, 0)


def errors_on_exact_table(dag):
    frame = exact_frame(list(range(dag.n)), *strong_model(dag))
    return compare(search(frame), dag.to_networkx()).cpdag_shd


def test_a_table_as_good_as_an_oracle_gives_the_true_cpdag():
    random = np.random.default_rng(0)
    collider_with_tail = Dag.from_edges(7, [(0, 5), (1, 3), (2, 3), (3, 0), (4, 6)])
    for dag in (collider_with_tail, *(plain.random_dag(random, 5, 2) for _ in range(30))):
        assert errors_on_exact_table(dag) == 0


def test_so_it_does_on_denser_dags_that_have_such_a_table():
    random, errors = np.random.default_rng(0), []
    for _ in range(30):
        with suppress(Unfit):
            errors.append(errors_on_exact_table(plain.random_dag(random, 6, 2.5)))
    assert len(errors) >= 25
    assert not any(errors)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda frame: frame.head(4), {}, "too few rows"),
        (lambda frame: frame, {"test": "copula"}, "test does not apply"),
        (lambda frame: frame, {"trace": True}, "trace does not apply"),
        (lambda frame: frame, {"knowledge": Knowledge([["Z"]])}, "names 'Z'"),
        (lambda frame: pit_ref.Oracle(nx.DiGraph()), {}, "needs a table"),
    ],
)
def test_bad_input_names_its_cause(chain, change, options, message):
    with pytest.raises(pit_ref.InputError, match=message):
        search(change(chain), **options)
