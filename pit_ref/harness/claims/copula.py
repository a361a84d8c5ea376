"""The copula supplement. proofs_notes/copula.md has the derivations."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtr, ndtri

from pit_ref.errors import InputError
from pit_ref.harness.claim import Claim, Verdict
from pit_ref.harness.copulas import MARGINALS, integral, models, samples, small_pairs
from pit_ref.learning.score.regression import Regression

TOLERANCE = 1e-6
GRID_TOLERANCE = 1e-3
MODELS, SAMPLES, PAIRS = models(), samples(), samples(max_parents=0)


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
        return _fit(ideal - beta * self.candidate, variance) - _fit(ideal, variance)

    def best_gain(self) -> float:
        from scipy.optimize import minimize_scalar

        return -minimize_scalar(lambda beta: -self.gain_at(beta), tol=1e-6).fun


def _fit(residuals: np.ndarray, variance: Any) -> Any:
    """The normal log-likelihood."""
    return -(np.log(2 * np.pi * variance) + residuals**2 / variance).sum(axis=-1) / 2


def has_full_rank(example: Any) -> bool:
    scores = Sample(**example).scores
    return bool(np.linalg.eigvalsh(scores @ scores.T)[0] > 1e-3)


def _unequal(name: str, value: float, other_name: str, other: float) -> str | None:
    if abs(value - other) <= TOLERANCE * max(1, abs(other)):
        return None
    return f"{name} is {value:.7g}, but {other_name} is {other:.7g}"


def means_differ(example: Any) -> str | None:
    model = Model(**example)
    ends = model.law.quantile(np.array([1e-14, 1 - 1e-14]))
    mean = integral(lambda x: x * model.density(x), *ends) / integral(model.density, *ends)
    by_copula = integral(lambda u: model.law.quantile(u) * model.copula(u))
    return _unequal("the integral over u", by_copula, "E[X | y]", mean)


def ranks_differ(example: Any) -> str | None:
    model = Model(**example)
    mean, variance = model.score_law()
    by_copula = integral(lambda u: u * model.copula(u))
    return _unequal("E[U | u]", by_copula, "E[Φ(Z) | z]", ndtr(mean / np.sqrt(1 + variance)))


def _misses_best(sample: Sample, divisor: np.ndarray) -> str | None:
    beta = sample.residual() @ sample.candidate / (divisor @ divisor)
    gain = sample.gain_at(beta)
    return _unequal(f"the gain at β = {beta:.7g}", gain, "the best gain", sample.best_gain())


def cosine_misses(example: Any) -> str | None:
    sample = Sample(**example)
    gains = _unequal("(M/2) cos²", sample.ideal_gain(), "the best gain", sample.best_gain())
    return gains or _misses_best(sample, sample.candidate)


def printed_coefficient_misses(example: Any) -> str | None:
    sample = Sample(**example)
    return _misses_best(sample, sample.residual())


def _overshoots(sample: Sample, refitted: float, tolerance: float) -> str | None:
    if sample.ideal_gain() <= refitted + tolerance:
        return None
    return f"(M/2) cos² is {sample.ideal_gain():.4g}, but the refit gains only {refitted:.4g}"


def exceeds_free_refit(example: Any) -> str | None:
    sample = Sample(**example)
    before, after = (_fit(r, np.mean(r**2)) for r in map(sample.residual, (False, True)))
    return _overshoots(sample, after - before, TOLERANCE)


def exceeds_copula_refit(example: Any) -> str | None:
    """Without parents, Ω is β = ρ and σ² = 1 − ρ². The baseline, σ² = 1, favours the claim."""
    sample, rho = Sample(**example), np.tanh(np.linspace(-6, 6, 2401))[:, None]
    after = _fit(sample.child - rho * sample.candidate, 1 - rho**2).max()
    return _overshoots(sample, after - _fit(sample.child, 1), GRID_TOLERANCE)


@dataclass(frozen=True, kw_only=True, eq=False)
class NumericClaim(Claim):
    reader: Callable[..., Any]

    def accept(self, example: Any) -> Any:
        try:
            self.reader(**example)
        except (TypeError, ValueError, LookupError) as error:
            raise InputError(f"it is not an example for {self.id}: {error}") from None
        return example


_ON_MODELS: dict[str, Any] = {"reader": Model, "examples": MODELS}
_ON_SAMPLES: dict[str, Any] = {"reader": Sample, "examples": SAMPLES, "applies": has_full_rank}

CLAIMS = [
    NumericClaim(
        id="copula/lemma-4.2",
        statement="E[X | y] = ∫ F⁻¹(u) c(u | F(y)) du, to within 10⁻⁶ by quadrature, for Gaussian "
        "copulas.",
        expected=Verdict.HOLDS,
        violation=means_differ,
        **_ON_MODELS,
    ),
    NumericClaim(
        id="copula/lemma-4.4",
        statement="For a Gaussian copula, E[Uᵢ | u₋ᵢ] = E[Φ(Zᵢ) | z₋ᵢ], to within 10⁻⁶ by "
        "quadrature.",
        expected=Verdict.HOLDS,
        violation=ranks_differ,
        **_ON_MODELS,
    ),
    NumericClaim(
        id="copula/lemma-5.1",
        statement="Fitting only a new parent's coefficient gains (M/2) cos²∠(z*, z_w), at "
        "β = z*·z_w / ‖z_w‖², to within 10⁻⁶ of a direct fit.",
        expected=Verdict.HOLDS,
        violation=cosine_misses,
        **_ON_SAMPLES,
    ),
    NumericClaim(
        id="copula/lemma-5.1-printed",
        statement="The best coefficient is the printed β = z*·z_w / ‖z*‖².",
        expected=Verdict.REFUTED,
        violation=printed_coefficient_misses,
        **_ON_SAMPLES,
    ),
    NumericClaim(
        id="copula/corollary-5.2",
        statement="(M/2) cos²∠(z*, z_w) is at most the gain from refitting all coefficients and "
        "the variance freely, at every sample size, to within 10⁻⁶.",
        expected=Verdict.HOLDS,
        violation=exceeds_free_refit,
        **_ON_SAMPLES,
    ),
    NumericClaim(
        id="copula/corollary-5.2-finite",
        statement="At a finite sample size, it is also at most the gain from a refit held to the "
        "parameters of a copula, to within 10⁻³. The supplement claims only the limit.",
        expected=Verdict.REFUTED,
        reader=Sample,
        examples=PAIRS,
        applies=lambda example: not example["parents"] and has_full_rank(example),
        violation=exceeds_copula_refit,
        listings=(small_pairs,),
    ),
]
