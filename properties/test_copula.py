"""The copula supplement: each statement against quadrature or a direct fit."""

from functools import partial

import numpy as np
from copula_models import Model, Sample, fit, integral, models, samples, small_pairs
from scipy.special import ndtr

from pit_ref import claim, evidence

TOLERANCE, GRID_TOLERANCE = 1e-6, 1e-3


def has_full_rank(example):
    scores = Sample(**example).scores
    return np.linalg.eigvalsh(scores @ scores.T)[0] > 1e-3


def close(value, other):
    return abs(value - other) <= TOLERANCE * max(1, abs(other))


on_models = partial(claim, values=models())
on_samples = partial(claim, values=samples(), where=has_full_rank)


@on_models(id="copula/lemma-4.2")
def mean_through_the_copula(example):
    """E[X | y] = ∫ F⁻¹(u) c(u | F(y)) du, to within 10⁻⁶ by quadrature, for Gaussian copulas."""
    model = Model(**example)
    ends = model.law.quantile(np.array([1e-14, 1 - 1e-14]))
    mean = integral(lambda x: x * model.density(x), *ends) / integral(model.density, *ends)
    by_copula = integral(lambda u: model.law.quantile(u) * model.copula(u))
    assert close(by_copula, mean), f"the integral is {by_copula:.7g}, and E[X | y] {mean:.7g}"


@on_models(id="copula/lemma-4.4")
def rank_through_the_scores(example):
    """For a Gaussian copula, E[Uᵢ | u₋ᵢ] = E[Φ(Zᵢ) | z₋ᵢ], to within 10⁻⁶ by quadrature."""
    model = Model(**example)
    mean, variance = model.score_law()
    by_copula, by_scores = (
        integral(lambda u: u * model.copula(u)),
        ndtr(mean / np.sqrt(1 + variance)),
    )
    assert close(by_copula, by_scores), f"they are {by_copula:.7g} and {by_scores:.7g}"


@on_samples(id="copula/lemma-5.1")
def the_cosine_is_the_gain(example):
    """Fitting only a new parent's coefficient gains (M/2) cos²∠(z*, z_w), at β = z*·z_w / ‖z_w‖²,
    to within 10⁻⁶ of a direct fit."""
    sample = Sample(**example)
    beta = sample.residual() @ sample.candidate / (sample.candidate @ sample.candidate)
    best = sample.best_gain()
    return close(sample.ideal_gain(), best) and close(sample.gain_at(beta), best)


@on_samples(id="copula/lemma-5.1-printed", recorded="refuted")
def the_printed_coefficient_is_best(example):
    """The best coefficient is the printed β = z*·z_w / ‖z*‖²."""
    sample = Sample(**example)
    ideal = sample.residual()
    beta = ideal @ sample.candidate / (ideal @ ideal)
    gain, best = sample.gain_at(beta), sample.best_gain()
    assert close(gain, best), (
        f"the gain at β = {beta:.7g} is {gain:.7g}, but the best is {best:.7g}"
    )


@on_samples(id="copula/corollary-5.2")
def the_cosine_bounds_a_free_refit(example):
    """(M/2) cos²∠(z*, z_w) is at most the gain from refitting all coefficients and the variance
    freely, at every sample size, to within 10⁻⁶."""
    sample = Sample(**example)
    before, after = (fit(r, np.mean(r**2)) for r in map(sample.residual, (False, True)))
    return sample.ideal_gain() <= after - before + TOLERANCE


@claim(
    id="copula/corollary-5.2-finite",
    values=samples(max_parents=0),
    evidence=[evidence.listed("all pairs of three scores from 0, 1 and 2", small_pairs())],
    where=lambda example: not example["parents"] and has_full_rank(example),
    recorded="refuted",
)
def the_cosine_bounds_a_copula_refit(example):
    """At a finite sample size, it is also at most the gain from a refit held to the parameters of a
    copula, to within 10⁻³. The supplement claims only the limit."""
    # Without parents, Ω is β = ρ and σ² = 1 − ρ². The baseline, σ² = 1, favours the claim.
    sample, rho = Sample(**example), np.tanh(np.linspace(-6, 6, 2401))[:, None]
    refit = fit(sample.child - rho * sample.candidate, 1 - rho**2).max() - fit(sample.child, 1)
    assert sample.ideal_gain() <= refit + GRID_TOLERANCE, (
        f"(M/2) cos² is {sample.ideal_gain():.4g}, but the refit gains only {refit:.4g}"
    )
