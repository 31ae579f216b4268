"""Weighing the experts, by what each proved worth on held-out sentences. The result is a calibrated probability."""

from typing import NamedTuple

import numpy as np
from scipy.special import log_softmax

from topiclens.arrays import Floats, Ints
from topiclens.models.numerics.logit import fit_around
from topiclens.models.plus.base_models import Said

FROM_ENCODER = ("meaning", "nearby", "names")

# Of a clue with a standard deviation of 1, where the trials say little. Letters matter less beside an encoder.
_USUAL = {"chain": 0.35, "prior": 0.6, "letters": 0.9, "nearby letters": 0.15}
_USUAL_WITH_ENCODER = {
    "chain": 0.5,
    "prior": 0.1,
    "letters": 0.2,
    "nearby letters": 0.0,
    "meaning": 1.1,
    "nearby": 0.2,
    "names": 0.4,
}
_SPREAD = 0.3
_LEAST_PROBABILITY = 1e-6
_BALANCES = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5)
_USUAL_BALANCE, _ITS_PULL = 0.3, 300


class Weighing(NamedTuple):
    weights: dict[str, float]
    balance: float
    """A topic is chosen by its probability over its share to this power, so that small topics are found."""


def clues_of(said: Said, marginals: Floats, counts: Ints, document_starts: Ints) -> dict[str, Floats]:
    """Each of shape (sentences, classes), by name."""
    chain = np.log(marginals.astype(np.float32) + _LEAST_PROBABILITY)
    clues = {"chain": chain, "prior": np.broadcast_to(log_shares(counts), chain.shape)}
    if said.letters is not None:
        clues |= {"letters": said.letters, "nearby letters": _nearby(said.letters, document_starts)}
    if said.meaning is not None and said.names is not None:
        clues |= {"meaning": said.meaning, "nearby": _nearby(said.meaning, document_starts), "names": said.names}
    return clues


def _nearby(scores: Floats, document_starts: Ints) -> Floats:
    """The sum of the scores of the sentences on either side."""
    before, after = np.roll(scores, 1, axis=0), np.roll(scores, -1, axis=0)
    before[document_starts[:-1]] = after[document_starts[1:] - 1] = 0
    return np.asarray(before + after)


def weighed(clues: dict[str, Floats], weights: dict[str, float]) -> Floats:
    """The log of each class's probability."""
    total = sum(np.float32(weights[name]) * clue for name, clue in clues.items())
    return np.asarray(log_softmax(total, axis=1)) if len(clues["chain"]) else clues["chain"]


def log_shares(counts: Ints) -> Floats:
    return np.asarray(np.log((counts + 0.5) / (counts + 0.5).sum()), np.float32)


def learn_weighing(clues: dict[str, Floats], classes: Ints | None) -> Weighing:
    """From the clues of held-out sentences. Without their `classes`, the clues only give the scale."""
    table = np.stack([clue - clue.mean(axis=1, keepdims=True) for clue in clues.values()], axis=-1, dtype=np.float64)
    scales = np.maximum(table.std(axis=(0, 1)), 1e-6)
    scales[list(clues).index("prior")] = 1  # the topics may well be of one size
    weights = np.array([(_USUAL_WITH_ENCODER if "meaning" in clues else _USUAL)[name] for name in clues])
    if classes is not None:
        weights = fit_around(table / scales, classes, weights, _SPREAD)
    named = dict(zip(clues, (weights / scales).tolist(), strict=True))
    return Weighing(named, 0.0 if classes is None else _balance(weighed(clues, named), clues["prior"], classes))


def _balance(logs: Floats, prior: Floats, classes: Ints) -> float:
    """The one with the best accuracy, counted twice, and macro-F1. Few labels cannot move it far from the usual."""
    support = np.bincount(classes, minlength=logs.shape[1])

    def merit(balance: float) -> float:
        chosen = (logs - balance * prior).argmax(axis=1)
        hits, given = (np.bincount(one, minlength=len(support)) for one in (chosen[chosen == classes], chosen))
        macro_f1 = (2 * hits / np.maximum(support + given, 1))[support > 0].mean()
        return float(
            2 * hits.sum() / len(classes) + macro_f1 - _ITS_PULL / len(classes) * (balance - _USUAL_BALANCE) ** 2
        )

    return max(_BALANCES, key=merit)
