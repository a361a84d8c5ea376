"""The search for the edges, level by level and within its limits."""

import math
from functools import partial
from typing import NamedTuple

from pit_ref.algorithms.skeleton import begin_level
from pit_ref.errors import InputError
from pit_ref.graphs.undirected import count_edges, max_degree
from pit_ref.learning.engines import Engine
from pit_ref.learning.examiner import DISTINCT, OVERSIZED, WIDEST_POOL, Halted, Meter
from pit_ref.learning.hidden import Marker
from pit_ref.learning.hubs import Hubs, hidden
from pit_ref.learning.limits import ADVICE
from pit_ref.memory import TableFull
from pit_ref.sets import Graph, size
from pit_ref.sets.pair_table import SetTable

# A search is hopeless once a level asks this many questions and removes no edge, while some pair
# still has this many candidates and so over 10⁹ sets to go.
HOPELESS_CALLS, HOPELESS_CANDIDATES = 500_000, 30


class Edges(NamedTuple):
    """What the search found, and what it cost."""

    graph: Graph
    unseparated: Graph  # A copy, from which knowledge removes nothing
    sepsets: SetTable
    tests_by_size: list[int]
    n_distinct_tests: int
    cut_short: str | None


def find_edges(engine: Engine, hubs: Hubs, marker: Marker) -> Edges:
    meter, cut_short = engine.meter, None
    phases = [partial(_run_first_phase, engine, hubs)]
    if engine.algorithm.second_phase:
        phases.append(partial(_run_second_phase, engine, hubs, marker))
    for phase in phases:
        try:
            phase()
        except (Halted, TableFull) as stop:
            if (cut_short := limit_behind(stop, meter)) != "max_size":
                break
        meter.halt[0] = False  # What follows begins again with small sets.
    if not cut_short:
        cut_short = "max_size" if meter.total(OVERSIZED) else "max_sets" if hubs.crowded else None
    counts = meter.tests_by_size(), meter.total(DISTINCT) - meter.to_orient
    return Edges(
        engine.search.graph, list(engine.search.graph), engine.sepsets(), *counts, cut_short
    )


def limit_behind(stop: Exception, meter: Meter) -> str:
    """The name of the limit that stopped a run. One that the user never set is an error."""
    if isinstance(stop, Halted):
        return meter.why_halted()
    if meter.limits.bounds_effort:
        return "memory"
    raise InputError(
        f"the search outgrew its memory at level {meter.level}, after "
        f"{meter.n_tests():,} tests. {ADVICE}"
    ) from None


def _run_first_phase(engine: Engine, hubs: Hubs) -> None:
    if engine.algorithm.search:
        return engine.run_own_search()
    while begin_level(engine.search, engine.meter.level):
        _run_level(engine, hubs, engine.meter.level)
        engine.meter.level += 1


def _run_second_phase(engine: Engine, hubs: Hubs, marker: Marker) -> None:
    with engine.meter.orienting():
        marker.begin_second_phase()
    if engine.tracer:
        engine.tracer.second_phase = True
    for m in range(1, max_degree(engine.search.basis)):
        engine.meter.level = m
        if not _run_level(engine, hubs, m):
            break


def _run_level(engine: Engine, hubs: Hubs, m: int) -> bool:
    """Says whether it asked anything."""
    meter, graph = engine.meter, engine.search.graph
    meter.poll()
    # Past the size limit the level still starts: if it has no question, nothing was cut short.
    meter.halt[0] |= m > meter.max_size
    for tally in meter.tallies:
        tally[WIDEST_POOL] = 0
    edges, calls = count_edges(graph), meter.n_tests()
    with hidden(graph, hubs.to_skip(engine.search, m) if m <= meter.max_size else {}):
        engine.run_level(m)

    limits, widest = meter.limits, max(tally[WIDEST_POOL] for tally in meter.tallies)
    skips_hubs = engine.algorithm.stable and hubs.max_sets < math.inf
    if (
        not (limits.bounds_effort or limits.max_size is not None or skips_hubs)
        and widest >= HOPELESS_CANDIDATES
        and meter.n_tests() - calls >= HOPELESS_CALLS
        and count_edges(graph) == edges
    ):
        hub = engine.source.nodes[max(range(len(graph)), key=lambda v: size(graph[v]))]
        raise InputError(
            f"the search would not end: after level {m}, which removed no edge, a pair still has "
            f"{widest} candidates, so 2^{widest} sets to try ({hub!r} has the most neighbours). "
            f"{ADVICE}"
        )
    return meter.n_tests() > calls
