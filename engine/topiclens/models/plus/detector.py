"""The detector of changes inside sentences: a logistic regression on the `change_features` of each.

It comes with weights. Where people have judged enough spans, those are only its prior, and a second regression
scores each cut between two clauses.
"""

from collections import Counter
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit

from topiclens.arrays import Bools, Floats
from topiclens.corpus.judged import Judged, still_needed
from topiclens.models.numerics.logit import fit_logistic, log_odds
from topiclens.models.plus.change_features import CutFeatures
from topiclens.models.plus.clauses import Clauses
from topiclens.models.plus.transitions import change_rate

_MOST_CUES, _FEWEST_USES = 60, 5
_PRIOR_STD, _CUE_STD, _INTERCEPT_STD = 0.5, 0.6, 3.0

# Fitted to the gold spans of product reviews; the package's docstring says how.
_USUAL_WEIGHTS = {"intercept": 1.37, "has a cut": 1.06, "shortness": -1.93, "chain": 0.03, "disagreement": 0.55}
_USUAL_WEIGHTS |= {"common topic's share": -2.06, "rate": 0.2, "rate with no mark": 1.5}
_PRIOR_WEIGHTS = _USUAL_WEIGHTS | {"statements": 0.3}  # for English, so only a fitted intercept can make up for it
_USUAL_THRESHOLD = 0.35
_FREQUENT_CHANGES = 0.4  # between sentences. Below it, the text is unlike those reviews
_USUAL_STD = 0.1  # of a fitted weight, around the usual one
_STDS = {"intercept": _INTERCEPT_STD, "has a cut": 0.5, "shortness": 0.5}


class Detector(NamedTuple):
    cues: dict[str, int]
    cut_weights: list[float]
    weights: dict[str, float]
    threshold: float
    """From this probability on, a sentence is split."""
    only_confirms: bool = False
    """Whether the clause chain must split the sentence too."""

    @property
    def is_fitted(self) -> bool:
        """Whether it learned from this corpus's gold spans. Only then does it score cuts, and is it calibrated."""
        return bool(self.cut_weights)

    def cut_odds(self, features: CutFeatures) -> Floats:
        return np.asarray(_cut_table(features, self.cues) @ self.cut_weights)

    def probabilities(self, features: dict[str, Floats]) -> Floats:
        return np.asarray(expit(sum(weight * features[name] for name, weight in self.weights.items())))


def usual_detector(transition_counts: Floats) -> Detector | None:
    """For a corpus with too few gold spans. None if no label follows another, to tell how often its topics change."""
    if not transition_counts.any():
        return None
    return Detector({}, [], _USUAL_WEIGHTS, _USUAL_THRESHOLD, change_rate(transition_counts) < _FREQUENT_CHANGES)


class ChangeExamples(NamedTuple):
    """The features of one inner fold, and the gold changes."""

    of_sentences: dict[str, Floats]
    of_cuts: CutFeatures
    is_judged: Bools
    is_mixed: Bools
    is_change: Bools
    """For each cut, whether it is the nearest to a gold change."""

    @classmethod
    def of(cls, of_sentences: dict[str, Floats], features: CutFeatures, clauses: Clauses, judged: Judged) -> Self:
        words, is_change = clauses.starts[features.cuts], np.zeros(len(features.cuts), bool)
        sentences = np.searchsorted(clauses.starts[clauses.sentence_starts], judged.changes, side="right") - 1
        for word, sentence in zip(judged.changes.tolist(), sentences.tolist(), strict=True):
            first, stop = np.searchsorted(features.sentence_of, [sentence, sentence + 1])
            if first < stop:
                is_change[first + np.abs(words[first:stop] - word).argmin()] = True
        return cls(of_sentences, features, judged.is_judged, judged.is_mixed, is_change)


def fit_detector(folds: list[ChangeExamples]) -> Detector | None:
    """None if too few sentences were judged."""
    is_mixed = np.concatenate([np.zeros(0, bool), *(one.is_mixed[one.is_judged] for one in folds)])
    if still_needed(int(is_mixed.sum()), int((~is_mixed).sum())):
        return None
    known = [one.is_judged[one.of_cuts.sentence_of] for one in folds]
    uses = Counter(
        cue for one, own in zip(folds, known, strict=True) for at in np.flatnonzero(own) for cue in one.of_cuts.cues[at]
    )
    cues = {cue: column for column, (cue, count) in enumerate(uses.most_common(_MOST_CUES)) if count >= _FEWEST_USES}
    tables = [_cut_table(one.of_cuts, cues) for one in folds]
    table = np.vstack([one[own] for one, own in zip(tables, known, strict=True)])
    is_change = np.concatenate([one.is_change[own] for one, own in zip(folds, known, strict=True)])
    std = np.r_[_INTERCEPT_STD, np.full(table.shape[1] - len(cues) - 1, _PRIOR_STD), np.full(len(cues), _CUE_STD)]
    cut_weights = fit_logistic(table, is_change, np.zeros(len(std)), std)

    rows = []
    for one, own in zip(folds, tables, strict=True):
        features = with_cuts(one.of_sentences, one.of_cuts, own @ cut_weights)
        rows.append(np.column_stack(list(features.values()))[one.is_judged])
    table, mean = np.vstack(rows), np.array([_PRIOR_WEIGHTS.get(name, 0) for name in features])
    weights = fit_logistic(table, is_mixed, mean, np.array([_STDS.get(name, _USUAL_STD) for name in features]))
    named = dict(zip(features, weights.tolist(), strict=True))
    return Detector(cues, cut_weights.tolist(), named, _threshold(expit(table @ weights)))


def _cut_table(features: CutFeatures, cues: dict[str, int]) -> Floats:
    present = np.zeros((len(features.cuts), len(cues) + 1), np.float32)
    columns = np.array([[cues.get(cue, -1) for cue in pair] for pair in features.cues], np.int64).reshape(-1, 2)
    np.put_along_axis(present, columns, 1, axis=1)
    return np.hstack([features.table, present[:, :-1]])


def with_cuts(features: dict[str, Floats], cuts: CutFeatures, cut_odds: Floats) -> dict[str, Floats]:
    """The sentences' own features, and the log odds that any of their cuts is a change."""
    is_cut = features["has a cut"]
    none = np.exp(-np.bincount(cuts.sentence_of, np.logaddexp(0, cut_odds), len(is_cut)))
    return features | {"cuts": is_cut * log_odds(1 - none)}


def _threshold(probabilities: Floats) -> float:
    """That of the best expected F1, if the probabilities are true."""
    ranked = np.sort(probabilities)[::-1]
    return float(ranked[(np.cumsum(ranked) / (np.arange(1, len(ranked) + 1) + ranked.sum())).argmax()])
