"""From a table to the equivalence class of the DAG with the best score."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pit_ref.errors import InputError
from pit_ref.graphs.knowledge import Knowledge
from pit_ref.learning.limits import Limits
from pit_ref.learning.result import Result
from pit_ref.learning.score.copula_search import copula_search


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
    """`pit` is `learn`, and `testing` has those of its options for tests that the user gave."""
    for option, value in testing.items():
        if value != "copula":
            raise InputError(f"{option} does not apply to {name}, which goes by a score")
    bounds: dict[str, Any] = {"max_size": limits.max_size, "seconds": limits.seconds}
    found = copula_search(data, knowledge=knowledge, shortlist=shortlist, **bounds, **table_options)
    return replace(found, algorithm=name)
