"""Generated Gaussian copula models and samples, and quadrature, for the copula claims."""

from collections.abc import Callable
from itertools import combinations_with_replacement, product
from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st
from scipy.special import expit, logit, ndtr, ndtri

from pit_ref.harness.claim import Listing
from pit_ref.harness.profiles import Profile
from pit_ref.independence.gaussian.scores import normal_scores

Function = Callable[[Any], Any]


class Law(NamedTuple):
    density: Function
    cdf: Function
    quantile: Function


MARGINALS = {
    "uniform": Law(np.ones_like, lambda x: x, lambda u: u),
    "logistic": Law(lambda x: expit(x) * expit(-x), expit, logit),
    "exponential": Law(lambda x: np.exp(-x), lambda x: -np.expm1(-x), lambda u: -np.log1p(-u)),
    "log-normal": Law(
        lambda x: np.exp(-(np.log(x) ** 2) / 2) / (x * np.sqrt(2 * np.pi)),
        lambda x: ndtr(np.log(x)),
        lambda u: np.exp(ndtri(u)),
    ),
}

_STEP = 1 / 256
_ANGLES = np.arange(-3, 3, _STEP)
_NODES = expit(np.pi * np.sinh(_ANGLES))
_WEIGHTS = _STEP * np.pi * np.cosh(_ANGLES) * _NODES * (1 - _NODES)


def integral(function: Function, low: float = 0, high: float = 1) -> float:
    """By the tanh-sinh rule, which bears a singularity at either end."""
    return float((high - low) * _WEIGHTS @ function(low + (high - low) * _NODES))


def _matrices(height: int, width: int, entries: Any) -> st.SearchStrategy[Any]:
    rows = st.lists(entries, min_size=width, max_size=width)
    return st.lists(rows, min_size=height, max_size=height)


@st.composite
def _correlations(draw: st.DrawFn, n: int) -> np.ndarray:
    loadings = np.array(draw(_matrices(n, n, st.integers(-8, 8)))) / 4
    covariance = loadings @ loadings.T + np.eye(n)
    scales = np.sqrt(covariance.diagonal())
    return (covariance / np.outer(scales, scales)).round(3)


def _marginals(n: int) -> st.SearchStrategy[list[str]]:
    return st.lists(st.sampled_from(list(MARGINALS)), min_size=n, max_size=n)


@st.composite
def models(draw: st.DrawFn) -> dict[str, Any]:
    """2 to 4 variables, and values for all but the first, which is X."""
    n = draw(st.integers(2, 4))
    correlation, marginals = draw(_correlations(n)), draw(_marginals(n))
    noise = draw(_matrices(1, n - 1, st.floats(-1.5, 1.5)))[0]
    scores = np.linalg.cholesky(correlation[1:, 1:]) @ noise
    given = [MARGINALS[m].quantile(ndtr(z)) for m, z in zip(marginals[1:], scores, strict=True)]
    return {
        "correlation": correlation.tolist(),
        "marginals": marginals,
        "given": [*map(float, given)],
    }


@st.composite
def _small_samples(draw: st.DrawFn, n: int) -> list[list[float]]:
    """Any few scores, as known marginals can give."""
    halves = st.integers(-5, 5).map(lambda k: k / 2)
    return draw(_matrices(n, draw(st.integers(n + 1, n + 4)), halves))


@st.composite
def _drawn_samples(draw: st.DrawFn, n: int) -> list[list[float]]:
    """Draws from a model, as the normal scores of their ranks."""
    correlation, marginals = draw(_correlations(n)), draw(_marginals(n))
    random, rows = np.random.default_rng(draw(st.integers(0, 2**32))), draw(st.integers(10, 200))
    shares = ndtr(np.linalg.cholesky(correlation) @ random.standard_normal((n, rows)))
    columns = (MARGINALS[m].quantile(u) for m, u in zip(marginals, shares, strict=True))
    return [normal_scores(column).round(4).tolist() for column in columns]


def samples(max_parents: int = 3) -> st.SearchStrategy[dict[str, Any]]:
    """The scores of a child, of its parents and of one candidate, W."""
    sizes = st.integers(2, max_parents + 2)
    columns = sizes.flatmap(_small_samples) | sizes.flatmap(_drawn_samples)
    return columns.map(lambda z: {"child": z[0], "parents": z[1:-1], "candidate": z[-1]})


def small_pairs(profile: Profile) -> Listing:
    children, candidates = combinations_with_replacement(range(3), 3), product(range(3), repeat=3)
    pairs = [
        {"child": list(child), "parents": [], "candidate": list(candidate)}
        for child, candidate in product(children, candidates)
    ]
    return Listing("all pairs of three scores from 0, 1 and 2", lambda: pairs)
