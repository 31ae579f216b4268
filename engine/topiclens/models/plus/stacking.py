"""Stacking: a conditional logit on the base models' out-of-fold scores. The result is a calibrated probability."""

from typing import NamedTuple

import numpy as np
from scipy.special import log_softmax

from topiclens.arrays import Floats, Ints
from topiclens.models.numerics.logit import fit_with_prior

FROM_ENCODER = ("embedding", "nearby embedding", "names")

# The prior on the weight of a feature with a standard deviation of 1. N-grams matter less beside an encoder.
_PRIOR_MEANS = {"crf": 0.35, "prior": 0.6, "ngrams": 0.9, "nearby ngrams": 0.15}
_PRIOR_MEANS_WITH_ENCODER = {"crf": 0.5, "prior": 0.1, "ngrams": 0.2, "nearby ngrams": 0.0}
_PRIOR_MEANS_WITH_ENCODER |= {"embedding": 1.1, "nearby embedding": 0.2, "names": 0.4}
_PRIOR_STD = 0.3
_LEAST_PROBABILITY = 1e-6
_BALANCES = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5)
_USUAL_BALANCE, _BALANCE_PENALTY = 0.3, 300


class Stacker(NamedTuple):
    weights: dict[str, float]
    balance: float
    """A topic is chosen by its probability over its share to this power, so that small topics are found."""


def meta_features(scores: dict[str, Floats], marginals: Floats, counts: Ints, starts: Ints) -> dict[str, Floats]:
    """What the stacker weighs, each of shape (sentences, classes). The CRF's `marginals` stand for its word scores."""
    crf = np.log(marginals.astype(np.float32) + _LEAST_PROBABILITY)
    features = {"crf": crf, "prior": np.broadcast_to(log_prior(counts), crf.shape)}
    for name in ("ngrams", "embedding"):
        if name in scores:
            features |= {name: scores[name], f"nearby {name}": nearby(scores[name], starts)}
    return features | ({"names": scores["names"]} if "names" in scores else {})


def nearby(scores: Floats, document_starts: Ints) -> Floats:
    """The sum of the scores of the sentences on either side."""
    before, after = np.roll(scores, 1, axis=0), np.roll(scores, -1, axis=0)
    before[document_starts[:-1]] = after[document_starts[1:] - 1] = 0
    return np.asarray(before + after)


def stacked_log_probs(features: dict[str, Floats], weights: dict[str, float]) -> Floats:
    """The log of each class's probability."""
    total = sum(np.float32(weights[name]) * feature for name, feature in features.items())
    return np.asarray(log_softmax(total, axis=1)) if len(features["crf"]) else features["crf"]


def log_prior(counts: Ints) -> Floats:
    return np.asarray(np.log((counts + 0.5) / (counts + 0.5).sum()), np.float32)


def fit_stacker(features: dict[str, Floats], classes: Ints | None) -> Stacker:
    """From the features of held-out sentences. Without their `classes`, the features only give the scale."""
    table = np.stack([one - one.mean(axis=1, keepdims=True) for one in features.values()], axis=-1, dtype=np.float64)
    scales = np.maximum(table.std(axis=(0, 1)), 1e-6)
    scales[list(features).index("prior")] = 1  # the topics may well be of one size
    means = _PRIOR_MEANS_WITH_ENCODER if "embedding" in features else _PRIOR_MEANS
    weights = np.array([means[name] for name in features])
    if classes is not None:
        weights = fit_with_prior(table / scales, classes, weights, _PRIOR_STD)
    named = dict(zip(features, (weights / scales).tolist(), strict=True))
    balance = 0.0 if classes is None else _balance(stacked_log_probs(features, named), features["prior"], classes)
    return Stacker(named, balance)


def _balance(log_probs: Floats, prior: Floats, classes: Ints) -> float:
    """The one with the best accuracy, counted twice, and macro-F1. Few labels cannot move it far from the usual."""
    support = np.bincount(classes, minlength=log_probs.shape[1])

    def objective(balance: float) -> float:
        chosen = (log_probs - balance * prior).argmax(axis=1)
        hits, given = (np.bincount(one, minlength=len(support)) for one in (chosen[chosen == classes], chosen))
        macro_f1 = (2 * hits / np.maximum(support + given, 1))[support > 0].mean()
        penalty = _BALANCE_PENALTY / len(classes) * (balance - _USUAL_BALANCE) ** 2
        return float(2 * hits.sum() / len(classes) + macro_f1 - penalty)

    return max(_BALANCES, key=objective)
