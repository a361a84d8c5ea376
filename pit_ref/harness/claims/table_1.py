"""Table 1: the number of tests on special structures, with their constants."""

from collections.abc import Callable
from functools import partial
from math import comb

from pit_ref.graphs.dag import Dag
from pit_ref.graphs.definitions import connected_to
from pit_ref.graphs.generators import plain as families
from pit_ref.graphs.undirected import max_degree
from pit_ref.harness.claim import DagClaim, Verdict
from pit_ref.harness.claims.common import ordered_pairs
from pit_ref.harness.claims.proposition_2 import bounded, cubic, is_forest
from pit_ref.harness.listings import adverse_forests, hubs
from pit_ref.harness.run_claim import runs_on
from pit_ref.sets import minus, node_set, size
from pit_ref.strategies import dags, forests, naive_bayes, stars

DAGS, FORESTS, STARS, NAIVE_BAYES = dags(), forests(max_nodes=12), stars(3), naive_bayes(3)


def up_to_level(n: int, top: int) -> int:
    """Each ordered pair with each set of at most `top` nodes. It is at most N^(top + 2)."""
    return n * (n - 1) * sum(comb(max(n - 2, 0), m) for m in range(top + 1))


def by_degree(dag: Dag) -> int:
    return up_to_level(dag.n, max_degree(dag.skeleton))


def by_paths(dag: Dag) -> int:
    """The paper's s: the most neighbours of a node X, Y aside, that reach one Y without X."""
    graph, everyone = dag.skeleton, node_set(range(dag.n))
    reaching = (
        connected_to(graph, y, minus(everyone, x)) & minus(graph[x], y)
        for x, y in ordered_pairs(dag)
    )
    return up_to_level(dag.n, max(map(size, reaching), default=0))


def centre(dag: Dag) -> int:
    return max(range(dag.n), key=lambda v: size(dag.skeleton[v]))


def pit_on_star(k: int, c: int) -> int:
    """k leaves: each pair of them once, and each edge from both ends."""
    return comb(k, 2) + 2 * k


def pc_on_star(k: int, c: int) -> int:
    """The centre also tries, with each leaf, each non-empty set of the other leaves."""
    return pit_on_star(k, c) + k * (2 ** (k - 1) - 1)


def _naive_bayes_without_centre(k: int, c: int) -> int:
    """Level 0, and the leaves' part of level 1, when c of the k leaves come before the centre."""
    leaf_with_leaf = comb(k, 2) + comb(c, 3)
    leaf_with_centre = c * (k - c) + comb(k - c, 2)
    return k * (k + 1) + leaf_with_leaf + leaf_with_centre


def pit_on_naive_bayes(k: int, c: int) -> int:
    return _naive_bayes_without_centre(k, c) + (k - c) * (k - c - 1)


def pc_on_naive_bayes(k: int, c: int) -> int:
    return _naive_bayes_without_centre(k, c) + k * (2 ** (k - 1) - 1)


def exactly(
    name: str, formula: Callable[[int, int], int], family: Callable[[int, int], Dag]
) -> partial[DagClaim]:
    def violation(dag: Dag) -> str | None:
        calls, predicted = runs_on(dag)[name].calls, formula(dag.n - 1, centre(dag))
        return None if calls == predicted else f"{name} needs {calls} tests, not {predicted}"

    return partial(
        DagClaim,
        expected=Verdict.HOLDS,
        examples=STARS if family is families.star else NAIVE_BAYES,
        applies=lambda dag: dag.n >= 3 and dag == family(dag.n, centre(dag)),
        violation=violation,
        listings=(hubs,),
    )


_SHARED = "k(k + 1) + C(k, 2) + C(c, 3) + c(k − c) + C(k − c, 2)"
_NAIVE_BAYES = "On naive Bayes with k leaves, c of them before the centre,"

CLAIMS = [
    bounded("pc", by_degree)(
        id="table-1/pc/bounded-degree",
        statement="With degrees up to d, pc needs at most N(N − 1) Σ C(N − 2, m) ≤ N^(d+2) tests, "
        "summing over m ≤ d.",
        expected=Verdict.HOLDS,
        examples=DAGS,
    ),
    exactly("pc", pc_on_star, families.star)(
        id="table-1/pc/star",
        statement="On a star with k leaves, pc needs exactly k·2^(k−1) + C(k, 2) + k tests. "
        "That is Θ(N·2^N), a factor N above the table.",
    ),
    exactly("pc", pc_on_naive_bayes, families.naive_bayes)(
        id="table-1/pc/naive-bayes",
        statement=f"{_NAIVE_BAYES} pc needs exactly {_SHARED} + k(2^(k−1) − 1) tests. That is "
        "Θ(N·2^N), a factor N above the table.",
    ),
    bounded("pc", by_degree)(
        id="table-1/pc/forest",
        statement="On a forest with degrees up to d, pc needs at most N(N − 1) Σ C(N − 2, m) "
        "tests, summing over m ≤ d.",
        expected=Verdict.HOLDS,
        examples=FORESTS,
        where=lambda runs: is_forest(runs.dag),
    ),
    bounded("pit", by_paths)(
        id="table-1/pit/bounded-degree",
        statement="If at most s neighbours of a node reach any other, pit needs at most "
        "N(N − 1) Σ C(N − 2, m) ≤ N^(s+2) tests, summing over m ≤ s.",
        expected=Verdict.HOLDS,
        examples=DAGS,
    ),
    exactly("pit", pit_on_star, families.star)(
        id="table-1/pit/star",
        statement="On a star with k leaves, pit needs exactly C(k, 2) + 2k ≤ N² tests.",
    ),
    exactly("pit", pit_on_naive_bayes, families.naive_bayes)(
        id="table-1/pit/naive-bayes",
        statement=f"{_NAIVE_BAYES} pit needs exactly {_SHARED} + (k − c)(k − c − 1) ≤ N³ tests.",
    ),
    bounded("pit", cubic)(
        id="table-1/pit/forest",
        statement="On a forest, pit needs at most N(N − 1)² ≤ N³ tests.",
        expected=Verdict.PROVED,
        theorem="forests_take_cubically_many_tests",
        examples=FORESTS,
        where=lambda runs: is_forest(runs.dag),
        listings=(adverse_forests,),
    ),
]
