"""Stacking for sets: one logistic regression over pairs of a sentence and a class, and the thresholds that cut it.

All classes share its weights, so a topic with three examples is judged by what the large ones have taught.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from topiclens.arrays import Bools, Floats, Ints
from topiclens.corpus import UNLABELLED
from topiclens.models.numerics.logit import fit_logistic, log_odds
from topiclens.models.plus.sets.base_models import ANY, SetScores
from topiclens.models.plus.sets.one_vs_rest import sigmoid
from topiclens.models.plus.stacking import nearby
from topiclens.models.settings import LARGEST_SET

_FACETS = ("topic", "group", "attribute")
_LIKELIEST, _OTHERS = 8, 3  # classes of each held-out sentence that are learned from; see `_sample`
_PRIOR_STD, _INTERCEPT_STD = 0.4, 5.0  # for a feature with a standard deviation of 1
_PRIOR_MEANS = {"main": 1.0, "topic logistic": 0.3, "topic ridge": 0.3, "topic kernel": 0.3, "topic clause": 0.2}
_PRIOR_MEANS |= {"no topic": 0.8}
_THRESHOLDS = np.arange(0.1, 0.71, 0.025)
_NONE_THRESHOLDS = np.append(np.arange(0.15, 0.71, 0.05), 1.0)
_SIZE_WEIGHT = 0.15
_USUAL_THRESHOLD, _THRESHOLD_PENALTY = 0.33, 100
_CONSTANT = "constant"

Weights = dict[str, float]


class Evidence(NamedTuple):
    """All that the stacker knows of some sentences."""

    scores: SetScores
    main: Floats
    """Shape (sentences, classes + 1): the log probability of each main topic, and last of none, along the chain."""
    document_starts: Ints
    clause_starts: Ints
    """Offsets into the clauses."""
    lengths: Ints


class SetProbabilities(NamedTuple):
    of_classes: Floats
    """Shape (sentences, classes). A row need not add up to 1."""
    of_none: Floats


class SetStacker(NamedTuple):
    pair_weights: Weights
    rank_weights: Weights
    none_weights: Weights
    threshold: float
    """A sentence has its likeliest class, and every other that is this probable."""
    none_threshold: float
    """But it has none if that is more probable than this."""
    exact_weights: Weights

    def probabilities(self, evidence: Evidence) -> SetProbabilities:
        logits = _logits(pair_features(evidence), self.pair_weights)
        of_classes = sigmoid(_logits(_rank_features(logits), self.rank_weights))
        return SetProbabilities(of_classes, sigmoid(_logits(_none_features(evidence, logits), self.none_weights)))

    def sets(self, probabilities: SetProbabilities) -> Ints:
        """As `Decoding.sets`, in classes."""
        order, likeliest = _ranked(probabilities.of_classes)
        sizes = _sizes(likeliest, probabilities.of_none, self.threshold, self.none_threshold)
        sets = np.full((len(order), LARGEST_SET), UNLABELLED, np.int16)
        sets[:, : order.shape[1]] = np.where(np.arange(order.shape[1]) < sizes[:, None], order, UNLABELLED)
        return sets

    def exact_probability(self, probabilities: SetProbabilities, sets: Ints) -> Floats:
        """That each set is right, with no topic too many and none missing."""
        return sigmoid(_logits(_exact_features(probabilities, sets), self.exact_weights))


def pair_features(evidence: Evidence) -> Iterator[tuple[str, Floats]]:
    """Each broadcasts to (sentences, classes). They come one at a time, since all at once would be large."""
    (models, whole, by_clause), firsts = evidence.scores, evidence.clause_starts[:-1]
    logits = whole["logistic"]
    by_target = {
        "logistic": _log_sigmoid(logits),
        "clause": _log_sigmoid(_best_clause(by_clause["logistic"], firsts)),
        "share": np.log(models.target_shares)[None],
    }
    for name in sorted(whole.keys() - {"logistic"}):
        by_target |= {name: whole[name], f"{name} clause": _best_clause(by_clause[name], firsts)}
    for name, feature in by_target.items():
        yield from ((f"{facet} {name}", feature[:, own]) for facet, own in zip(_FACETS, models.facets, strict=False))
    own, shares = logits[:, : (n_classes := models.facets.shape[1])], models.target_shares[:n_classes] + 0.01
    probabilities = sigmoid(own)
    total = probabilities.sum(axis=1, keepdims=True)
    yield "odds", own
    yield "main", np.maximum(evidence.main[:, :-1], -14)
    yield "nearby", np.log(1 + nearby(probabilities, evidence.document_starts) / shares)
    yield "others", np.log(np.maximum(total - probabilities, 0) + 0.05)
    yield "all", np.log(total + 0.05)
    yield "any", by_target["logistic"][:, [ANY]]
    yield "length", np.log1p(evidence.lengths, dtype=np.float32)[:, None]


def _rank_features(logits: Floats) -> Iterator[tuple[str, Floats]]:
    """How a class stands among the others, from which the corpus's usual number of topics is learned."""
    best = -np.sort(-np.pad(logits, ((0, 0), (0, 2)), constant_values=-12), axis=1)[:, :3]
    is_first, is_in_two = logits >= best[:, :1], logits >= best[:, 1:2]
    yield "itself", logits
    yield "is first", is_first.astype(np.float32)
    yield "is in two", is_in_two.astype(np.float32)
    yield "best other", np.where(is_first, best[:, 1:2], best[:, :1])
    yield "second other", np.where(is_in_two, best[:, 2:], best[:, 1:2])


