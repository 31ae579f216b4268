"""The transitions of both chains, under α. `successions[i, j]` counts the sentences of class j after one of i."""

import numpy as np

from topiclens.arrays import Floats
from topiclens.models.paper.transitions import smooth
from topiclens.models.plus.chain import with_restart

PRIOR_COUNT = 0.5
"""Added to every succession, so that a change of topic that training never saw is rare and not impossible."""

_RATE_FACTOR, _HIGHEST_RATE = 2.0, 0.6
_LOWEST_CHANGE_RATE = 0.25  # even in long sections, a sentence now and then covers two topics


def loosen(matrix: Floats, successions: Floats, alpha: float) -> Floats:
    """Equation 14 for transitions that are not counts: each row stands for as many as its class has successions."""
    totals = matrix.sum(axis=1, keepdims=True)
    seen = (successions + PRIOR_COUNT).sum(axis=1, keepdims=True)
    return np.asarray(smooth(matrix / totals * seen, alpha) * totals)


def change_rate(successions: Floats) -> float:
    """The share of sentences whose topic is not that of the one before."""
    return float((successions.sum() - successions.trace()) / max(successions.sum(), 1))


def clause_transitions(successions: Floats, alpha: float) -> Floats:
    """The matrices of the links `RESTART`, `FIRM` and `FAINT`.

    Sentence labels never show a change inside a sentence. But text that often changes topic between sentences
    does so inside them too. With that rate c, a firm cut changes topic in proportion to c², and a faint one to c⁴.
    """
    stay = np.eye(len(successions))
    leave = (1 - stay) / max(len(stay) - 1, 1)
    between = max(change_rate(successions), _LOWEST_CHANGE_RATE)
    firm = min(_RATE_FACTOR * between**2, _HIGHEST_RATE)
    rates = (firm, firm * between**2)
    return with_restart(*(loosen((1 - rate) * stay + rate * leave, successions, alpha) for rate in rates))
