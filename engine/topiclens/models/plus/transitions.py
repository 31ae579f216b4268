"""The transitions of both chains, under α. `transition_counts[i, j]` is how often class j follows class i."""

import numpy as np

from topiclens.arrays import Floats
from topiclens.models.paper.transitions import smooth
from topiclens.models.plus.chain import with_restart

PRIOR_COUNT = 0.5
"""Added to every count, so that a change of topic that training never saw is rare and not impossible."""

HIGHEST_RATE = 0.6
"""Of a change at a firm cut, but for α."""

_RATE_FACTOR = 2.0
_LOWEST_CHANGE_RATE = 0.25  # even in long sections, a sentence now and then covers two topics


def smooth_weights(matrix: Floats, transition_counts: Floats, alpha: float) -> Floats:
    """Equation 14 for transitions that are not counts: each row stands for as many as its class has in training."""
    totals = matrix.sum(axis=1, keepdims=True)
    seen = (transition_counts + PRIOR_COUNT).sum(axis=1, keepdims=True)
    return np.asarray(smooth(matrix / totals * seen, alpha) * totals)


def change_rate(transition_counts: Floats) -> float:
    """The share of sentences whose topic is not that of the one before."""
    return float((transition_counts.sum() - transition_counts.trace()) / max(transition_counts.sum(), 1))


def clause_transitions(transition_counts: Floats, alpha: float) -> Floats:
    """The matrices of the links `RESTART`, `FIRM` and `FAINT`.

    Sentence labels never show a change inside a sentence. But text that often changes topic between sentences
    does so inside them too. With that rate c, a firm cut changes topic in proportion to c², and a faint one to c⁴.
    """
    stay = np.eye(len(transition_counts))
    leave = (1 - stay) / max(len(stay) - 1, 1)
    between = max(change_rate(transition_counts), _LOWEST_CHANGE_RATE)
    firm = min(_RATE_FACTOR * between**2, HIGHEST_RATE)
    rates = (firm, firm * between**2)
    return with_restart(*(smooth_weights((1 - rate) * stay + rate * leave, transition_counts, alpha) for rate in rates))
