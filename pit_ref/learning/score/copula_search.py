"""`copula_search`: from a table to the equivalence class of the network that the climb ends at."""

import math
import time
from dataclasses import replace
from inspect import signature
from typing import Any

import numpy as np

from pit_ref.errors import InputError, require_choice
from pit_ref.graphs.dag import Dag
from pit_ref.graphs.knowledge import Constraints, Knowledge
from pit_ref.graphs.meek import Pdag, close_under_meek
from pit_ref.independence.data import MIN_ROWS
from pit_ref.independence.gaussian.moments import rows_with_gaps
from pit_ref.independence.gaussian.scores import normal_scores
from pit_ref.independence.source import Source
from pit_ref.learning.arrows import known_arrows
from pit_ref.learning.limits import Limits, require_whole
from pit_ref.learning.notes import graph_notes
from pit_ref.learning.result import Oriented, Result
from pit_ref.learning.score import COPULA_SEARCH, SHORTLIST
from pit_ref.learning.score.climb import Climb
from pit_ref.sets import contains
from pit_ref.tables.assembly import as_table
from pit_ref.tables.table import Table

_CUT_SHORT = {
    "max_size": "A column reached the limit on parents: some edges may be missing.",
    "seconds": "Cut short by the time limit: some edges may be missing, false or misdirected.",
}


def copula_search(
    data: Any,
    *,
    knowledge: Knowledge | None = None,
    shortlist: int | None = SHORTLIST,
    max_size: int | None = None,
    seconds: float | None = None,
    **table_options: Any,
) -> Result:
    """Climb the BIC of a Gaussian copula network on continuous columns, from the empty graph.

    knowledge: the climb starts with its required arrows, keeps them, and adds no forbidden one.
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
    Limits(max_size=max_size, seconds=seconds)
    require_whole("shortlist", shortlist, 1)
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
    knowledge, remarks = (knowledge or Knowledge()).apart_from(table.unused)
    climb = Climb(names, scores @ scores.T, rows, shortlist or n, max_parents, knowledge.on(names))
    cut_short = _climb(climb, seconds)

    notes = [*([_CUT_SHORT[cut_short]] if cut_short else []), *table.notes, *remarks]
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
    drawn = _oriented(dag, knowledge.on(table.names))
    against = [(order[p], order[c]) for c, p in climb.unwanted()]
    result = Result.of(
        COPULA_SEARCH, table.names, dag.skeleton, drawn._replace(disagreements=against)
    )
    return replace(
        result, cut_short=cut_short, notes=[*notes, *graph_notes(result, [])], settings=settings
    )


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


def _oriented(dag: Dag, constraints: Constraints) -> Oriented:
    """The arrows of all equivalent DAGs that fit the knowledge."""
    known = known_arrows(dag.skeleton, constraints.possible)
    arrows = [compelled | tails for compelled, tails in zip(dag.compelled, known, strict=True)]
    if any(known):
        close_under_meek(Pdag.undirected(dag.skeleton)._replace(arrows=arrows), with_rule_4=True)
    added = [(a, b) for a, b in Dag(tuple(arrows)).edges if not contains(dag.compelled[b], a)]
    return Oriented(arrows, known=added)
