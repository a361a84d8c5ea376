"""From a table to the equivalence class of the DAG with the best score that the search finds."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from pit_ref.errors import InputError
from pit_ref.graphs.dag import Dag, Edge
from pit_ref.graphs.knowledge import Constraints, Knowledge
from pit_ref.graphs.meek import Pdag, close_under_meek
from pit_ref.independence.collinear import named_groups
from pit_ref.independence.data import DataTest, redundancy_notes
from pit_ref.independence.gaussian.elimination import DETERMINED
from pit_ref.independence.source import Source
from pit_ref.learning.arrows import known_arrows
from pit_ref.learning.limits import Limits, require_whole
from pit_ref.learning.notes import graph_notes
from pit_ref.learning.result import Oriented, Result
from pit_ref.learning.score import COPULA_SEARCH, MAX_CANDIDATES
from pit_ref.learning.score.families import IMPOSSIBLE
from pit_ref.learning.score.readings import read_any, read_copula
from pit_ref.learning.score.scoring import SPARE_ROWS, Scoring
from pit_ref.sets import contains, node_set
from pit_ref.wording import counted, some

LEVELS = 1  # PIT's largest conditioning set. The pairs that it leaves are the first candidates.

_SCORES = {"fisher-z": "gaussian", "g-square": "categorical", "mixed": "mixed"}
_CUT_SHORT = {
    "max_size": "A column reached the limit on parents: some edges may be missing.",
    "seconds": "Cut short by the time limit: some edges may be missing, false or misdirected.",
}


def learn_by_score(
    name: str,
    data: Any,
    pit: Callable[..., Result],
    knowledge: Knowledge | None,
    limits: Limits,
    shortlist: int | None,
    testing: dict[str, Any],
    table_options: dict[str, Any],
) -> Result:
    """`pit` is `learn`, and `testing` has those of its options for tests that the user gave.

    >>> import pit_ref
    >>> a, b, noise = np.random.default_rng(0).normal(size=(3, 500))
    >>> pit_ref.learn({"a": a, "b": b, "high": a + b + noise > 0}, "score-search").directed_edges
    [('a', 'high'), ('b', 'high')]
    """
    is_copula = name == COPULA_SEARCH
    for option, value in testing.items():
        if not (is_copula and value == "copula"):
            raise InputError(f"{option} does not apply to {name}, which goes by a score")
    require_whole("shortlist", shortlist, 1)
    if isinstance(data, Source) and not isinstance(data, DataTest):
        raise InputError(f"{name} needs a table of data, not {type(data).__name__}")
    if isinstance(data, Source) and table_options:
        raise InputError(f"{', '.join(table_options)}: not an option for {type(data).__name__}")
    names, n_rows, test = (read_copula if is_copula else read_any)(data, table_options)
    knowledge, remarks = (knowledge or Knowledge()).apart_from(test.unused)
    constraints = knowledge.on(names)

    seconds, began = limits.seconds or math.inf, time.monotonic()
    half = limits.seconds and limits.seconds / 2
    start = pit(test, max_size=LEVELS, orientation="paper", threads=limits.threads, seconds=half)
    seconds -= min(time.monotonic() - began, seconds / 2)
    scoring = Scoring(test, start, knowledge.on(test.nodes), limits.max_size, shortlist)
    in_time = scoring.run(seconds) and start.cut_short != "seconds"
    _require_spare_rows(scoring)
    settings = {"score": "copula" if is_copula else _SCORES[test.test], "rows": n_rows}
    settings |= _settings(scoring, start)
    settings |= {"shortlist": shortlist, "max_size": limits.max_size, "seconds": limits.seconds}

    index = {node: v for v, node in enumerate(names)}
    own = [index[node] for node in test.nodes]
    dag = Dag.from_edges(len(names), ((own[a], own[b]) for a, b in _edges(scoring)))
    against = {(own[a], own[b]) for a, b in _disagreements(scoring)} if in_time else set()
    drawn = _oriented(dag, constraints)._replace(disagreements=against)
    result = Result.of(name, names, dag.skeleton, drawn)

    most = scoring.search.arrows.sum(axis=1).max()
    limit = min(MAX_CANDIDATES, math.inf if limits.max_size is None else limits.max_size)
    cut_short = "seconds" if not in_time else "max_size" if most >= limit < dag.n - 1 else None
    notes = [*([_CUT_SHORT[cut_short]] if cut_short else []), *test.table.notes, *remarks]
    result = replace(result, cut_short=cut_short, settings=settings)
    return replace(result, notes=[*notes, *_notes(scoring, settings), *graph_notes(result, [])])


def _require_spare_rows(scoring: Scoring) -> None:
    """With too few, a regression would explain anything."""
    table, counts = scoring.test.table, scoring.search.arrows.sum(axis=1)
    if (needed := counts.max() + SPARE_ROWS) > table.n_rows:
        raise InputError(
            f"too few rows: fitting {table.names[counts.argmax()]!r} on {counts.max()} parents "
            f"needs {needed}, and there are {table.n_rows}. Use fewer columns, or limit the "
            "parents with max_size (--max-size)"
        )


def _settings(scoring: Scoring, start: Result) -> dict[str, Any]:
    search, table = scoring.search, scoring.test.table
    gains = search.gains + search.terms.costs.sum(axis=1, where=search.arrows)
    determined = (gains > -table.n_rows / 2 * math.log(DETERMINED)) & ~np.array(table.levels, bool)
    ties = [node_set(np.flatnonzero(row).tolist()) for row in search.arrows & determined[:, None]]
    return {
        "rows_used": [table.n_rows, table.n_rows],
        "score_gain": float(gains[gains > IMPOSSIBLE / 2].sum()),
        "exact_fits": scoring.fits,
        "constant": sorted(start.settings["constant"], key=str),
        "copies": sorted(start.settings["copies"], key=str),
        "collinear": named_groups(table.names, ties),
    }


def _edges(scoring: Scoring) -> Iterator[Edge]:
    """The search's, and one between each copy and its original, if the knowledge allows it."""
    search, allowed = scoring.search, scoring.allowed
    yield from ((a, b) for b, a in np.argwhere(search.arrows).tolist())
    places = np.argsort(search.order)
    for copy, original in enumerate(scoring.test.originals.tolist()):
        if 0 <= original != copy:
            ways = [(original, copy), (copy, original)]
            if search.arrows[copy].any() or search.arrows[:, copy].any():  # Required ones
                ways = [(a, b) for a, b in ways if places[a] < places[b]]
            yield from [(a, b) for a, b in ways if allowed[b, a]][:1]


