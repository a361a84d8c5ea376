"""`learn`: any algorithm, on an oracle, a function or a table."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import closing, nullcontext
from dataclasses import asdict, replace
from functools import partial
from typing import Any, Never

from pit_ref.algorithms.rules import DEFAULT_ALGORITHM, Algorithm
from pit_ref.errors import InputError, require_choice
from pit_ref.graphs.dag import Dag, Edge
from pit_ref.graphs.knowledge import Constraints, Knowledge
from pit_ref.graphs.undirected import edges_of
from pit_ref.independence.source import Source
from pit_ref.independence.sources import as_source
from pit_ref.learning import arrows, notes
from pit_ref.learning.catalogue import LEARNERS, OURS, algorithm_named, blaming
from pit_ref.learning.engines import Engine, engine_for
from pit_ref.learning.examiner import DISTINCT, Halted, Progress
from pit_ref.learning.hidden import Marker
from pit_ref.learning.hubs import Hubs
from pit_ref.learning.levels import Edges, find_edges, limit_behind
from pit_ref.learning.limits import MAX_NODES, Limits
from pit_ref.learning.result import Oriented, PValues, Result, Sepsets
from pit_ref.learning.score import SEARCHES, SHORTLIST
from pit_ref.memory import TableFull
from pit_ref.sets import contains

ORIENTATIONS = ("robust", "paper")

Columns = Iterable[Hashable] | str


def learn(
    data: Any,
    algorithm: str | Algorithm = DEFAULT_ALGORITHM,
    *,
    knowledge: Knowledge | None = None,
    test: str = "auto",
    alpha: float | None = None,
    orientation: str = "robust",
    threads: int | None = None,
    max_size: int | None = None,
    max_sets: float | None = None,
    max_tests: int | None = None,
    seconds: float | None = None,
    resamples: int | None = None,
    seed: int = 0,
    trace: bool = False,
    progress: Callable[[Progress], None] | None = None,
    shortlist: int | None = SHORTLIST,
    columns: Columns | None = None,
    drop: Columns | None = None,
    categorical: Columns | None = None,
    continuous: Columns | None = None,
    missing: Any = None,
    decimal: str | None = None,
    counts: Hashable | None = None,
    rows: int | None = None,
    **unknown: Never,
) -> Result:
    """Learn the equivalence class of the DAG behind `data`.

    data: an `Oracle`, a `CustomTest`, or a table (a pandas or Polars frame, or a 2-D array).
    algorithm: one of the PC family; "fci" or "fci-pit", which allow hidden causes; "score-search"
        or "copula-search"; or one made by `pit_ref.algorithm`.
    knowledge: tiers, forbidden arrows and required arrows. The result never violates them.
    test, alpha: for a table. A p-value above alpha removes an edge; each test has a default.
    orientation: "robust" weighs the evidence without regard to node order; "paper" is line 12.
    threads: for the stable algorithms; all cores, up to 8, by default. It never changes the result.
    max_size, max_tests, seconds: limits on the conditioning sets, on the distinct questions and on
        time. See `Result.cut_short`.
    max_sets: a stable algorithm skips a pair's search at a level that proposes more sets than this.
        On data each test has a default, which `math.inf` lifts.
    resamples, seed: learn again from so many random halves of the rows, for `Result.support`.
    trace: record every question in `Result.trace`.
    shortlist: for a search by score, as for `copula_search`.
    columns, drop, categorical, continuous, missing, decimal, counts: as for `as_table`.
    rows: the number of rows behind a correlation or covariance matrix.

    >>> import networkx as nx, pit_ref
    >>> learn(pit_ref.Oracle(nx.DiGraph([("A", "C"), ("B", "C")]))).directed_edges
    [('A', 'C'), ('B', 'C')]
    """
    for name in unknown:
        require_choice("option", name, learn.__kwdefaults__ or ())
    require_choice("orientation", orientation, ORIENTATIONS)
    if not isinstance(knowledge, Knowledge | None):
        raise InputError(f"knowledge must be a pit_ref.Knowledge, not {type(knowledge).__name__}")
    limits = Limits(threads, max_size, max_sets, max_tests, seconds)
    types = _given(categorical=categorical, continuous=continuous, missing=missing, decimal=decimal)
    table = _given(columns=columns, drop=drop, counts=counts, rows=rows) | types
    testing = _given(test=None if test == "auto" else test, alpha=alpha)

    chosen = chosen_algorithm(algorithm)
    if resamples is not None:
        from pit_ref.learning.resampling import learn_with_support

        search = _given(knowledge=knowledge, orientation=orientation, progress=progress)
        search |= asdict(limits) | {"algorithm": chosen or algorithm, "shortlist": shortlist}
        again = partial(learn, **search)
        return learn_with_support(again, data, testing | table, resamples, seed, trace)
    if chosen is None:
        from pit_ref.learning.score.by_score import learn_by_score

        testing |= _given(max_sets=max_sets, max_tests=max_tests, trace=trace or None)
        testing |= _given(orientation=None if orientation == "robust" else orientation)
        pit = partial(learn, progress=progress)
        return learn_by_score(
            str(algorithm), data, pit, knowledge, limits, shortlist, testing, table
        )
    if shortlist != SHORTLIST:
        raise InputError(f"shortlist applies only to {' and '.join(SEARCHES)}")
    if limits.bounds_sets and not chosen.stable:
        raise InputError(f"max_sets needs a stable algorithm, not {chosen}")
    if chosen.allows_hidden and knowledge is not None and knowledge.names:
        raise InputError(f"{chosen} does not support knowledge")
    source = as_source(data, **testing, **table)
    return _learn(source, chosen, knowledge, orientation, limits, trace, progress)


def chosen_algorithm(name: str | Algorithm) -> Algorithm | None:
    """None for the search by score."""
    if isinstance(name, str) and ":" not in name and name not in OURS:
        require_choice("algorithm", name, [*LEARNERS, *SEARCHES])
    return None if name in SEARCHES else algorithm_named(name)


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _learn(
    source: Source,
    algorithm: Algorithm,
    knowledge: Knowledge | None,
    orientation: str,
    limits: Limits,
    trace: bool,
    progress: Callable[[Progress], None] | None,
) -> Result:
    if (n := len(source.nodes)) > MAX_NODES:
        raise InputError(f"there are {n:,} nodes, and the limit is {MAX_NODES:,}")
    knowledge, remarks = (knowledge or Knowledge()).apart_from(source.unused)
    constraints = knowledge.on(source.nodes)
    informed = constraints if constraints != Knowledge().on(source.nodes) else None
    # One separating set settles a triple only if the test never errs.
    fallible = source.statistical or (algorithm.stable and not source.exact)
    surveys = orientation == "robust" and fallible
    asks_again = surveys or (source.statistical and informed is not None)

    hubs = Hubs(source, limits.max_sets or source.max_sets)
    engine = engine_for(source, algorithm, constraints, limits, progress, trace, asks_again)
    marker = Marker(engine, surveys, hubs.max_sets)
    with closing(engine):
        if limits.seconds is not None:
            engine.prepare(asks_again)  # The limit is on the search, not on compilation.
        engine.meter.start_clock()
        # An exception from a user's own test is theirs to see.
        with blaming(algorithm) if source.exact or source.statistical else nullcontext():
            edges = find_edges(engine, hubs, marker)
        untested = _untested(engine, edges)
        try:
            if edges.cut_short in notes.UNFINISHED:  # Its triples mean nothing.
                drawn = _undirected(algorithm, edges, informed)
            elif algorithm.allows_hidden:
                drawn = marker.oriented(untested)
            else:
                drawn = _orient(engine, edges, informed, orientation, surveys, hubs, untested)
        except (Halted, TableFull) as stop:
            edges = edges._replace(cut_short=limit_behind(stop, engine.meter))
            drawn = _undirected(algorithm, edges, informed)
    result = _result(engine, hubs, edges, drawn, untested, orientation)
    result.notes.extend(remarks)
    return result


def _untested(engine: Engine, edges: Edges) -> list[Edge]:
    if not engine.source.statistical or edges.cut_short in notes.UNFINISHED:
        return []
    required, answered = engine.search.known_neighbours, engine.meter.answered
    pairs = edges_of(edges.graph)
    return [(x, y) for x, y in pairs if not (answered[x, y] or contains(required[x], y))]


def _orient(
    engine: Engine,
    edges: Edges,
    constraints: Constraints | None,
    orientation: str,
    surveys: bool,
    hubs: Hubs,
    untested: list[Edge],
) -> Oriented:
    max_sets = hubs.max_sets
    removed = arrows.enforce(edges.graph, constraints) if constraints else []
    disputed = [edge for edge in removed if edge not in untested]
    if constraints and engine.source.statistical:
        disputed += arrows.audit(engine, constraints, max_sets)
    robust, weights = orientation == "robust", {}
    if robust or constraints:
        weights = arrows.weigh_triples(engine, edges, surveys, max_sets, {*untested, *removed})
    draw = arrows.robustly(edges.graph, weights, untested) if robust else arrows.plainly(edges)
    drawn = arrows.oriented(edges.graph, draw, constraints and constraints.possible, weights)
    return drawn._replace(disagreements={*drawn.disagreements, *disputed})


def _undirected(algorithm: Algorithm, edges: Edges, constraints: Constraints | None) -> Oriented:
    """With no arrow but those that knowledge gives outright."""
    if constraints is None:
        nothing = [0] * len(edges.graph)
        return Oriented(nothing, heads=nothing if algorithm.allows_hidden else None)
    arrows.enforce(edges.graph, constraints)
    known = arrows.known_arrows(edges.graph, constraints.possible)
    return Oriented(known, known=Dag(tuple(known)).edges)


def _result(
    engine: Engine,
    hubs: Hubs,
    edges: Edges,
    drawn: Oriented,
    untested: list[Edge],
    orientation: str,
) -> Result:
    source, meter, names = engine.source, engine.meter, engine.source.nodes
    settings, remarks = source.describe(engine.tests)
    limits = {"max_size": meter.limits.max_size, "seconds": meter.limits.seconds}
    result = Result.of(engine.algorithm.name, names, edges.graph, drawn, untested)
    index, p_values = {name: v for v, name in enumerate(names)}, PValues()
    pairs = result.edges if result.is_pag else result.directed_edges + result.undirected_edges
    for a, b in pairs if source.statistical else ():
        if meter.answered[pair := (min(index[a], index[b]), max(index[a], index[b]))]:
            p_values[a, b] = float(meter.largest_p[pair])
    result = replace(
        result,
        n_tests=sum(edges.tests_by_size),
        n_distinct_tests=edges.n_distinct_tests,
        n_orientation_tests=meter.total(DISTINCT) - edges.n_distinct_tests,
        cut_short=edges.cut_short,
        settings={**settings, "orientation": orientation, **limits},
        tests_by_size=edges.tests_by_size,
        sepsets=Sepsets(names, edges.unseparated, edges.sepsets),
        p_values=p_values,
        trace=engine.tracer.steps if engine.tracer else None,
    )

    if edges.cut_short:
        crowded = [names[v] for v in sorted(hubs.crowded)]
        result.notes.append(notes.cut_short_note(edges.cut_short, crowded))
    result.notes.extend([*remarks, *engine.notes])
    if skipped := hubs.declined:
        result.settings["skipped_searches"] = skipped
        result.notes.append(
            f"{skipped:,} searches were skipped: all their sets had too little data."
        )
    if source.statistical:
        expected = notes.expected_by_chance(result, source.alpha)
        result.settings["expected_by_chance"] = expected
        result.notes.extend([notes.chance_note(expected, source.alpha)] if expected else [])
    result.notes.extend(
        notes.graph_notes(result, [(names[a], names[b]) for a, b in drawn.obstacles])
    )
    return result
