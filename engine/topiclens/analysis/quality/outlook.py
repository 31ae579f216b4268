"""How many errors the next reviews would find.

The audit's chances order the suspects well, but their sum can be far out either way. So the true log odds are taken
as `shift + slope · the audit's`, with both unknown, and the reviews so far say which values are plausible.

Among the top 100, the chances promise 82 of OpoSum's planted slips where there are 56, and 36 of CODA-19's real errors
where there are 76. In 21 trials on those two, CSAbstruct and the sample, a reviewer who knew the truth followed the
queue for up to 400 reviews, without the encoder or votes. The range held in 17, was too high in three and too low in
one. The prior was set with these corpora in view.
"""

from typing import NamedTuple

import numpy as np

from topiclens.arrays import Bools, Floats, Ints

_SHIFTS, _SLOPES = (grid.reshape(-1, 1) for grid in np.meshgrid(np.linspace(-6, 4, 51), (0.25, 0.5, 0.75, 1.0)))
_LOG_PRIOR = -0.5 * ((_SHIFTS[:, 0] + 0.3) / 1.2) ** 2
_SUREST = 0.98  # no chance is believed beyond this
_RUNS = 2  # errors come in runs, so their count varies this many times as much as if they were independent
_REMEMBERED = 300  # reviews: the least suspect so far, which are the most like those to come
_ENDS = 0.1, 0.9


class Outlook(NamedTuple):
    """Among the next `reviews` suspects, `errors` are expected to be wrong, and four times in five `low` to `high`."""

    reviews: int
    errors: float
    low: int
    high: int
    tried: int
    """The suspects that have been settled so far."""
    found: int
    """Those of them that were wrong."""


def outlook(upcoming: Floats, tried: Floats, was_wrong: Bools, documents: Ints) -> Outlook:
    """`upcoming` and `tried` are the audit's chances, the highest first. The other two have an entry for each tried."""
    so_far, last = (len(tried), int(was_wrong.sum())), slice(-_REMEMBERED, None)
    if not len(upcoming):
        return Outlook(0, 0.0, 0, 0, *so_far)
    belief, chances = _belief(tried[last], was_wrong[last], documents[last]), _adjusted(upcoming)
    means, variances = chances.sum(axis=1, keepdims=True), _RUNS * (chances * (1 - chances)).sum(axis=1, keepdims=True)
    of_count = np.exp(-0.5 * (np.arange(len(upcoming) + 1) - means) ** 2 / (variances + 0.1))
    low, high = np.searchsorted(np.cumsum(belief @ (of_count / of_count.sum(axis=1, keepdims=True))), _ENDS).tolist()
    return Outlook(len(upcoming), float(belief @ means[:, 0]), low, high, *so_far)


def _adjusted(chances: Floats) -> Floats:
    """Shape (pairs of a shift and a slope, chances)."""
    bounded = np.clip(chances.astype(np.float64), 1 - _SUREST, _SUREST)
    return np.asarray(1 / (1 + np.exp(-_SHIFTS - _SLOPES * np.log(bounded / (1 - bounded)))))


def _belief(tried: Floats, was_wrong: Bools, documents: Ints) -> Floats:
    """The posterior of each shift and slope. n reviews in one document count as √n."""
    _, document_of, sizes = np.unique(documents, return_inverse=True, return_counts=True)
    chances = _adjusted(tried)
    logs = _LOG_PRIOR + np.log(np.where(was_wrong, chances, 1 - chances)) @ sizes[document_of] ** -0.5 / _RUNS
    belief = np.exp(logs - logs.max())
    return np.asarray(belief / belief.sum())
