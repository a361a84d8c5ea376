"""`learn`: any algorithm, on an oracle, a function or a table."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import asdict
from functools import partial
from typing import Any, Never

from pit_ref.algorithms.rules import DEFAULT_ALGORITHM, Algorithm
from pit_ref.errors import InputError, require_choice
from pit_ref.graphs.knowledge import Knowledge
from pit_ref.independence.sources import as_source
from pit_ref.learning.by_tests import learn_by_tests
from pit_ref.learning.catalogue import LEARNERS, OURS, algorithm_named
from pit_ref.learning.examiner import Progress
from pit_ref.learning.limits import Limits
from pit_ref.learning.result import Result
from pit_ref.learning.score import SEARCHES, SHORTLIST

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
    return learn_by_tests(source, chosen, knowledge, orientation, limits, trace, progress)


def chosen_algorithm(name: str | Algorithm) -> Algorithm | None:
    """None for the search by score."""
    if isinstance(name, str) and ":" not in name and name not in OURS:
        require_choice("algorithm", name, [*LEARNERS, *SEARCHES])
    return None if name in SEARCHES else algorithm_named(name)


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
