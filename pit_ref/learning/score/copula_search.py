"""`copula_search`: the search over node orders, with the score of a Gaussian copula."""

from typing import Any

from pit_ref.graphs.knowledge import Knowledge
from pit_ref.learning.learn import learn
from pit_ref.learning.result import Result
from pit_ref.learning.score import COPULA_SEARCH, SHORTLIST


def copula_search(
    data: Any,
    *,
    knowledge: Knowledge | None = None,
    shortlist: int | None = SHORTLIST,
    max_size: int | None = None,
    seconds: float | None = None,
    **table_options: Any,
) -> Result:
    """Search by the BIC of a Gaussian copula network, on the complete rows of continuous columns.

    knowledge: the result has its required arrows, and no forbidden one.
    shortlist: how many of a variable's other possible parents, the most like its ideal parent, get
        an exact fit in each round. None fits them all.
    max_size, seconds: limits on a variable's parents and on time. See `Result.cut_short`.
    table_options: `columns`, `drop` and the other arguments of `as_table`.

    The result has no p-values or separating sets. Its `settings` hold the `score_gain` over the
    empty graph and the number of `exact_fits`.

    >>> import numpy as np
    >>> a, b, noise = np.random.default_rng(0).normal(size=(3, 500))
    >>> copula_search(np.exp(np.column_stack([a, b, a + b + noise]))).directed_edges
    [(0, 2), (1, 2)]
    """
    bounds: dict[str, Any] = {"shortlist": shortlist, "max_size": max_size, "seconds": seconds}
    return learn(data, COPULA_SEARCH, knowledge=knowledge, **bounds, **table_options)
