"""One run of a learner: the levels within their limits, then the orientation."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from pit_ref.algorithms.orientation import orient
from pit_ref.algorithms.rules import Algorithm
from pit_ref.algorithms.skeleton import Search, find_skeleton
from pit_ref.compiling.jit import CORES
from pit_ref.errors import InputError
from pit_ref.graphs.dag import Edge
from pit_ref.independence.source import Source
from pit_ref.learning.colliders import recorded_colliders, surveyed_colliders, unshielded_triples
from pit_ref.learning.engines import CompiledEngine, Engine, SetTable, total
from pit_ref.learning.examiner import DISTINCT, OUTER_NODE, OVERSIZED, WIDEST_POOL, Halted
from pit_ref.learning.hubs import Hubs, hidden
from pit_ref.learning.robust import orient_robustly
from pit_ref.learning.trace import Step, Tracer
from pit_ref.sets import Graph, NodeSet, size
from pit_ref.sets.pair_table import TableFull

MAX_NODES = 10_000  # Memory grows with the number of pairs.
MAX_THREADS = 8  # By default. More can be asked for.

# A search is hopeless once a level asks this many questions and removes no edge, while some pair
# still has this many candidates and so over 10⁹ sets to go.
HOPELESS_CALLS, HOPELESS_CANDIDATES = 500_000, 30
_ADVICE = "Bound it with max_size (--max-size) or seconds (--seconds)"


class Progress(NamedTuple):
    level: int
    node: int  # How far the level's outer loop has come
    n_nodes: int
    n_tests: int


@dataclass(frozen=True)
class Options:
    orientation: str
    threads: int | None
    max_size: int | None
    seconds: float | None
    trace: bool
    progress: Callable[[Progress], None] | None
    max_sets: float | None = None


class Run:
    def __init__(self, source: Source, algorithm: Algorithm, options: Options) -> None:
        self.source, self.algorithm, self.options = source, algorithm, options
        self.n = len(source.nodes)
        if self.n > MAX_NODES:
            raise InputError(f"there are {self.n:,} nodes, and the limit is {MAX_NODES:,}")
        self.max_size = self.n if options.max_size is None else min(int(options.max_size), self.n)
        self.surveys = options.orientation == "robust" and (
            source.statistical or (algorithm.stable and not source.exact)
        )
        self.tests = [] if options.trace else self._compiled_tests()
        setup = source, algorithm, self.max_size, self._poll
        self.engine = (
            CompiledEngine(self.tests, not self.surveys, bool(options.threads), *setup)
            if self.tests
            else Engine(*setup)
        )
        self.trace: list[Step] | None = None
        if options.trace:
            tracer = Tracer(self.engine.examiners[0], source.nodes)
            self.engine.search = self.engine.search._replace(examiner=tracer)
            self.trace = tracer.steps
        self.graph = self.engine.search.graph
        self.frozen: list[Graph] = []
        self.level = 0
        self.hubs = Hubs(source, algorithm, options.max_sets or source.max_sets)
        self.cut_short: str | None = None
        self.arrows: list[NodeSet] = [0] * self.n
        self.conflicts: list[Edge] = []
        self.sepsets = SetTable()
        self._deadline = math.inf

    def complete(self) -> None:
        try:
            self._search()
            self.sizes, self.n_distinct = self._sizes(), total(self.engine.examiners, DISTINCT)
            self.sepsets = self.engine.sepsets()
            self._orient()
            self.n_orientation = total(self.engine.examiners, DISTINCT) - self.n_distinct
        finally:
            self.engine.close()

    def _search(self) -> None:
        if self.options.seconds is not None:
            self.engine.prepare(self.surveys)  # The limit is on the search, not on compilation.
            self._deadline = time.monotonic() + self.options.seconds
        try:
            find_skeleton(self.engine.search, self._run_level)
        except Halted:
            self.cut_short = self.cut_short or "max_size"
        except TableFull:
            self._out_of_room()
        if total(self.engine.examiners, OVERSIZED):
            self.cut_short = self.cut_short or "max_size"
        if self.hubs.crowded:
            self.cut_short = self.cut_short or "max_sets"

    def _run_level(self, search: Search, m: int) -> None:
        self.level = m
        if self.algorithm.stable:
            self.frozen.append(tuple(search.basis))
        self._poll()
        # Past the size limit the level still starts: if it has no question, nothing was cut short.
        self.engine.halt[0] |= m > self.max_size
        for examiner in self.engine.examiners:
            examiner.tally[WIDEST_POOL] = 0
        arcs, calls = sum(map(size, self.graph)), sum(self._sizes())
        skipped = self.hubs.to_skip(search.basis, m) if m <= self.max_size else {}
        with hidden(self.graph, skipped):
            self.engine.run_level(m)

        widest = max(examiner.tally[WIDEST_POOL] for examiner in self.engine.examiners)
        if (
            self.options.max_size is self.options.seconds is None
            and not (self.algorithm.stable and self.hubs.max_sets < math.inf)
            and widest >= HOPELESS_CANDIDATES
            and sum(self._sizes()) - calls >= HOPELESS_CALLS
            and sum(map(size, self.graph)) == arcs
        ):
            hub = self.source.nodes[max(range(self.n), key=lambda v: size(self.graph[v]))]
            raise InputError(
                f"the search would not end: after level {m}, which removed no edge, a pair still "
                f"has {widest} candidates, so 2^{widest} sets to try ({hub!r} has the most "
                f"neighbours). {_ADVICE}"
            )

    def _orient(self) -> None:
        if self.cut_short in ("seconds", "memory"):
            return  # The skeleton is unfinished, so its triples mean nothing.
        if self.options.orientation == "paper":
            orient(self.graph, self.sepsets, self.arrows)
            return
        self.engine.halt[0] = False
        if self.surveys:
            survey = partial(self.engine.survey, max_sets=self.hubs.max_sets)
            evidence = self.sepsets, self.frozen, self.source.alpha, survey
            try:
                colliders = surveyed_colliders(self.graph, *evidence)
            except Halted:
                return
            except TableFull:
                return self._out_of_room()
        else:
            colliders = recorded_colliders(unshielded_triples(self.graph), self.sepsets)
        self.arrows, self.conflicts = orient_robustly(self.graph, colliders)

    def _out_of_room(self) -> None:
        if self.options.seconds is None:
            raise InputError(
                f"the search outgrew its memory at level {self.level}, after "
                f"{sum(self._sizes()):,} tests. {_ADVICE}"
            ) from None
        self.cut_short = "memory"

    def _poll(self) -> None:
        if time.monotonic() > self._deadline:
            self.cut_short = "seconds"
            self.engine.halt[0] = True
        if self.options.progress:
            node = int(self.engine.examiners[0].tally[OUTER_NODE])
            self.options.progress(Progress(self.level, node, self.n, sum(self._sizes())))

    def _sizes(self) -> list[int]:
        return sum(examiner.sizes for examiner in self.engine.examiners).tolist()  # type: ignore[union-attr]

    def _compiled_tests(self) -> list:
        first = self.source.compiled_test()
        if first is None:
            return []
        threads = self.options.threads or min(CORES, MAX_THREADS)
        others = min(threads, self.n) - 1 if self.algorithm.stable else 0
        return [first, *(self.source.compiled_test() for _ in range(others))]