def _none_features(evidence: Evidence, logits: Floats) -> Iterator[tuple[str, Floats]]:
    anything = {name: scores[:, ANY] for name, scores in evidence.scores.of_sentences.items()}
    yield from anything.items()
    yield "no topic", _log_sigmoid(-logits).sum(axis=1).clip(-8)
    yield "best", logits.max(axis=1)
    yield "chain", log_odds(np.exp(evidence.main[:, -1]))
    yield "nearby", nearby(sigmoid(-anything["logistic"]), evidence.document_starts)
    yield "length", np.log1p(evidence.lengths, dtype=np.float32)


def _exact_features(probabilities: SetProbabilities, sets: Ints) -> Iterator[tuple[str, Floats]]:
    of_classes, sizes = probabilities.of_classes, np.count_nonzero(sets != UNLABELLED, axis=1)
    together = np.where(_indicator(sets, of_classes.shape[1]), of_classes, 1 - of_classes).prod(axis=1)
    yield "product", log_odds(np.where(sizes == 0, probabilities.of_none, together))
    yield "is empty", (sizes == 0).astype(np.float32)
    yield "has several", (sizes > 1).astype(np.float32)


def fit_set_stacker(folds: Sequence[Evidence], gold: Sequence[Floats], known: Sequence[Bools]) -> SetStacker:
    """From held-out sentences. `gold` says which classes each has, and counts only where it is `known`."""

    def joined(parts: Sequence[Floats]) -> Floats:
        return np.concatenate([part[rows] for part, rows in zip(parts, known, strict=True)])

    has = joined(gold) > 0
    is_none = np.asarray(~has.any(axis=1))
    guide = joined([one.main[:, :-1] + one.scores.of_sentences["logistic"][:, : has.shape[1]] for one in folds])
    columns, offset = _sample(guide, has)
    rows, slots = np.nonzero(columns != UNLABELLED)
    cells = rows, columns[rows, slots]
    table = {}
    for same in zip(*map(pair_features, folds), strict=True):
        parts = [np.broadcast_to(feature, own.shape) for (_, feature), own in zip(same, gold, strict=True)]
        table[same[0][0]] = joined(parts)[cells]
    pair_weights = _fit(table, has[cells], offset[rows, slots])
    by_fold = [_logits(pair_features(one), pair_weights) for one in folds]
    logits = joined(by_fold)
    ranks = {name: feature[cells] for name, feature in _rank_features(logits)}
    rank_weights = _fit(ranks, has[cells], offset[rows, slots])
    of_none = [dict(_none_features(one, own)) for one, own in zip(folds, by_fold, strict=True)]
    table = {name: joined([one[name] for one in of_none]) for name in of_none[0]}
    none_weights = _fit(table, is_none)
    probabilities = SetProbabilities(
        sigmoid(_logits(_rank_features(logits), rank_weights)), sigmoid(_logits(iter(table.items()), none_weights))
    )
    stacker = SetStacker(pair_weights, rank_weights, none_weights, *choose_thresholds(probabilities, has), {})
    sets = stacker.sets(probabilities)
    is_exact = (_indicator(sets, has.shape[1]) == has).all(axis=1)
    return stacker._replace(exact_weights=_fit(dict(_exact_features(probabilities, sets)), is_exact))


