"""What a process of the pool does: it prepares a run, and then times and scores it."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from pit_ref.errors import InputError
from pit_ref.experiments.cells import (
    CRASHED,
    FINISHED,
    MEMORY_LIMIT,
    TIME_LIMIT,
    Cell,
    Measurement,
    code_version,
)
from pit_ref.experiments.hiding import hidden_in
from pit_ref.experiments.methods import PAG_METHODS, method_named
from pit_ref.experiments.metrics import compare, compare_marks
from pit_ref.independence.oracle import Oracle
from pit_ref.learning.result import Result

_prepared: list[tuple[Cell, Callable[[], Any]]] = []  # What `prepare` leaves for `measure`


def prepare(cell: Cell, seed: int) -> None:
    """Sample, parse and compile: all that is not timed."""
    if (code := code_version(cell.recipe)) != cell.code:
        raise InputError(
            f"a worker has other code or libraries than this command: {code}, not {cell.code}"
        )
    network, (_, method) = cell.network, method_named(cell.recipe)
    data = network.sample(cell.rows, seed) if cell.rows else Oracle(network.dag, hidden_in(network))
    _prepared[:] = [(cell, method.prepare(data, cell.limit))]


def measure() -> Measurement:
    if not _prepared:  # This process replaces one that was killed after it had prepared.
        return {"status": CRASHED, "seconds": 0.0}
    cell, work = _prepared.pop()
    start = time.perf_counter()
    learned = work()
    seconds = time.perf_counter() - start

    cut_short = learned.cut_short if isinstance(learned, Result) else None
    if cut_short == "memory":
        return {"status": MEMORY_LIMIT, "seconds": seconds}
    if cut_short == "seconds" or seconds > cell.limit:
        return {"status": TIME_LIMIT, "seconds": cell.limit}
    effort = _effort(learned) if isinstance(learned, Result) else {}
    return {"status": FINISHED, "seconds": round(seconds, 7), **effort, **_scores(cell, learned)}


def _scores(cell: Cell, learned: Any) -> Measurement:
    dag, hidden = cell.network.dag, hidden_in(cell.network)
    is_pag = cell.method in PAG_METHODS
    scores = compare_marks(learned, dag, hidden) if is_pag else compare(learned, dag)
    return {name: round(x, 4) for name, x in scores._asdict().items()}


def _effort(result: Result) -> Measurement:
    if "exact_fits" in result.settings:
        return {name: result.settings[name] for name in ("exact_fits", "score_gain")}
    sizes = result.tests_by_size or [0]
    return {
        "cut_short": result.cut_short,  # The defaults bound the search around a hub.
        "tests": result.n_tests,
        "distinct_tests": result.n_distinct_tests,
        "orientation_tests": result.n_orientation_tests,
        "too_little_data": result.settings.get("too_little_data", 0),
        "mean_size": round(float(np.dot(sizes, range(len(sizes))) / max(result.n_tests, 1)), 4),
        "largest_size": len(sizes) - 1,
    }
