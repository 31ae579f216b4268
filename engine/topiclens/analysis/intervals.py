"""Confidence intervals. They call scipy.special: scipy.stats takes 0.6 s more to import, and Review imports neither."""

import numpy as np

from topiclens.arrays import Floats

CONFIDENCE = 0.95

_UPPER = (1 + CONFIDENCE) / 2


def exact_interval(count: int, total: int) -> tuple[float, float]:
    """Clopper and Pearson's interval for a share. It is 0 to 1 for a `total` of 0."""
    from scipy.special import betaincinv

    low = betaincinv(count, total - count + 1, 1 - _UPPER) if count else 0
    high = betaincinv(count + 1, total - count, _UPPER) if count < total else 1
    return float(low), float(high)


def wilson_interval(shares: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """Wilson's (1927) interval. Unlike scipy's it takes effective `sizes`, which are not whole numbers."""
    from scipy.special import ndtri

    pull = ndtri(_UPPER) ** 2 / sizes
    centre, reach = shares + pull / 2, np.sqrt(pull * shares * (1 - shares) + pull**2 / 4)
    return np.clip((centre - reach) / (1 + pull), 0, shares), np.clip((centre + reach) / (1 + pull), shares, 1)


def t_margin(standard_error: float, degrees: int) -> float:
    """Half the width of Student's interval."""
    from scipy.special import stdtrit

    return float(stdtrit(degrees, _UPPER) * standard_error)
