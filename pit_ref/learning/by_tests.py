"""One run of the search loop on a source of answers: edges, then arrows, then the result."""

from collections.abc import Callable
from contextlib import closing, nullcontext
from dataclasses import replace

from pit_ref.algorithms.rules import Algorithm
from pit_ref.errors import InputError
from pit_ref.graphs.dag import Dag, Edge
from pit_ref.graphs.knowledge import Constraints, Knowledge
from pit_ref.graphs.undirected import edges_of
from pit_ref.independence.source import Source
from pit_ref.learning import arrows, notes
from pit_ref.learning.catalogue import blaming
from pit_ref.learning.engines import Engine, engine_for
from pit_ref.learning.examiner import DISTINCT, Halted, Progress
from pit_ref.learning.hidden import Marker
from pit_ref.learning.hubs import Hubs
from pit_ref.learning.levels import Edges, find_edges, limit_behind
from pit_ref.learning.limits import MAX_NODES, Limits
from pit_ref.learning.result import Oriented, PValues, Result, Sepsets
from pit_ref.memory import TableFull
from pit_ref.sets import contains


def learn_by_tests(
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
    informed = constraints if constraints.rule_anything_out else None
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
