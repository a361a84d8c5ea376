"""The sources of examples that a claim can be tried on. Each is cut into parts, to be shared out.

For a claim about DAGs the usual ones are `every_dag`, `random_dags`, `hard_dags`, `adverse_forests`
and `hubs`; for one about knowledge, `all_knowledge` and `random_knowledge`; for one about hidden
causes, `every_pag` and `random_hidden`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import cycle, islice
from typing import Any

import hypothesis
import numpy as np

from pit_ref.graphs.classes import Shape, labelled_classes, shapes
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.generators import confounded, hard, plain
from pit_ref.harness import census, knowledge_sweeps
from pit_ref.harness.batches import Batch, Drawn, by_size
from pit_ref.harness.problem import Problem
from pit_ref.harness.profiles import Profile
from pit_ref.harness.sweep import TabledDag

BRUTE_FORCE_NODES = 6  # Seven would take the brute-force definitions hours.
SLICES = 4  # The parts of a list

# One round is a batch of each size. The rare faults lie in sparse graphs with a few long cycles.
ROUND = {7: 2000, 8: 2000, 10: 2000, 12: 1500, 14: 1000, 16: 600, 20: 300, 24: 100}
MEAN_DEGREES = np.array([1.6, 2, 2.2, 2.2, 2.4, 2.4, 2.6, 2.6, 3])
KNOWLEDGE_ROUND = {5: 300, 6: 300, 7: 200, 9: 150, 12: 50}
HIDDEN_ROUND = {6: 120, 7: 100, 8: 60, 9: 40, 11: 16}


@dataclass(frozen=True, eq=False)
class Evidence:
    label: Callable[[Profile], str]
    parts: Callable[[Profile], Sequence[Any]]
    examples: Callable[[Profile, Any], Iterable[Any]]  # Of one part: singly, or in batches
    about: str | None = "dags"
    complete_to: Callable[[Profile], int] = lambda profile: 0  # It lacks nothing up to this size.
    round: Callable[[int], Sequence[Any]] | None = None  # If it has no end: the parts of a round
    compiles_any: bool = True  # As for `Listed`

    def batches(self, profile: Profile, part: Any, about: str) -> Iterator[Batch]:
        examples = list(self.examples(profile, part))
        if about == "values":
            return iter([Batch(0, len(examples), examples.__getitem__)])
        if examples and isinstance(examples[0], Batch):
            return iter(examples)
        return by_size(examples, self.compiles_any)


def listed(label: str, examples: Iterable[Any]) -> Evidence:
    """Examples of your own: DAGs, pairs of a DAG and knowledge, or values."""
    every = list(examples)
    return _sliced(lambda profile: label, lambda profile: every, about=None)


def _sliced(
    label: Callable[[Profile], str], examples: Callable[[Profile], Iterable[Any]], **more: Any
) -> Evidence:
    def one_slice(profile: Profile, start: int) -> Iterable[Any]:
        return islice(examples(profile), start, None, SLICES)

    return Evidence(label, lambda profile: range(SLICES), one_slice, **more)


def _by_shape(
    label: str,
    top: Callable[[Profile], int],
    examples: Callable[[Shape], Iterable[Any]],
    **more: Any,
) -> Evidence:
    def parts(profile: Profile) -> list[tuple[int, int]]:
        return [(n, start) for n in range(1, top(profile) + 1) for start in range(_slices(n))]

    def of_part(profile: Profile, part: tuple[int, int]) -> Iterator[Any]:
        n, start = part
        return (each for shape in shapes(n)[start :: _slices(n)] for each in examples(shape))

    return Evidence(lambda p: label.format(top(p)), parts, of_part, complete_to=top, **more)


def _slices(n: int) -> int:
    return 1 if n < 4 else 2 * SLICES


def _in_rounds(
    label: str, sizes: Iterable[int], draw: Callable[[Any, int], Iterable[Any]], **more: Any
) -> Evidence:
    def round(number: int) -> list[tuple[int, int]]:
        return [(number, n) for n in sizes]

    def parts(profile: Profile) -> list[tuple[int, int]]:
        return [part for number in range(profile.search_rounds) for part in round(number)]

    def of_part(profile: Profile, part: tuple[int, int]) -> Iterable[Any]:
        return draw(np.random.default_rng([profile.seed, *part]), part[1])

    return Evidence(lambda profile: label, parts, of_part, round=round, **more)


@cache
def drawn_by(strategy: Any) -> Evidence:
    """Hypothesis' examples. On these a user's algorithm runs as plain Python."""

    def examples(profile: Profile, part: None) -> list[Any]:
        drawn: list[Any] = []

        @hypothesis.seed(profile.seed)
        @hypothesis.settings(hypothesis_settings(profile), phases=[hypothesis.Phase.generate])
        @hypothesis.given(strategy)
        def draw(example: Any) -> None:
            drawn.append(example)

        draw()
        return drawn

    return Evidence(
        lambda profile: "Hypothesis", lambda profile: [None], examples, compiles_any=False
    )


def hypothesis_settings(profile: Profile) -> hypothesis.settings:
    """No clock and no database, so that a seed decides everything."""
    return hypothesis.settings(
        max_examples=profile.examples,
        deadline=None,
        database=None,
        derandomize=False,
        suppress_health_check=list(hypothesis.HealthCheck),
    )


def _every_class(top: Callable[[Profile], int]) -> Evidence:
    return Evidence(
        lambda profile: f"all classes of ≤{top(profile)} nodes",
        lambda profile: census.shards(top(profile)),
        lambda profile, shard: [census.batch_of(shard)],
        complete_to=top,
    )


every_dag = _every_class(lambda profile: profile.exhaustive)
every_small_dag = _every_class(lambda profile: profile.observed)  # As far as `every_pag` goes

random_dags = _in_rounds(
    f"random DAGs of {min(ROUND)}-{max(ROUND)} nodes",
    ROUND,
    lambda rng, n: [Drawn(plain.random_parents(rng, ROUND[n], n, MEAN_DEGREES))],
)

# For a claim recorded as refuted: the random search, but only until there is a witness.
hunt = Evidence(
    random_dags.label, lambda profile: [], random_dags.examples, round=random_dags.round
)


def _brute_force_nodes(profile: Profile) -> int:
    return min(profile.exhaustive, BRUTE_FORCE_NODES)


dags_up_to_renaming = _by_shape(
    "all DAGs of ≤{} nodes, up to renaming",
    _brute_force_nodes,
    lambda shape: [TabledDag(dag.parents) for dag in shape.dags_up_to_renaming()],
)

# For a claim about an undirected graph: one orientation stands for each.
graphs_up_to_renaming = _by_shape(
    "all graphs of ≤{} nodes, up to renaming",
    _brute_force_nodes,
    lambda shape: [Dag.from_edges(shape.n, ((min(edge), max(edge)) for edge in shape.edges))],
)


def _interpreted_nodes(profile: Profile) -> int:
    return min(profile.exhaustive, profile.interpreted)


small_classes = _sliced(
    lambda profile: f"one DAG of each class of ≤{_interpreted_nodes(profile)} nodes",
    lambda profile: (
        d for n in range(_interpreted_nodes(profile)) for d in labelled_classes(n + 1)
    ),
)


def _hard_dags(profile: Profile, family: Any) -> Iterator[Dag]:
    rng = np.random.default_rng([profile.seed, family])
    if family == len(hard.LADDERS):
        yield from hard.KNOWN_HARD.values()
        yield from (hard.arranged(rng, dag) for dag in hard.KNOWN_HARD.values() for _ in range(10))
        yield from (hard.arranged(rng, hard.nearly_chordal(rng, 5 + i % 6)) for i in range(120))
        return
    make, top = list(hard.LADDERS.items())[family]
    for k in sorted({*range(3, min(top, 12) + 1), top // 2, top}):
        yield hard.arranged(rng, make(rng, k))


hard_dags = Evidence(
    lambda profile: "hard families, such as large separating sets and hubs",
    lambda profile: range(len(hard.LADDERS) + 1),
    _hard_dags,
)


@cache
def _forests(n: int) -> list[Dag]:
    return list(plain.adverse_forests(np.random.default_rng(n), n))


def _adverse_forests(top: float) -> Evidence:
    def sizes(profile: Profile) -> list[int]:
        return [n for n in profile.forests if n <= top]

    return Evidence(
        lambda profile: f"adverse forests of ≤{max(sizes(profile))} nodes",
        lambda profile: [(n, i) for n in sizes(profile) for i in range(profile.forests[n])],
        lambda _, part: [_forests(part[0])[part[1]]],
    )


adverse_forests, large_adverse_forests = _adverse_forests(100), _adverse_forests(np.inf)


# Leaves are interchangeable, so the centre's place is all there is to a labelling.
hubs = Evidence(
    lambda profile: f"all stars and naive Bayes DAGs of ≤{profile.star_nodes} nodes",
    lambda profile: range(3, profile.star_nodes + 1),
    lambda _, n: (family(n, v) for v in range(n) for family in (plain.star, plain.naive_bayes)),
)

all_knowledge = _by_shape(
    "all classes of ≤{} nodes, with all the arrows that can be forbidden or required",
    lambda profile: min(profile.exhaustive, 4),
    lambda shape: [knowledge_sweeps.with_any_arrows(shape)],
    about="knowledge",
)

all_tiers = _by_shape(
    "all classes of ≤{} nodes, with all tiers that cover them",
    lambda profile: min(profile.exhaustive, 5),
    lambda shape: [knowledge_sweeps.with_any_tiers(shape)],
    about="knowledge",
)


def _with_random_knowledge(rng: Any, n: int) -> Iterator[Problem]:
    for i in range(KNOWLEDGE_ROUND[n]):
        family = (plain.few_parents, hard.nearly_chordal, plain.ring_with_tails)[i % 3]
        dag = plain.shuffled(rng, family(rng, n))
        yield Problem(dag, plain.random_knowledge(rng, dag))


random_knowledge = _in_rounds(
    f"random DAGs of {min(KNOWLEDGE_ROUND)}-{max(KNOWLEDGE_ROUND)} nodes, with random knowledge",
    KNOWLEDGE_ROUND,
    _with_random_knowledge,
    about="knowledge",
)

every_pag = Evidence(
    lambda profile: f"all classes of ancestral graphs of ≤{profile.observed} observed nodes",
    lambda profile: census.shards(profile.observed, hidden=True),
    lambda profile, shard: [census.batch_of_pags(shard)],
    about="hidden",
    complete_to=lambda profile: profile.observed,
)


def _with_hidden_nodes(rng: Any, n: int) -> Iterator[Problem]:
    for family in islice(cycle(confounded.FAMILIES), HIDDEN_ROUND[n]):
        dag = family(rng, n)
        yield plain.shuffled(rng, Problem(dag, None, dag.n - n))


random_hidden = _in_rounds(
    f"random DAGs of {min(HIDDEN_ROUND)}-{max(HIDDEN_ROUND)} observed nodes, with hidden ones",
    HIDDEN_ROUND,
    _with_hidden_nodes,
    about="hidden",
)

CENSUSES = every_dag, every_pag  # Their shards can be saved, or sent to a cluster.

USUAL: dict[str, tuple[Evidence, ...]] = {
    "dags": (every_dag, random_dags, hard_dags, hubs, adverse_forests),
    "knowledge": (all_knowledge, random_knowledge),
    "hidden": (every_pag, random_hidden),
    "values": (),
}
