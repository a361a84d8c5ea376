"""Two ways to run the one loop: as plain Python, or compiled and shared among threads."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np

from pit_ref.algorithms.rules import Algorithm
from pit_ref.algorithms.skeleton import Search, search_level
from pit_ref.compiling.foreign import NotCompilable
from pit_ref.compiling.jit import CORES
from pit_ref.compiling.kernel import Kernel
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.knowledge import Constraints
from pit_ref.graphs.undirected import count_edges, make_complete
from pit_ref.independence.source import CompiledTest, Source
from pit_ref.learning.catalogue import compiled_rule, compiled_search, interpreted_note
from pit_ref.learning.colliders import Triple, survey
from pit_ref.learning.examiner import Examiner, Meter, Progress
from pit_ref.learning.limits import Limits
from pit_ref.learning.memo import DictMemo, tree_memos
from pit_ref.learning.trace import Tracer
from pit_ref.sets import Graph, NodeSet, node_set
from pit_ref.sets.pair_table import SetTable, entries, sparse_tables
from pit_ref.sets.wide import empty_sets, from_sets, to_sets

MAX_THREADS = 8  # By default. More can be asked for.
POLL_SECONDS = 0.1

# Waking a second thread costs more than it saves, until the work has taken this long or the graph
# has this many edges.
SMALL_SECONDS, SMALL_EDGES = 0.01, 5_000


class Engine:
    """The interpreted engine. `search` holds the state of the run, on Python's integers."""

    tests: Sequence[CompiledTest] = ()

    def __init__(
        self,
        source: Source,
        algorithm: Algorithm,
        constraints: Constraints,
        limits: Limits,
        progress: Callable[[Progress], None] | None,
    ) -> None:
        self.source, self.algorithm = source, algorithm
        self.meter = Meter(len(source.nodes), limits, progress)
        self._examiners = self._new_examiners()
        self.notes: list[str] = []
        self.tracer: Tracer | None = None
        n = self.n = len(source.nodes)
        make_complete(graph := [0] * n)
        self.search = Search(
            algorithm.rule,
            algorithm.stable,
            self._examiners[0],
            graph=graph,
            basis=[0] * n if algorithm.stable else graph,
            sepsets=SetTable(),
            old_triggers=SetTable(),
            branches=[0] * n,
            known_neighbours=Dag(tuple(constraints.required)).skeleton,
            possible_parents=constraints.possible,
        )

    def trace(self) -> None:
        self.tracer = Tracer(self.search.examiner, self.source.nodes)
        self.search = self.search._replace(examiner=self.tracer)

    def prepare(self, surveys: bool) -> None:
        """Do any compiling now."""

    def run_level(self, m: int) -> None:
        search_level(self.search, m)

    def run_own_search(self) -> None:
        assert self.algorithm.search
        self.algorithm.search(self.search)

    def sepsets(self) -> SetTable:
        return self.search.sepsets

    def survey(
        self, triples: list[Triple], allowed: Graph, margin: int, max_sets: float, graph: Graph
    ) -> Any:
        """A node's sets hold only `allowed` nodes, and come from its neighbours in `graph`."""
        best = np.zeros((len(triples), 2))
        search = self.search._replace(graph=graph, possible_parents=allowed)
        survey(search, triples, margin, max_sets, best)
        return best

    def close(self) -> None:
        pass

    def _new_examiners(self) -> list[Examiner]:
        return [
            self.meter.examiner(_Polled(self.source, self.meter), DictMemo(), self.source.alpha)
        ]


class _Polled:
    def __init__(self, source: Source, meter: Meter) -> None:
        self.source, self.meter = source, meter

    def p_value(self, x: int, y: int, given: NodeSet) -> float:
        self.meter.poll()
        return self.source.p_value(x, y, given)


_search_level, _survey = Kernel(search_level), Kernel(survey)


@Kernel
def _call(own_search: Any, search: Search) -> None:
    own_search(search)


