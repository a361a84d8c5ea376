"""The public `learn`, which reaches both the PC family and the copula search."""

from functools import wraps
from typing import Any

from pit_ref.algorithms.rules import ALGORITHMS, DEFAULT_ALGORITHM
from pit_ref.errors import InputError, require_choice
from pit_ref.learning import learn as api
from pit_ref.learning.result import Result
from pit_ref.learning.score import COPULA_SEARCH

# Options of the PC family, with the values that ask nothing of a search by score
_NEUTRAL = {
    "test": ("auto", "copula"),
    "alpha": (None,),
    "orientation": ("robust",),
    "max_sets": (None,),
    "trace": (False,),
}


def require_algorithm(name: str) -> None:
    require_choice("algorithm", name, [*ALGORITHMS, COPULA_SEARCH])


@wraps(api.learn, assigned=["__doc__"])
def learn(data: Any, algorithm: str = DEFAULT_ALGORITHM, **options: Any) -> Result:
    require_algorithm(algorithm)
    if algorithm != COPULA_SEARCH:
        return api.learn(data, algorithm, **options)
    from pit_ref.learning.score.copula_search import copula_search

    for name, neutral in _NEUTRAL.items():
        if options.pop(name, neutral[0]) not in neutral:
            raise InputError(f"{name} does not apply to {COPULA_SEARCH}, which makes no tests")
    api.require_limits(options.pop("threads", None), None, None)
    options.pop("progress", None)  # It has no levels to report, and no work for a second thread.
    return copula_search(data, **options)
