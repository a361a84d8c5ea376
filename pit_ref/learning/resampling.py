"""`learn(resamples=N)`: learn again from random halves of the rows, and count the edges.

A half, drawn without replacement, varies about the whole table as much as a bootstrap sample does.
But it repeats no row, so a test keeps its level. Repeated rows look like dependence.
"""

import math
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from time import monotonic
from typing import Any

import numpy as np
from tqdm import tqdm

from pit_ref.errors import InputError
from pit_ref.graphs.support import Support
from pit_ref.independence.data import MIN_ROWS, DataTest
from pit_ref.independence.source import Source
from pit_ref.learning.limits import require_whole
from pit_ref.learning.result import Result
from pit_ref.tables.assembly import as_table
from pit_ref.tables.matrices import Correlations
from pit_ref.wording import counted

PROGRESS_DELAY = 1  # Seconds
TESTING = {"test", "alpha"}  # The other options for reading data are those of the table.


def learn_with_support(
    learn: Callable[..., Result],
    data: Any,
    reading: dict[str, Any],
    resamples: int,
    seed: int,
    trace: bool,
) -> Result:
    """`learn` has the options of the search already. `reading` has those of the table and test.

    >>> import pit_ref
    >>> a, b, noise = np.random.default_rng(0).normal(size=(3, 500))
    >>> support = pit_ref.learn({"a": a, "b": b, "sum": a + b + noise}, resamples=20).support
    >>> support["sum", "a"], support.arrow("a", "sum"), support["a", "b"]
    (1.0, 1.0, 0.0)
    """
    require_whole("resamples", resamples, 2)
    require_whole("seed", seed, 0)
    seed = int(seed or 0)
    _require_rows(data, reading)
    if not isinstance(data, DataTest):  # The data are read once, as a stream must be.
        data = as_table(data, **{name: reading[name] for name in reading.keys() - TESTING})
        reading = {name: reading[name] for name in reading if name in TESTING}
    result = learn(data, trace=trace, **reading)
    if result.cut_short == "seconds":
        return replace(result, notes=[*result.notes, "No time was left for the resamples."])

    if result.settings.get("score") == "copula":  # It takes no column for codes, as "auto" might.
        reading = reading | {"test": "copula"}
    test = data if isinstance(data, DataTest) else DataTest(data, **reading)
    if (n_rows := test.table.n_rows) < 2 * MIN_ROWS:
        raise InputError(f"too few rows: resamples need {2 * MIN_ROWS}, and there are {n_rows}")
    draws = islice(halves(n_rows, seed), resamples)
    with _progress_bar(draws, resamples) as shown_draws:
        support, notes = count_edges(learn, test, shown_draws, result.settings["seconds"])
    return replace(
        result,
        support=support if support.resamples else None,
        settings=result.settings | {"resamples": support.resamples, "seed": seed},
        notes=[*result.notes, *notes],
    )


def halves(n_rows: int, seed: int) -> Iterator[np.ndarray]:
    """Random halves of the rows, without end. Each second one is the rest of the one before.

    >>> first, second = islice(halves(6, seed=0), 2)
    >>> sorted([*first.tolist(), *second.tolist()])
    [0, 1, 2, 3, 4, 5]
    """
    random = np.random.default_rng(seed)
    while True:
        yield from map(np.sort, np.array_split(random.permutation(n_rows), 2))


def count_edges(
    learn: Callable[..., Result],
    test: DataTest,
    draws: Iterable[np.ndarray],
    seconds: float | None = None,
) -> tuple[Support, list[str]]:
    """The support from these draws of rows, and notes on any that did not run to the end."""
    support, notes, refusals, n_cut_short = Support(test.nodes), [], [], 0
    deadline = monotonic() + (seconds or math.inf)
    for rows in draws:
        left = deadline - monotonic()
        try:
            found = learn(test.on_rows(rows), seconds=seconds and left) if left > 0 else None
        except InputError as error:  # Half the rows can be too few where all of them were not.
            refusals.append(str(error))
            continue
        if found is None or found.cut_short == "seconds":
            notes.append(f"The time limit allowed only {counted(support.resamples, 'resample')}.")
            break
        support.count(found.marks, found.untested)
        n_cut_short += bool(found.cut_short)
    if refusals:
        notes.append(f"The support leaves out {counted(len(refusals), 'resample')}: {refusals[0]}.")
    if n_cut_short:
        notes.append(
            f"A limit cut short {counted(n_cut_short, 'resample')}: the support may be off."
        )
    return support, notes


def _require_rows(data: Any, reading: dict[str, Any]) -> None:
    if isinstance(data, Correlations) or "rows" in reading:
        raise InputError("resamples need rows of observations, which a matrix cannot replace")
    if isinstance(data, Source) and not isinstance(data, DataTest):
        raise InputError(f"resamples need a table of data to draw from, not {type(data).__name__}")


def _progress_bar(draws: Iterator[np.ndarray], total: int) -> tqdm:
    """Shown in a terminal or a notebook, but not in a log."""
    watched = "ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())
    layout = "{bar} {n}/{total} resamples [{elapsed}, {remaining} to go]"
    return tqdm(
        draws,
        total=total,
        bar_format=layout,
        delay=PROGRESS_DELAY,
        leave=False,
        disable=not watched,
    )