def _sample(guide: Floats, has: Bools) -> tuple[Ints, Floats]:
    """The classes of each sentence to learn from, padded with `UNLABELLED`, and an offset to their log odds.

    They are the likeliest, those that it has, and a few of the rest at random. The offset makes up for the absent
    classes that are left out, as in a case-control study, so the probabilities stay calibrated.
    """
    order = np.argsort(-guide, axis=1)
    is_rest = np.broadcast_to(np.arange(has.shape[1]) >= _LIKELIEST, has.shape)
    rate = min(_OTHERS / max(has.shape[1] - _LIKELIEST, 1), 1)
    is_drawn = np.random.default_rng(0).random(has.shape) < rate
    is_kept = ~is_rest | is_drawn | np.take_along_axis(has, order, axis=1)
    return np.where(is_kept, order, UNLABELLED), np.where(is_rest, -np.log(rate), 0)


def choose_thresholds(probabilities: SetProbabilities, has: Bools) -> tuple[float, float]:
    """Those with the best micro-F1, and beside it the F1 of finding the sentences with no topic and with several."""
    order, likeliest = _ranked(probabilities.of_classes)
    hits = np.pad(np.take_along_axis(has, order, axis=1).cumsum(axis=1), ((0, 0), (1, 0)))
    rows, gold = np.arange(len(has)), has.sum(axis=1)

    def f1(wanted: Bools, found: Bools) -> float:
        return float(2 * (wanted & found).sum() / max(wanted.sum() + found.sum(), 1))

    def objective(thresholds: tuple[float, float]) -> float:
        sizes = _sizes(likeliest, probabilities.of_none, *thresholds)
        micro_f1 = 2 * hits[rows, sizes].sum() / max(sizes.sum() + gold.sum(), 1)
        penalty = _THRESHOLD_PENALTY / len(has) * sum((min(one, 0.7) - _USUAL_THRESHOLD) ** 2 for one in thresholds)
        return float(micro_f1 + _SIZE_WEIGHT * (f1(gold == 0, sizes == 0) + f1(gold > 1, sizes > 1)) - penalty)

    of_none = _NONE_THRESHOLDS.tolist() if (gold == 0).any() else [1.0]
    tried: Iterator[tuple[float, float]] = product(_THRESHOLDS.tolist(), of_none)
    return max(tried, key=objective)


def _ranked(of_classes: Floats) -> tuple[Ints, Floats]:
    order = np.argsort(-of_classes, axis=1)[:, :LARGEST_SET]
    return order, np.take_along_axis(of_classes, order, axis=1)


def _sizes(likeliest: Floats, of_none: Floats, threshold: float, none_threshold: float) -> Ints:
    return np.where(of_none > none_threshold, 0, np.maximum((likeliest >= threshold).sum(axis=1), 1))


def _indicator(sets: Ints, n_classes: int) -> Bools:
    has = np.zeros((len(sets), n_classes + 1), bool)
    np.put_along_axis(has, sets, True, axis=1)
    return has[:, :-1]


def _fit(features: dict[str, Floats], outcomes: Bools, offset: Floats | float = 0.0) -> Weights:
    table = np.column_stack(list(features.values())).astype(float)
    centres, scales = table.mean(axis=0), np.maximum(table.std(axis=0), 1e-3)
    standard = np.column_stack([(table - centres) / scales, np.ones(len(table)), np.broadcast_to(offset, len(table))])
    means = np.array([*(_PRIOR_MEANS.get(name, 0.0) for name in features), 0, 1])
    if "itself" in features or "product" in features:  # log odds already, so they start as they are
        means[0] = scales[0]
    stds = np.array([*[_PRIOR_STD] * len(features), _INTERCEPT_STD, 0])
    *weights, constant, _ = fit_logistic(standard, outcomes, means, stds).tolist()
    unscaled = np.array(weights) / scales
    return dict(zip(features, unscaled.tolist(), strict=True)) | {_CONSTANT: float(constant - unscaled @ centres)}


def _logits(features: Iterator[tuple[str, Floats]], weights: Weights) -> Floats:
    return np.asarray(sum((weights[name] * feature for name, feature in features), weights[_CONSTANT]), np.float32)


def _best_clause(of_clauses: Floats, firsts: Ints) -> Floats:
    """The largest of each sentence's clauses. `np.maximum.reduceat` takes several times as long."""
    best, counts = of_clauses[firsts], np.diff(firsts, append=len(of_clauses))
    for place in range(1, counts.max(initial=0)):
        longer = np.flatnonzero(counts > place)
        best[longer] = np.maximum(best[longer], of_clauses[firsts[longer] + place])
    return best


def _log_sigmoid(logits: Floats) -> Floats:
    return np.asarray(np.log(sigmoid(logits)))
