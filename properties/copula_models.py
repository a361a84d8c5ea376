"""Gaussian copula models and samples for the copula claims, with quadrature and direct fits."""

from collections.abc import Callable
from itertools import combinations_with_replacement, product
from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st
from scipy.special import expit, logit, ndtr, ndtri

from pit_ref import Regression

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
    return [
        ndtri((column.argsort().argsort() + 1) / (rows + 1)).round(4).tolist() for column in columns
    ]


def samples(max_parents: int = 3) -> st.SearchStrategy[dict[str, Any]]:
    """The scores of a child, of its parents and of one candidate, W."""
    sizes = st.integers(2, max_parents + 2)
    columns = sizes.flatmap(_small_samples) | sizes.flatmap(_drawn_samples)
    return columns.map(lambda z: {"child": z[0], "parents": z[1:-1], "candidate": z[-1]})


def small_pairs():
    children, candidates = combinations_with_replacement(range(3), 3), product(range(3), repeat=3)
    for child, candidate in product(children, candidates):
        yield {"child": list(child), "parents": [], "candidate": list(candidate)}


class Model:
    """X and its conditions Y, with a Gaussian copula."""

    def __init__(self, correlation: Any, marginals: list[str], given: list[float]) -> None:
        self.correlation = np.array(correlation, float)
        self.law, *others = (MARGINALS[name] for name in marginals)
        self.scores = ndtri([law.cdf(y) for law, y in zip(others, given, strict=True)])
        self.slopes = np.linalg.solve(self.correlation[1:, 1:], self.correlation[0, 1:])

    def copula(self, u: np.ndarray) -> np.ndarray:
        """c(u | F(y)), as the ratio of two copula densities."""
        joint = np.column_stack([ndtri(u), np.tile(self.scores, (len(u), 1))])
        of_y = _copula_density(self.correlation[1:, 1:], self.scores)
        return _copula_density(self.correlation, joint) / of_y

    def score_law(self) -> tuple[float, float]:
        """The mean and variance of X's normal score, given y."""
        return self.slopes @ self.scores, 1 - self.slopes @ self.correlation[0, 1:]

    def density(self, x: np.ndarray) -> np.ndarray:
        """f(x | y) up to a factor, by a change of variable from the score. It uses no copula."""
        z, (mean, variance) = ndtri(self.law.cdf(x)), self.score_law()
        return np.exp((z**2 - (z - mean) ** 2 / variance) / 2) * self.law.density(x)


def _copula_density(correlation: np.ndarray, z: np.ndarray) -> np.ndarray:
    excess = np.linalg.inv(correlation) - np.eye(len(correlation))
    return np.exp(-((z @ excess) * z).sum(axis=-1) / 2) / np.sqrt(np.linalg.det(correlation))


class Sample:
    """Normal scores, with direct fits to set against the search's own `Regression`."""

    def __init__(self, child: Any, parents: Any, candidate: Any) -> None:
        self.scores = np.array([child, *parents, candidate], float)
        self.child, self.candidate = self.scores[0], self.scores[-1]

    def ideal_gain(self) -> float:
        products, parents = self.scores @ self.scores.T, range(1, len(self.scores) - 1)
        return Regression(products, len(self.child), 0, parents).ideal_gains()[-1]

    def residual(self, with_candidate: bool = False) -> np.ndarray:
        regressors = self.scores[1 : None if with_candidate else -1].T
        return self.child - regressors @ np.linalg.lstsq(regressors, self.child)[0]

    def gain_at(self, beta: float) -> float:
        """With W's coefficient at β, and every other parameter held."""
        ideal = self.residual()
        variance = np.mean(ideal**2)
        return fit(ideal - beta * self.candidate, variance) - fit(ideal, variance)

    def best_gain(self) -> float:
        from scipy.optimize import minimize_scalar

        return -minimize_scalar(lambda beta: -self.gain_at(beta), tol=1e-6).fun


def fit(residuals: np.ndarray, variance: Any) -> Any:
    """The normal log-likelihood."""
    return -(np.log(2 * np.pi * variance) + residuals**2 / variance).sum(axis=-1) / 2
