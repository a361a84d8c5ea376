"""The pieces of a comparison, each of which a worker does alone."""

from typing import NamedTuple

import numpy as np

from pit_ref.comparing.rivals import CALLS, Rival
from pit_ref.comparing.scorecard import Scorecard
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.generators.plain import band, chain, naive_bayes, random_parents, star
from pit_ref.graphs.undirected import reachable
from pit_ref.harness import census
from pit_ref.harness.batches import Batch, Drawn, Listed
from pit_ref.harness.problem import Problem
from pit_ref.sets import NodeSet, all_nodes, contains, node_set

MEAN_DEGREES = np.array([1.5, 2, 2.5, 3])


class Effort(NamedTuple):
    """Counted in DAGs and questions, not in seconds, so that a seed decides everything."""

    swept: int  # All classes of up to so many nodes
    sizes: tuple[int, ...]  # Those of the random DAGs and of the search
    sample: int  # Random DAGs of one size in one round
    brood: int  # Variants in one step of a climb
    calls: int  # A climb ends when the two learners have made so many.


COMPILED = Effort(6, (7, 8, 10, 12, 16, 20), sample=500, brood=24, calls=600_000)
INTERPRETED = Effort(4, (5, 6, 8, 10), sample=10, brood=3, calls=2_000)
MAX_STEPS = 50  # Of one climb


class Match:
    def __init__(self, rivals: list[Rival], by: int, seed: int) -> None:
        self.rivals, self.by, self.seed = rivals, by, seed
        self.effort = COMPILED if all(rival.compiled for rival in rivals) else INTERPRETED

    def noted(self, method: str, *arguments: object) -> tuple[object, list[set[str]]]:
        """What one of the methods below returns, with each rival's notes so far."""
        return getattr(self, method)(*arguments), [rival.notes for rival in self.rivals]

    def single(self, side: int, dag: Dag) -> np.ndarray:
        return self.rivals[side].costs(Listed([Problem(dag)]))[:, 0]

    def sweep(self, shard: census.Shard) -> Scorecard:
        return self._play(census.batch_of(shard), fair=True)[0]

    def landmarks(self, n: int) -> Scorecard:
        """Shapes that chance never draws and a climb seldom reaches."""
        hubs = [family(n, centre) for family in (star, naive_bayes) for centre in (0, n - 1)]
        parents = np.array([dag.parents for dag in (*hubs, chain(n), band(n))], np.int64)
        return self._play(Drawn(parents), fair=False)[0]

    def sample(self, n: int, round: int) -> Scorecard:
        rng = np.random.default_rng([self.seed, n, round])
        parents = random_parents(rng, self.effort.sample, n, MEAN_DEGREES)
        return self._play(Drawn(parents), fair=True)[0]

    def climb(self, n: int, round: int, sign: int, dag: Dag) -> Scorecard:
        """Step to the most extreme of a few variants, unless it is less so than the last.

        Edges stay under two for each node, or the climb would end among DAGs too costly to run.
        """
        rng = np.random.default_rng([self.seed, n, round, 2 + sign])
        total, spent, most_edges = Scorecard(), 0, max(2 * n, len(dag.edges))
        for _ in range(MAX_STEPS):
            variants = (mutated(rng, dag) for _ in range(self.effort.brood))
            brood = [each.parents for each in (*variants, dag) if len(each.edges) <= most_edges]
            card, calls = self._play(Drawn(np.array(brood, np.int64)), fair=False)
            total.add(card)
            dag, spent = card.extremes[sign].dag, spent + calls
            if spent > self.effort.calls or card.unfinished.any():
                break
        return total

    def _play(self, batch: Batch, fair: bool) -> tuple[Scorecard, int]:
        costs = np.array([rival.costs(batch) for rival in self.rivals])
        return Scorecard.of(batch, costs, self.by, fair), int(costs[:, CALLS].sum())


def mutated(rng: np.random.Generator, dag: Dag) -> Dag:
    """With one or two changes: an edge added, removed or reversed, or two nodes swapped."""
    for _ in range(rng.integers(1, 3)):
        edges, (a, b) = set(dag.edges), rng.permutation(dag.n)[:2].tolist()
        change = rng.choice(("add", "remove", "reverse", "swap"))
        if change == "swap":
            dag = dag.reordered([{a: b, b: a}.get(v, v) for v in range(dag.n)])
            continue
        if change != "add" and edges:
            b, a = dag.edges[rng.integers(len(edges))]
            dag = Dag.from_edges(dag.n, edges := edges - {(b, a)})
        if change != "remove" and not contains(_ancestors(dag, a), b):
            dag = Dag.from_edges(dag.n, edges | {(a, b)})
    return dag


def _ancestors(dag: Dag, v: int) -> NodeSet:
    everyone = all_nodes(dag.parents)
    return reachable(dag.parents, node_set([v]), everyone, everyone)
