"""Two ways to run the one loop: as plain Python, or compiled and shared among threads."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np

from pit_ref.algorithms.rules import Algorithm
from pit_ref.algorithms.skeleton import Search, search_level
from pit_ref.compiling.jit import Kernel
from pit_ref.independence.source import CompiledTest, Source
from pit_ref.learning.colliders import best_p_values
from pit_ref.learning.examiner import Examiner, new_examiner
from pit_ref.learning.memo import DictMemo, tree_memos
from pit_ref.sets import Graph, NodeSet, node_set, size
from pit_ref.sets.pair_table import entries, reserve, sparse_tables
from pit_ref.sets.wide import empty_sets, from_sets, to_sets

POLL_SECONDS = 0.1

# Waking a second thread costs more than it saves, until the work has taken this long or the graph
# has this many arcs.
SMALL_SECONDS, SMALL_ARCS = 0.01, 10_000

_search_level = Kernel(search_level)
_best_p_values = Kernel(best_p_values)


class SetTable(dict[tuple[int, int], NodeSet]):
    """A `PairTable` that stores only the sets that are not empty."""

    def __missing__(self, pair: tuple[int, int]) -> NodeSet:
        return 0

    def __setitem__(self, pair: tuple[int, int], nodes: NodeSet) -> None:
        if nodes or pair in self:
            super().__setitem__(pair, nodes)


class Engine:
    """The interpreted engine. `search` holds the state of the run, on Python's integers."""

    def __init__(
        self, source: Source, algorithm: Algorithm, max_size: int, poll: Callable[[], None]
    ) -> None:
        n = len(source.nodes)
        self.poll = poll  # Called often, from the caller's thread.
        self.halt = np.zeros(1, np.bool_)
        self.largest_p = reserve(n * n, np.float64)[: n * n].reshape(n, n)  # Half stays unwritten.
        self._limits = source.alpha, max_size, self.halt, self.largest_p
        self.examiners = [new_examiner(_Polled(source, poll), DictMemo(), *self._limits)]
        graph = [0] * n
        view = [0] * n if algorithm.stable else graph
        tables = SetTable(), SetTable()
        self.search = Search(algorithm, self.examiners[0], graph, view, *tables, [0] * n)

    def prepare(self, surveys: bool) -> None:
        """Do any compiling now."""

    def run_level(self, m: int) -> None:
        search_level(self.search, m)

    def sepsets(self) -> SetTable:
        return self.search.sepsets

    def survey(self, graph: Graph, rows: list[tuple[int, ...]], max_sets: float) -> np.ndarray:
        best = np.zeros((len(rows), 2))
        best_p_values(self.examiners[0], graph, rows, max_sets, best)
        return best

    def close(self) -> None:
        pass


class _Polled:
    def __init__(self, source: Source, poll: Callable[[], None]) -> None:
        self.source, self.poll = source, poll

    def p_value(self, x: int, y: int, given: NodeSet) -> float:
        self.poll()
        return self.source.p_value(x, y, given)


class CompiledEngine(Engine):
    """Thread t owns the pairs with (x + y) mod threads = t, so threads never write to one place.

    Each runs the whole loop on its share of the edges and reads the same frozen view, which is why
    only stable algorithms can have several. The caller's thread waits, and stays free for Ctrl-C.
    """

    def __init__(
        self, tests: Sequence[CompiledTest], forgets: bool, eager: bool, *engine: Any
    ) -> None:
        """Unless `eager`, small work is left to one thread."""
        super().__init__(*engine)
        self._eager, self._worked = eager, 0.0
        self.n, threads = len(self.search.graph), len(tests)
        memos = tree_memos(self.n, threads, forgets)
        self.examiners = [
            new_examiner(test, memo, *self._limits) for test, memo in zip(tests, memos, strict=True)
        ]
        self._sepsets, self._old_triggers = (sparse_tables(self.n, threads) for _ in range(2))
        self._pool = ThreadPoolExecutor(threads)

    def prepare(self, surveys: bool) -> None:
        _search_level.built_for(self._shares()[0], 0)
        if surveys:
            self.survey(self.search.graph, [], 0)

    def run_level(self, m: int) -> None:
        searches = self._shares()
        try:
            self._run(_search_level, [(search, m) for search in searches])
        finally:
            shares = [from_sets(search.graph) for search in searches]
            self.search.graph[:] = map(sum, zip(*shares, strict=True))

    def sepsets(self) -> SetTable:
        return SetTable(entries(self._sepsets[0]))

    def survey(self, graph: Graph, rows: list[tuple[int, ...]], max_sets: float) -> np.ndarray:
        table, words = np.array(rows, np.int64).reshape(-1, 5), to_sets(graph, self.n)
        examiners = self._at_work()
        owner = (table[:, 0] + table[:, 2]) % len(examiners)
        jobs = [
            (examiner, words, table[owner == t], float(max_sets), np.zeros((np.sum(owner == t), 2)))
            for t, examiner in enumerate(examiners)
        ]
        self._run(_best_p_values, jobs)
        best = np.zeros((len(rows), 2))
        for t, (*_, found) in enumerate(jobs):
            best[owner == t] = found
        return best

    def close(self) -> None:
        self._pool.shutdown()

    def _at_work(self) -> list[Examiner]:
        small = self._worked < SMALL_SECONDS and sum(map(size, self.search.graph)) < SMALL_ARCS
        return self.examiners[:1] if small and not self._eager else self.examiners

    def _shares(self) -> list[Search]:
        algorithm, examiners = self.search.algorithm, self._at_work()
        threads = len(examiners)
        residues = [node_set(range(r, self.n, threads)) for r in range(threads)]
        basis = to_sets(self.search.basis, self.n)
        searches = []
        for t, examiner in enumerate(examiners):
            owned = [ys & residues[(t - x) % threads] for x, ys in enumerate(self.search.graph)]
            share = to_sets(owned, self.n)
            graphs = share, basis if algorithm.stable else share
            tables = self._sepsets[t], self._old_triggers[t]
            searches.append(
                Search(algorithm, examiner, *graphs, *tables, empty_sets(self.n, self.n))
            )
        return searches

    def _run(self, kernel: Kernel, jobs: Sequence[tuple[Any, ...]]) -> None:
        compiled = kernel.built_for(*jobs[0])
        start = time.perf_counter()
        futures = [self._pool.submit(compiled, *job) for job in jobs]
        try:
            while wait(futures, POLL_SECONDS, "FIRST_EXCEPTION").not_done:
                for future in futures:
                    if future.done():
                        future.result()
                self.poll()
            for future in futures:
                future.result()
        except BaseException:
            self.halt[0] = True
            wait(futures)
            raise
        self._worked += time.perf_counter() - start


def total(examiners: Sequence[Examiner], entry: int) -> int:
    return sum(int(examiner.tally[entry]) for examiner in examiners)
