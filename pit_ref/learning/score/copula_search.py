"""`copula_search`: from a table to the equivalence class of the network that the climb ends at."""

import math
import time
from inspect import signature
from numbers import Integral
from typing import Any

import numpy as np

from pit_ref.errors import InputError, require_choice
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.undirected import edges_of
from pit_ref.independence.data import MIN_ROWS
from pit_ref.independence.gaussian.moments import rows_with_gaps
from pit_ref.independence.gaussian.scores import normal_scores
from pit_ref.independence.source import Source
from pit_ref.learning.learn import NO_ARROWS, require_limits
from pit_ref.learning.result import Pair, Result, Sepsets
from pit_ref.learning.score import COPULA_SEARCH
from pit_ref.learning.score.climb import Climb
from pit_ref.sets import contains
from pit_ref.tables.assembly import as_table
from pit_ref.tables.table import Table

SHORTLIST = 3

_CUT_SHORT = {
    "max_size": "A column reached the limit on parents: some edges may be missing.",
    "seconds": "Cut short by the time limit: some edges may be missing, false or misdirected.",
}


def copula_search(
    data: Any,
    *,
    shortlist: int | None = SHORTLIST,
    max_size: int | None = None,
    seconds: float | None = None,
    **table_options: Any,
) -> Result:
    """Climb the BIC of a Gaussian copula network on continuous columns, from the empty graph.

    shortlist: how many of a variable's candidate parents, the most like its ideal parent, get an
        exact fit. None fits them all.
    max_size, seconds: limits on a variable's parents and on time. See `Result.cut_short`.
    table_options: `columns`, `drop` and the other arguments of `as_table`.

    The result has no tests, p-values or separating sets. Its `settings` hold the `score_gain` over
    the empty graph and the number of `exact_fits`.

    >>> a, b, noise = np.random.default_rng(0).normal(size=(3, 500))
    >>> copula_search(np.exp(np.column_stack([a, b, a + b + noise]))).directed_edges
    [(0, 2), (1, 2)]
    """
    require_limits(None, max_size, seconds)
    if shortlist is not None and not (isinstance(shortlist, Integral) and shortlist >= 1):
        raise InputError(f"shortlist must be a whole number of at least 1, not {shortlist!r}")
    known = ["shortlist", "max_size", "seconds", *[*signature(as_table).parameters][1:]]
    for option in table_options:
        require_choice(f"{COPULA_SEARCH} option", option, known)
    if isinstance(data, Source):
        raise InputError(f"{COPULA_SEARCH} needs a table of data, not {type(data).__name__}")
    table = as_table(data, **table_options)

    # Ties go to the first move, so the climb takes the columns by name, whatever their order.
    n = len(table.names)
    order = sorted(range(n), key=lambda v: str(table.names[v]))
    scores = _scores(table, order)
    rows, max_parents = scores.shape[1], n if max_size is None else max_size
    names = [table.names[v] for v in order]
    climb = Climb(names, scores @ scores.T, rows, shortlist or n, max_parents)
    cut_short = _climb(climb, seconds)

    notes = [*([_CUT_SHORT[cut_short]] if cut_short else []), *table.notes]
    if rows < table.n_rows:
        notes.append(
            "Values are missing, and scores must share their rows, so the search used the "
            f"{rows:,} complete rows of {table.n_rows:,}."
        )
    settings = {
        "rows": table.n_rows,
        "rows_used": [rows, rows],
        "score_gain": float(climb.score_gain),
        "exact_fits": climb.n_fits,
        "shortlist": shortlist,
        "max_size": max_size,
        "seconds": seconds,
    }
    dag = Dag.from_edges(n, ((order[p], order[c]) for c, p in np.argwhere(climb.parents)))
    return _result(table, dag, cut_short, notes, settings)


def _scores(table: Table, order: list[int]) -> np.ndarray:
    """[variable, complete row]: the centred normal scores."""
    complete = ~rows_with_gaps(table.columns)
    rows = np.count_nonzero(complete)
    if rows < MIN_ROWS:
        raise InputError(
            f"too few rows: {COPULA_SEARCH} needs {MIN_ROWS} without a missing value, "
            f"and there are {rows}"
        )
    scores = np.empty((len(order), rows))
    for v, out in zip(order, scores, strict=True):
        name, column = table.names[v], table.columns[v][complete]
        if column.min() == column.max():
            where = "" if complete.all() else f" in the {rows:,} complete rows"
            raise InputError(f"{name!r} is constant{where}, so it cannot be fitted: drop it")
        if table.levels[v]:
            raise InputError(
                f"{COPULA_SEARCH} needs continuous columns, but {name!r} is categorical: drop it, "
                "declare it continuous, or use another algorithm"
            )
        out[:] = normal_scores(column)
        out -= out.mean()
    return scores


def _climb(climb: Climb, seconds: float | None) -> str | None:
    """Run it to the top, or name the limit that held it back."""
    deadline = time.monotonic() + (seconds or math.inf)
    while climb.step():
        if time.monotonic() > deadline:
            return "seconds"
    reached = climb.max_parents <= climb.parents.sum(axis=1).max()
    return "max_size" if reached and climb.max_parents < len(climb.names) - 1 else None


def _result(
    table: Table, dag: Dag, cut_short: str | None, notes: list[str], settings: dict[str, Any]
) -> Result:
    names = table.names
    directed: list[Pair] = []
    undirected: list[Pair] = []
    for x, y in edges_of(dag.skeleton):
        if contains(dag.compelled[x], y):
            x, y = y, x
        (directed if contains(dag.compelled[y], x) else undirected).append((names[x], names[y]))
    if undirected and not directed:
        notes = [*notes, NO_ARROWS]
    return Result(
        algorithm=COPULA_SEARCH,
        nodes=list(names),
        directed_edges=directed,
        undirected_edges=undirected,
        conflicts=[],
        n_tests=0,
        n_distinct_tests=0,
        n_orientation_tests=0,
        cut_short=cut_short,
        notes=notes,
        settings=settings,
        tests_by_size=[],
        sepsets=Sepsets([], [], {}),
        p_values={},
        trace=None,
    )
