"""Table 1: each cell as an inequality or a closed form, with its constants."""

from functools import lru_cache, partial
from math import comb

import networkx as nx

from pit_ref import claim, evidence
from pit_ref.strategies import dags, forests, naive_bayes, stars


def up_to_level(n, top):
    """Each ordered pair with each set of at most `top` nodes."""
    return n * (n - 1) * sum(comb(max(n - 2, 0), m) for m in range(top + 1))


@lru_cache
def bound_by_degree(shape):
    return up_to_level(len(shape), max(degree for _, degree in shape.degree))


@lru_cache
def bound_by_paths(shape):
    """The paper's s: the most neighbours of a node X, Y aside, that reach one Y without X."""
    s = 0
    for x in shape:
        for part in nx.connected_components(nx.Graph(shape.subgraph(set(shape) - {x}))):
            neighbours = len(part & set(shape[x]))
            s = max(s, neighbours - (neighbours == len(part)))  # Y is one of them, if it must be.
    return up_to_level(len(shape), s)


bound = partial(claim, evidence=[evidence.every_dag], recorded="proved")
on_forests = partial(bound, examples=forests(max_nodes=12), where=lambda c: nx.is_forest(c.shape))


@bound(id="table-1/pc/bounded-degree", examples=dags(), theorem="pc_tests_are_bounded_by_degree")
def pc_by_degree(case):
    """With degrees up to d, pc needs at most N(N − 1) Σ C(N − 2, m) ≤ N^(d+2) tests, summing over
    m ≤ d."""
    return case.run("pc").n_tests <= bound_by_degree(case.shape)


@on_forests(id="table-1/pc/forest", theorem="pc_tests_are_bounded_by_degree")
def pc_on_forests(case):
    """On a forest with degrees up to d, pc needs at most N(N − 1) Σ C(N − 2, m) tests, summing over
    m ≤ d."""
    return case.run("pc").n_tests <= bound_by_degree(case.shape)


@bound(id="table-1/pit/bounded-degree", examples=dags(), theorem="pit_tests_are_bounded_by_paths")
def pit_by_paths(case):
    """If at most s neighbours of a node reach any other, pit needs at most
    N(N − 1) Σ C(N − 2, m) ≤ N^(s+2) tests, summing over m ≤ s."""
    return case.run("pit").n_tests <= bound_by_paths(case.shape)


@on_forests(
    id="table-1/pit/forest",
    evidence=[evidence.every_dag, evidence.large_adverse_forests],
    theorem="forests_take_cubically_many_tests",
)
def pit_on_forests(case):
    """On a forest, pit needs at most N(N − 1)² ≤ N³ tests."""
    return case.run("pit").n_tests <= case.n * (case.n - 1) ** 2


def centre(case, degrees):
    """The node that has every edge, by these in- or out-degrees, or None."""
    has_all = (v for v, degree in degrees if degree == case.n - 1 == case.dag.size())
    return next(has_all, None) if case.n >= 3 else None


on_stars = partial(
    claim,
    examples=stars(min_nodes=3),
    evidence=[evidence.hubs],
    where=lambda case: centre(case, case.dag.in_degree) is not None,
)
on_naive_bayes = partial(
    claim,
    examples=naive_bayes(min_nodes=3),
    evidence=[evidence.hubs],
    where=lambda case: centre(case, case.dag.out_degree) is not None,
)


@on_stars(id="table-1/pc/star")
def pc_on_stars(case):
    """On a star with k leaves, pc needs exactly k·2^(k−1) + C(k, 2) + k tests. That is Θ(N·2^N);
    the table omits the factor N."""
    k = case.n - 1
    return case.run("pc").n_tests == k * 2 ** (k - 1) + comb(k, 2) + k


@on_stars(id="table-1/pit/star")
def pit_on_stars(case):
    """On a star with k leaves, pit needs exactly C(k, 2) + 2k ≤ N² tests."""
    k = case.n - 1
    return case.run("pit").n_tests == comb(k, 2) + 2 * k


def before_the_centre_searches(k, c):
    return k * (k + 1) + comb(k, 2) + comb(c, 3) + c * (k - c) + comb(k - c, 2)


@on_naive_bayes(id="table-1/pc/naive-bayes")
def pc_on_naive_bayes(case):
    """On naive Bayes with k leaves, c of them before the centre, pc needs exactly
    k(k + 1) + C(k, 2) + C(c, 3) + c(k − c) + C(k − c, 2) + k(2^(k−1) − 1) tests. That is Θ(N·2^N);
    the table omits the factor N."""
    k, c = case.n - 1, centre(case, case.dag.out_degree)
    return case.run("pc").n_tests == before_the_centre_searches(k, c) + k * (2 ** (k - 1) - 1)


@on_naive_bayes(id="table-1/pit/naive-bayes")
def pit_on_naive_bayes(case):
    """On naive Bayes with k leaves, c of them before the centre, pit needs exactly
    k(k + 1) + C(k, 2) + C(c, 3) + c(k − c) + C(k − c, 2) + (k − c)(k − c − 1) ≤ N³ tests."""
    k, c = case.n - 1, centre(case, case.dag.out_degree)
    return case.run("pit").n_tests == before_the_centre_searches(k, c) + (k - c) * (k - c - 1)