def _disagreements(scoring: Scoring) -> Iterator[Edge]:
    """Required arrows that PIT removed or the score would, and forbidden edges that would gain."""
    search, allowed = scoring.search, scoring.allowed
    places = np.argsort(search.order)
    barred = search.candidates & ~allowed & ~allowed.T & (places < places[:, None])
    for child, parent in np.argwhere(search.terms.required | barred).tolist():
        parents = search.arrows[child].copy()
        parents[parent] ^= True
        removed = search.terms.required[child, parent] and not scoring.unseparated[child, parent]
        if removed or scoring.gain(child, parents) > search.gains[child]:
            yield parent, child


def _oriented(dag: Dag, constraints: Constraints) -> Oriented:
    """The arrows of all equivalent DAGs that fit the knowledge."""
    known = known_arrows(dag.skeleton, constraints.possible)
    arrows = [compelled | tails for compelled, tails in zip(dag.compelled, known, strict=True)]
    if any(known):
        close_under_meek(Pdag.undirected(dag.skeleton)._replace(arrows=arrows), with_rule_4=True)
    added = [(a, b) for a, b in Dag(tuple(arrows)).edges if not contains(dag.compelled[b], a)]
    return Oriented(arrows, known=added)


def _notes(scoring: Scoring, settings: dict[str, Any]) -> Iterator[str]:
    yield from redundancy_notes(settings)
    if groups := [f"({some(group)})" for group in settings["collinear"]]:
        yield (
            f"Collinear: {some(groups)}. Some of these nearly determine another, so the data "
            "cannot tell whose an edge is."
        )
    if scoring.filling:
        missing = counted(int(scoring.filling.gaps.sum()), "missing value")
        yield f"The search drew {missing} from the graph as it went, and asked more of their edges."
