"""DAGs with hidden nodes, which come last. Each family gives a DAG with n observed ones."""

from itertools import combinations, pairwise

from pit_ref.graphs.dag import Dag, Edge
from pit_ref.graphs.generators import plain
from pit_ref.graphs.generators.plain import Rng


def with_confounders(dag: Dag, pairs: list[Edge]) -> Dag:
    """With a new parent for each pair."""
    arrows = [(dag.n + i, v) for i, pair in enumerate(pairs) for v in pair]
    return Dag.from_edges(dag.n + len(pairs), [*dag.edges, *arrows])


def confounded(rng: Rng, n: int) -> Dag:
    """Rings and small families, with up to three hidden common causes."""
    family = (plain.few_parents, plain.ring_with_tails)[rng.integers(2)]
    return with_confounders(family(rng, n), _some_pairs(rng, n, 3))


def partly_hidden(rng: Rng, n: int) -> Dag:
    """The hidden nodes may have parents, and any number of children."""
    return plain.shuffled(rng, plain.few_parents(rng, n + int(rng.integers(4))))


def discriminating(rng: Rng, n: int) -> Dag:
    """0 → 1 ↔ … ↔ a, then a → b or a ↔ b, where all between 0 and a are parents of b: rule 4."""
    if n < 4:
        return confounded(rng, n)
    b = n - 1 - int(rng.integers(n - 3))
    arrows = [(0, 1), *((v, b) for v in range(1, b - 1))]
    spouses = list(pairwise(range(1, b)))
    (arrows, spouses)[rng.integers(2)].append((b - 1, b))
    return _grown(rng, n, b + 1, arrows, spouses)


def separated_from_afar(rng: Rng, n: int) -> Dag:
    """x ↔ a → y and y ↔ b → x, where a common ancestor of a and b is needed to separate x and y,
    and is a neighbour of neither: the second phase."""
    if n < 5:
        return confounded(rng, n)
    a = 1 + int(rng.integers(n - 4))
    b, x, y = a + 1, a + 2, a + 3
    arrows = [*pairwise(range(a + 1)), (0, b), (a, y), (b, x)]
    return _grown(rng, n, y + 1, arrows, [(x, a), (y, b)])


def needing_a_last_rule(rng: Rng, n: int) -> Dag:
    """Around a smallest graph that needs rule 10 or rule 8. Few random graphs need either."""
    if n < 5:
        return confounded(rng, n)
    if n < 7 or not rng.integers(2):
        arrows = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 4), (2, 3), (2, 4), (3, 4)]
        return _grown(rng, n, 5, arrows, [])
    return _grown(rng, n, 7, [(0, 2), (1, 2), (2, 3), (3, 5), (3, 6), (4, 5), (5, 6)], [(2, 6)])


def _grown(rng: Rng, n: int, core: int, arrows: list[Edge], spouses: list[Edge]) -> Dag:
    """Each node beyond the core is a parent or a child of others, and one edge may be added."""
    for v in range(core, n):
        others, is_child = (
            [int(rng.integers(v)) for _ in range(1 + rng.integers(2))],
            rng.integers(2),
        )
        arrows += [(other, v) if is_child else (v, other) for other in others]
    return with_confounders(Dag.from_edges(n, arrows), spouses + _some_pairs(rng, n, 1))


def _some_pairs(rng: Rng, n: int, most: int) -> list[Edge]:
    pairs = list(combinations(range(n), 2))
    return [pairs[rng.integers(len(pairs))] for _ in range(rng.integers(most + 1) if pairs else 0)]


FAMILIES = confounded, partly_hidden, discriminating, separated_from_afar, needing_a_last_rule
