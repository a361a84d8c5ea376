"""`learn`: any algorithm, on an oracle, a function or a table."""

import math
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any

import numpy as np

from pit_ref.algorithms.rules import DEFAULT_ALGORITHM, algorithm_named
from pit_ref.errors import InputError, require_choice
from pit_ref.graphs.undirected import edges_of
from pit_ref.independence.sources import as_source
from pit_ref.learning.result import Pair, Result, Sepsets
from pit_ref.learning.run import Options, Progress, Run
from pit_ref.sets import contains

ORIENTATIONS = ("robust", "paper")

_CUT_SHORT = {
    "max_size": "Cut short by the limit on conditioning size: some edges may be false.",
    "max_sets": (
        "Cut short at {hubs}: too many neighbours to try every set. Their edges were searched "
        "further only from the other end, so some may be false. To go on, raise max_sets."
    ),
    "seconds": "Cut short by the time limit: some edges may be false, and none was directed.",
    "memory": "Cut short by the limit on memory: some edges may be false, and none was directed.",
}
NO_ARROWS = (
    "No edge is directed: no collider A → C ← B was found, and without one, graphs with opposite "
    "arrows imply the same independences."
)


def learn(
    data: Any,
    algorithm: str = DEFAULT_ALGORITHM,
    *,
    orientation: str = "robust",
    threads: int | None = None,
    max_size: int | None = None,
    max_sets: float | None = None,
    seconds: float | None = None,
    trace: bool = False,
    progress: Callable[[Progress], None] | None = None,
    **table_options: Any,
) -> Result:
    """Learn the equivalence class of the DAG behind `data`.

    data: an `Oracle`, a `CustomTest`, or a table (a pandas or Polars frame, or a 2-D array).
    algorithm: of the PC family. `pit_ref.learn` also takes "copula-search": see `copula_search`.
    orientation: "robust" resolves conflicts without regard to node order; "paper" is line 12.
    threads: for the stable algorithms; all cores, up to 8, by default. It never changes the result.
    max_size, seconds: limits on the conditioning sets and on time. See `Result.cut_short`.
    max_sets: a stable algorithm skips a pair's search at a level that proposes more sets than this.
        On data each test has a default, which `math.inf` lifts.
    trace: record every question in `Result.trace`.
    table_options: for a table, `test`, `alpha` and the other arguments of `DataTest`.

    >>> import networkx as nx, pit_ref
    >>> learn(pit_ref.Oracle(nx.DiGraph([("A", "C"), ("B", "C")]))).directed_edges
    [('A', 'C'), ('B', 'C')]
    """
    chosen = algorithm_named(algorithm)
    require_choice("orientation", orientation, ORIENTATIONS)
    require_limits(threads, max_size, seconds)
    if max_sets is not None and not (isinstance(max_sets, Real) and float(max_sets) >= 1):
        raise InputError(f"max_sets must be a number of at least 1, not {max_sets!r}")
    if max_sets is not None and max_sets < math.inf and not chosen.stable:
        raise InputError(f"max_sets needs a stable algorithm, not {algorithm}")
    options = Options(orientation, threads, max_size, seconds, trace, progress, max_sets)
    run = Run(as_source(data, **table_options), chosen, options)
    run.complete()
    return _result(algorithm, run)


def require_limits(threads: Any, max_size: Any, seconds: Any) -> None:
    for name, value, least in (("threads", threads, 1), ("max_size", max_size, 0)):
        if value is not None and not (isinstance(value, Integral) and int(value) >= least):
            raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")
    if seconds is not None and not (isinstance(seconds, Real) and float(seconds) > 0):
        raise InputError(f"seconds must be a positive number, not {seconds!r}")


def _hubs(run: Run) -> str:
    names = [str(run.source.nodes[v]) for v in sorted(run.hubs.crowded)]
    return ", ".join(names) if len(names) <= 5 else f"{len(names):,} nodes, such as {names[0]}"


def _result(algorithm: str, run: Run) -> Result:
    source, names = run.source, run.source.nodes
    directed: list[Pair] = []
    undirected: list[Pair] = []
    p_values = {}
    for x, y in edges_of(run.graph):
        pair = (names[y], names[x]) if contains(run.arrows[x], y) else (names[x], names[y])
        is_arrow = contains(run.arrows[x], y) or contains(run.arrows[y], x)
        (directed if is_arrow else undirected).append(pair)
        if source.statistical:
            p_values[pair] = float(run.engine.largest_p[x, y])

    settings, notes = source.describe(run.tests)
    if skipped := run.hubs.declined:
        settings["skipped_searches"] = skipped
        notes = [*notes, f"{skipped:,} searches were skipped: all their sets had too little data."]
    if run.cut_short:
        notes = [_CUT_SHORT[run.cut_short].format(hubs=_hubs(run)), *notes]
    elif undirected and not directed and not run.conflicts:
        notes = [*notes, NO_ARROWS]
    limits = {name: getattr(run.options, name) for name in ("orientation", "max_size", "seconds")}
    return Result(
        algorithm=algorithm,
        nodes=list(names),
        directed_edges=directed,
        undirected_edges=undirected,
        conflicts=[(names[x], names[y]) for x, y in run.conflicts],
        n_tests=sum(run.sizes),
        n_distinct_tests=run.n_distinct,
        n_orientation_tests=run.n_orientation,
        cut_short=run.cut_short,
        notes=notes,
        settings={**settings, **limits},
        tests_by_size=np.trim_zeros(run.sizes, "b"),
        sepsets=Sepsets(names, run.graph, run.sepsets),
        p_values=p_values,
        trace=run.trace,
    )
