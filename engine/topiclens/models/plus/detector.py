"""The detector of changes inside sentences, learned from the sentences whose spans people have judged.

One logistic regression scores each cut between two clauses, and a second gives each sentence its probability.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from topiclens.arrays import Bools, Floats, Ints, owners
from topiclens.corpus.judged import Judged, still_needed
from topiclens.corpus.tokens import Tokens
from topiclens.models.numerics.logit import fit_logistic, log_odds
from topiclens.models.plus.chain import RESTART
from topiclens.models.plus.clauses import FIRM, Clauses

_MOST_CUES, _FEWEST_USES = 60, 5
_PRIOR_STD, _CUE_STD, _INTERCEPT_STD = 0.5, 0.6, 3.0


class ChangeFeatures(NamedTuple):
    """What suggests a change. A cut is named by the clause that it opens."""

    cuts: Ints
    sentence_of: Ints
    of_cuts: Floats
    cues: list[tuple[str, str]]
    """The words before and after each cut."""
    of_sentences: Floats


def features_of_changes(
    tokens: Tokens, clauses: Clauses, chained: Floats, alone: Floats, changes: Floats, log_probs: Floats
) -> ChangeFeatures:
    """From the clauses' probabilities in the chain and `alone`, its `changes`, and the sentences' log probabilities."""
    cuts = np.flatnonzero(clauses.links != RESTART)
    sentence_of, words = owners(clauses.sentence_starts)[cuts], clauses.starts[cuts]
    uncertainty, lengths = log_odds(1 - np.exp(log_probs.max(axis=1)), 0.01), np.log(np.diff(clauses.starts))
    of_cuts = [
        np.ones(len(cuts)),
        log_odds(1 - (chained[cuts - 1] * chained[cuts]).sum(axis=1), 0.01),
        log_odds(1 - (alone[cuts - 1] * alone[cuts]).sum(axis=1), 0.01),
        np.abs(alone[cuts - 1] - alone[cuts]).sum(axis=1),
        uncertainty[sentence_of],
        clauses.links[cuts] == FIRM,
        lengths[cuts - 1] - 2,
        lengths[cuts] - 2,
    ]
    names = tokens.vocabulary
    cues = [(f"{names[a]} ", f" {names[b]}") for a, b in zip(tokens.ids[words - 1], tokens.ids[words], strict=True)]
    is_cut, log_lengths = np.diff(clauses.sentence_starts) > 1, np.log(tokens.lengths) - 3
    of_sentences = np.ones(len(is_cut)), is_cut, is_cut * log_odds(changes, 0.01), uncertainty, log_lengths
    return ChangeFeatures(cuts, sentence_of, np.column_stack(of_cuts), cues, np.column_stack(of_sentences))


class Detector(NamedTuple):
    cues: dict[str, int]
    cut_weights: list[float]
    weights: list[float]
    threshold: float
    """From this probability on, a sentence is split."""

    def cut_odds(self, features: ChangeFeatures) -> Floats:
        return np.asarray(_cut_table(features, self.cues) @ self.cut_weights)

    def probabilities(self, features: ChangeFeatures, cut_odds: Floats) -> Floats:
        return np.asarray(expit(_sentence_table(features, cut_odds) @ self.weights))


class ChangeExamples(NamedTuple):
    """The features of one inner fold, and the gold changes."""

    features: ChangeFeatures
    is_judged: Bools
    is_mixed: Bools
    is_change: Bools
    """For each cut, whether it is the nearest to a gold change."""

    @classmethod
    def of(cls, features: ChangeFeatures, clauses: Clauses, judged: Judged) -> "ChangeExamples":
        words, is_change = clauses.starts[features.cuts], np.zeros(len(features.cuts), bool)
        sentences = np.searchsorted(clauses.starts[clauses.sentence_starts], judged.changes, side="right") - 1
        for word, sentence in zip(judged.changes.tolist(), sentences.tolist(), strict=True):
            first, stop = np.searchsorted(features.sentence_of, [sentence, sentence + 1])
            if first < stop:
                is_change[first + np.abs(words[first:stop] - word).argmin()] = True
        return cls(features, judged.is_judged, judged.is_mixed, is_change)


def fit_detector(folds: list[ChangeExamples]) -> Detector | None:
    """None if too few sentences were judged."""
    is_mixed = np.concatenate([np.zeros(0, bool), *(one.is_mixed[one.is_judged] for one in folds)])
    if still_needed(int(is_mixed.sum()), int((~is_mixed).sum())):
        return None
    known = [one.is_judged[one.features.sentence_of] for one in folds]
    uses = Counter(
        cue
        for one, own in zip(folds, known, strict=True)
        for at in np.flatnonzero(own)
        for cue in one.features.cues[at]
    )
    cues = {cue: column for column, (cue, count) in enumerate(uses.most_common(_MOST_CUES)) if count >= _FEWEST_USES}
    tables = [_cut_table(one.features, cues) for one in folds]
    table = np.vstack([one[own] for one, own in zip(tables, known, strict=True)])
    is_change = np.concatenate([one.is_change[own] for one, own in zip(folds, known, strict=True)])
    std = np.r_[_INTERCEPT_STD, np.full(table.shape[1] - len(cues) - 1, _PRIOR_STD), np.full(len(cues), _CUE_STD)]
    cut_weights = fit_logistic(table, is_change, np.zeros(len(std)), std)

    parts = (
        _sentence_table(one.features, own @ cut_weights)[one.is_judged] for one, own in zip(folds, tables, strict=True)
    )
    table = np.vstack(list(parts))
    std = np.r_[_INTERCEPT_STD, _INTERCEPT_STD, np.full(table.shape[1] - 2, _PRIOR_STD)]
    weights = fit_logistic(table, is_mixed, np.r_[np.zeros(len(std) - 1), 0.5], std)
    return Detector(cues, cut_weights.tolist(), weights.tolist(), _threshold(expit(table @ weights)))


def _cut_table(features: ChangeFeatures, cues: dict[str, int]) -> Floats:
    present = np.zeros((len(features.cuts), len(cues) + 1), np.float32)
    columns = np.array([[cues.get(cue, -1) for cue in pair] for pair in features.cues], np.int64).reshape(-1, 2)
    np.put_along_axis(present, columns, 1, axis=1)
    return np.hstack([features.of_cuts, present[:, :-1]])


def _sentence_table(features: ChangeFeatures, cut_odds: Floats) -> Floats:
    """The sentence's own features, and the log odds that any of its cuts is a change."""
    none = np.exp(-np.bincount(features.sentence_of, np.logaddexp(0, cut_odds), len(features.of_sentences)))
    return np.column_stack([features.of_sentences, features.of_sentences[:, 1] * log_odds(1 - none)])


def _threshold(probabilities: Floats) -> float:
    """That of the best expected F1, if the probabilities are true."""
    ranked = np.sort(probabilities)[::-1]
    return float(ranked[(np.cumsum(ranked) / (np.arange(1, len(ranked) + 1) + ranked.sum())).argmax()])
