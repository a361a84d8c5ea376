"""The upper tail of the chi-square distribution, for compiled code (DLMF §8.7 and §8.9)."""

import math

from pit_ref.compiling.jit import jitable

_PRECISION = 1e-15
_UNDERFLOW = -750.0  # exp of anything lower is 0.


@jitable
def chi_square_tail(statistic: float, df: float) -> float:
    """P(χ² ≥ statistic), which is the regularised gamma function Q(df / 2, statistic / 2)."""
    if df <= 0 or statistic <= 0:
        return 1.0
    a, x = df / 2, statistic / 2
    if df == 1:
        return math.erfc(math.sqrt(x))
    log_scale = a * math.log(x) - x - math.lgamma(a)
    if x < a + 1:
        return 1.0 - math.exp(log_scale) * _lower_series(a, x)
    return math.exp(log_scale) * _upper_fraction(a, x) if log_scale > _UNDERFLOW else 0.0


@jitable
def _lower_series(a: float, x: float) -> float:
    term = total = 1 / a
    while term > total * _PRECISION:
        a += 1
        term *= x / a
        total += term
    return total


@jitable
def _upper_fraction(a: float, x: float) -> float:
    """Legendre's continued fraction, by Lentz's method."""
    step, b = 0.0, x + 1 - a
    c, d = math.inf, 1 / b
    value = d
    while abs(c * d - 1) > _PRECISION:
        step += 1
        b += 2
        numerator = step * (a - step)
        c, d = b + numerator / c, 1 / (b + numerator * d)
        value *= c * d
    return value
