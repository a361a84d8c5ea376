"""`compare`: two learners on the same DAGs, within a budget."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from numbers import Real
from time import monotonic
from typing import Any

import numpy as np

from pit_ref.checking.targets import Target
from pit_ref.comparing import document
from pit_ref.comparing.match import Match
from pit_ref.comparing.rivals import CALLS, DISTINCT, rival_named
from pit_ref.comparing.scorecard import Scorecard
from pit_ref.errors import InputError, require_choice
from pit_ref.experiments.networks import INSTALL, bundled_networks, load_network
from pit_ref.graphs.dag import Dag
from pit_ref.harness import census
from pit_ref.harness.workers import Call, Workers
from pit_ref.learning.limits import require_whole

# The cheapest for PIT first, so that a slow learner finishes as many as it can
NETWORKS = (
    *("asia", "sachs", "child", "alarm", "hailfinder"),
    *("mildew", "win95pts", "insurance", "water", "barley"),
)
MEASURES = {"distinct": DISTINCT, "calls": CALLS}
DEFAULT_SECONDS, DEFAULT_ROUNDS = 20, 3
NETWORKS_SHARE, SWEEP_SHARE = 1 / 3, 2 / 3  # The most that a stage takes of the time that is left


def compare(
    a: Target,
    b: Target,
    *,
    by: str = "distinct",
    seed: int = 0,
    seconds: float | None = None,
    networks: Iterable[str] | None = None,
) -> dict[str, Any]:
    """How many questions A asks an exact oracle, against B. Returns what `--json` prints.

    a, b: an algorithm, a `learner(nodes, independent)`, or a target's name as for `pit check`.
    by: "distinct" questions or "calls" decide the wins, and the best and worst DAGs.
    seconds: search for this long. By default there are three rounds, within 20 seconds.
    networks: names of bnlearn networks, or BIF files; ten of the former by default.

    >>> compare("pit", "pc", networks=[])["sizes"][1]["distinct"]
    [42, 51]
    """
    require_choice("measure", by, MEASURES)
    require_whole("the seed", seed, 0)
    if not (seconds is None or (isinstance(seconds, Real) and 0 < seconds <= 10**6)):
        raise InputError(f"seconds must be above 0 and at most a million, not {seconds!r}")
    rivals, notes = [rival_named(a), rival_named(b)], []
    names = NETWORKS if networks is None else [networks] if isinstance(networks, str) else networks
    if networks is None and not bundled_networks():
        names, notes = (), [f"The bnlearn networks were left out. They come with pgmpy: {INSTALL}"]
    dags = {str(name): Dag.from_networkx(load_network(name).dag) for name in names}
    for rival in rivals:
        rival.prepare({dag.n for dag in dags.values()})

    duel = Duel(Match(rivals, MEASURES[by], int(seed)), seconds or DEFAULT_SECONDS)
    runs = duel.run_networks(dags)
    duel.sweep()
    rounds = duel.search(None if seconds else DEFAULT_ROUNDS)
    settings = {"by": by, "seed": int(seed), "seconds": seconds}
    return document.document_of(duel.match, settings, rounds, duel.cards, dags, runs, notes)


class Duel:
    def __init__(self, match: Match, seconds: float) -> None:
        self.match, self._deadline = match, monotonic() + seconds
        self.cards: dict[int, Scorecard] = defaultdict(Scorecard)  # By the number of nodes

    def run_networks(self, dags: dict[str, Dag]) -> dict[tuple[int, Dag], np.ndarray]:
        """The costs of each side on each DAG, if there was time."""
        calls: list[Call] = [("single", side, dag) for dag in dags.values() for side in (0, 1)]
        calls.sort(key=lambda call: not self.match.rivals[call[1]].compiled)  # The quick go first.
        with closing(Workers(self.match)) as workers:
            return {call[1:]: costs for call, costs in self._do(workers, calls, NETWORKS_SHARE)}

    def sweep(self) -> None:
        calls = [("sweep", shard) for shard in census.shards(self.match.effort.swept)]
        with closing(Workers(self.match)) as workers:
            for (_, shard), card in self._do(workers, calls, SWEEP_SHARE):
                self.cards[shard.n].add(card)

    def search(self, rounds: int | None) -> int:
        """Each round draws DAGs at random, then climbs on from the best and the worst so far.

        Returns the number of rounds that were finished.
        """
        sizes, round = self.match.effort.sizes, 0
        with closing(Workers(self.match)) as workers:
            self._score(workers, [("landmarks", n) for n in sizes])
            while round != rounds:
                self._score(workers, [("sample", n, round) for n in sizes])
                starts = ((n, *each) for n in sizes for each in self.cards[n].extremes.items())
                self._score(workers, [("climb", n, round, sign, at.dag) for n, sign, at in starts])
                if monotonic() > self._deadline:
                    break
                round += 1
        return round

    def _score(self, workers: Workers, calls: list[Call]) -> None:
        for (_, n, *_), card in self._do(workers, calls, 1):
            self.cards[n].add(card)

    def _do(self, workers: Workers, calls: list[Call], share: float) -> Iterator[tuple[Call, Any]]:
        now = monotonic()
        deadline = now + share * (self._deadline - now)
        for call, (result, notes) in workers.results([("noted", *c) for c in calls], deadline):
            for rival, theirs in zip(self.match.rivals, notes, strict=True):
                rival.notes = rival.notes or theirs
            yield call[1:], result
