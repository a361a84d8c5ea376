"""The public `learn`, which reaches both the PC family and the copula search."""

from functools import wraps
from typing import Any

from pit_ref.copula import COPULA_SEARCH
from pit_ref.errors import require_choice
from pit_ref.learners import api
from pit_ref.learners.algorithms import ALGORITHMS, DEFAULT_ALGORITHM
from pit_ref.learners.result import Result


def require_algorithm(name: str) -> None:
    require_choice("algorithm", name, [*ALGORITHMS, COPULA_SEARCH])


@wraps(api.learn, assigned=["__doc__"])
def learn(data: Any, algorithm: str = DEFAULT_ALGORITHM, **options: Any) -> Result:
    require_algorithm(algorithm)
    if algorithm != COPULA_SEARCH:
        return api.learn(data, algorithm, **options)
    from pit_ref.copula.search import copula_search

    api.require_limits(options.pop("threads", None), None, None)  # It has no work for them.
    return copula_search(data, **options)