class CompiledEngine(Engine):
    """Thread t owns the pairs with (x + y) mod threads = t, so threads never write to one place.

    Each runs the whole loop on its share of the edges and reads the same frozen view, which is why
    only stable algorithms can have several. The caller's thread waits, and stays free for Ctrl-C.
    """

    def __init__(self, tests: Sequence[CompiledTest], forgets: bool, *engine: Any) -> None:
        """Raises `NotCompilable` for a user's algorithm that numba cannot compile."""
        self.tests, self._forgets, self._worked = tests, forgets, 0.0
        self._built: dict[Kernel, Callable[..., Any]] = {}
        super().__init__(*engine)
        n = self.n
        self._sepsets, self._old_triggers = (sparse_tables(n, len(tests)) for _ in range(2))
        self._known = [
            to_sets(sets, n)
            for sets in (self.search.known_neighbours, self.search.possible_parents)
        ]
        self._rule = compiled_rule(self.algorithm, self._known[0])
        if self.algorithm.search:
            self._own_search = compiled_search(self.algorithm, self._shares()[0])
        self._pool = ThreadPoolExecutor(len(tests))

    def prepare(self, surveys: bool) -> None:
        if self.algorithm.search:
            _call.built_for(self._own_search, self._shares()[0])
        else:
            _search_level.built_for(self._shares()[0], 0)
        if surveys:
            self.survey([], self.search.graph, 0, 0, self.search.graph)

    def run_level(self, m: int) -> None:
        searches = self._shares()
        self._search(searches, _search_level, [(search, m) for search in searches])

    def run_own_search(self) -> None:
        searches = self._shares()
        self._search(searches, _call, [(self._own_search, *searches)])

    def sepsets(self) -> SetTable:
        return SetTable(entries(self._sepsets[0]))

    def survey(
        self, triples: list[Triple], allowed: Graph, margin: int, max_sets: float, graph: Graph
    ) -> Any:
        graph, possible = to_sets(graph, self.n), to_sets(allowed, self.n)
        searches = [s._replace(graph=graph, possible_parents=possible) for s in self._shares()]
        rows = np.array(triples, np.int64).reshape(-1, 3)
        owned = [(rows[:, 0] + rows[:, 2]) % len(searches) == t for t in range(len(searches))]
        jobs = [
            (search, rows[own], margin, float(max_sets), np.zeros((own.sum(), 2)))
            for search, own in zip(searches, owned, strict=True)
        ]
        self._run(_survey, jobs)
        best = np.zeros((len(triples), 2))
        for own, (*_, found) in zip(owned, jobs, strict=True):
            best[own] = found
        return best

    def close(self) -> None:
        self._pool.shutdown()

    def _new_examiners(self) -> list[Examiner]:
        forgets = self._forgets and not self.algorithm.search
        memos = zip(self.tests, tree_memos(self.meter.n, len(self.tests), forgets), strict=True)
        return [self.meter.examiner(test, memo, self.source.alpha) for test, memo in memos]

    def _at_work(self) -> list[Examiner]:
        """Unless the user asked for threads, small work is left to one."""
        small = self._worked < SMALL_SECONDS and count_edges(self.search.graph) < SMALL_EDGES
        return self._examiners[:1] if small and not self.meter.limits.threads else self._examiners

    def _shares(self) -> list[Search]:
        n, stable, examiners = self.n, self.algorithm.stable, self._at_work()
        threads = len(examiners)
        residues = [node_set(range(r, n, threads)) for r in range(threads)]
        basis = to_sets(self.search.basis, n)
        searches = []
        for t, examiner in enumerate(examiners):
            owned = [ys & residues[(t - x) % threads] for x, ys in enumerate(self.search.graph)]
            share = to_sets(owned, n)
            graphs = share, basis if stable else share
            tables = self._sepsets[t], self._old_triggers[t], empty_sets(n, n)
            searches.append(Search(self._rule, stable, examiner, *graphs, *tables, *self._known))
        return searches

    def _search(self, shares: list[Search], kernel: Kernel, jobs: Sequence[Any]) -> None:
        try:
            self._run(kernel, jobs)
        finally:
            graphs = [from_sets(share.graph) for share in shares]
            self.search.graph[:] = map(sum, zip(*graphs, strict=True))

    def _run(self, kernel: Kernel, jobs: Sequence[tuple[Any, ...]]) -> None:
        if kernel not in self._built:
            self._built[kernel] = kernel.built_for(*jobs[0])
        compiled, start = self._built[kernel], time.perf_counter()
        futures = [self._pool.submit(compiled, *job) for job in jobs]
        try:
            while wait(futures, POLL_SECONDS, "FIRST_EXCEPTION").not_done:
                for future in futures:
                    if future.done():
                        future.result()
                self.meter.poll()
            for future in futures:
                future.result()
        except BaseException:
            halted, self.meter.halt[0] = self.meter.halt[0], True
            wait(futures)
            self.meter.halt[0] = halted
            raise
        finally:
            futures = future = None  # type: ignore[assignment]  # An error would keep us alive.
        self._worked += time.perf_counter() - start


def engine_for(
    source: Source,
    algorithm: Algorithm,
    constraints: Constraints,
    limits: Limits,
    progress: Callable[[Progress], None] | None,
    trace: bool,
    surveys: bool,
) -> Engine:
    """The compiled engine wherever the source and the algorithm allow it."""
    setup, notes = (source, algorithm, constraints, limits, progress), []
    if not trace and (first := source.compiled_test()) is not None:
        shared = algorithm.stable and limits.max_tests is None
        threads = min(limits.threads or min(CORES, MAX_THREADS), len(source.nodes)) if shared else 1
        tests: list[Any] = [first, *(source.compiled_test() for _ in range(threads - 1))]
        try:
            return CompiledEngine(tests, not surveys, *setup)
        except NotCompilable as reason:
            notes.append(interpreted_note(algorithm, reason))
    engine = Engine(*setup)
    engine.notes = notes
    if trace:
        engine.trace()
    return engine
