"""Confidence intervals. They call scipy.special: scipy.stats takes 0.6 s more to import, and Review imports neither."""

from collections.abc import Mapping

import numpy as np

from topiclens.arrays import Floats

CONFIDENCE = 0.95

_UPPER = (1 + CONFIDENCE) / 2
_MEANS, _BETS = np.arange(1001) / 1000, (np.arange(100) + 0.5) / 100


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


def confidence_sequence(counts: Mapping[float, int]) -> tuple[float, float]:
    """For the mean of values from 0 to 1, given how often each came. It holds after every value at once.

    Against each mean m, a gambler stakes a share q on more and the rest on less, so a value y multiplies the wealth by
    q y / m + (1 - q) (1 - y) / (1 - m). That is a fair game if m is true, and so is its average over q from Beta(2, 2).
    By Ville's inequality it then ever reaches 20 at most once in 20 times. The means at which it has are ruled out.
    """
    from scipy.special import logsumexp

    means, prior = _MEANS[1:-1, None], _BETS * (1 - _BETS)
    logs = np.tile(np.log(prior / prior.sum()), (len(means), 1))
    for value, count in counts.items():
        logs += count * np.log(_BETS * value / means + (1 - _BETS) * (1 - value) / (1 - means))
    wealth = logsumexp(logs, axis=1)
    left = np.flatnonzero(wealth <= max(-np.log(1 - CONFIDENCE), wealth.min()))
    return float(_MEANS[left[0]]), float(_MEANS[left[-1] + 2])  # the nearest that are ruled out


def t_margin(standard_error: float, degrees: int) -> float:
    """Half the width of Student's interval."""
    from scipy.special import stdtrit

    return float(stdtrit(degrees, _UPPER) * standard_error)
