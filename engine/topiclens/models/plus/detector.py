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
from topiclens.models.numerics.logit import fit_odds, log_odds
from topiclens.models.plus.chain import RESTART
from topiclens.models.plus.clauses import FIRM, Clauses

_MOST_CUES, _FEWEST_USES = 60, 5
_SPREAD, _CUE_SPREAD, _INTERCEPT_SPREAD = 0.5, 0.6, 3.0


class Signs(NamedTuple):
    """What suggests a change. A cut is named by the clause that it opens."""

    cuts: Ints
    sentence_of: Ints
    of_cuts: Floats
    cues: list[tuple[str, str]]
    """The words before and after each cut."""
    of_sentences: Floats


def signs_of(tokens: Tokens, clauses: Clauses, chained: Floats, alone: Floats, changes: Floats, logs: Floats) -> Signs:
    """From the clauses' probabilities in the chain and `alone`, its `changes`, and the sentences' log probabilities."""
    cuts = np.flatnonzero(clauses.links != RESTART)
    sentence_of, words = owners(clauses.sentence_starts)[cuts], clauses.starts[cuts]
    doubt, lengths = log_odds(1 - np.exp(logs.max(axis=1)), 0.01), np.log(np.diff(clauses.starts))
    of_cuts = [
        np.ones(len(cuts)),
        log_odds(1 - (chained[cuts - 1] * chained[cuts]).sum(axis=1), 0.01),
        log_odds(1 - (alone[cuts - 1] * alone[cuts]).sum(axis=1), 0.01),
        np.abs(alone[cuts - 1] - alone[cuts]).sum(axis=1),
        doubt[sentence_of],
        clauses.links[cuts] == FIRM,
        lengths[cuts - 1] - 2,
        lengths[cuts] - 2,
    ]
    names = tokens.vocabulary
    cues = [(f"{names[a]} ", f" {names[b]}") for a, b in zip(tokens.ids[words - 1], tokens.ids[words], strict=True)]
    is_cut = np.diff(clauses.sentence_starts) > 1
    of_sentences = np.ones(len(logs)), is_cut, is_cut * log_odds(changes, 0.01), doubt, np.log(tokens.lengths) - 3
    return Signs(cuts, sentence_of, np.column_stack(of_cuts), cues, np.column_stack(of_sentences))


class Detector(NamedTuple):
    cues: dict[str, int]
    cut_weights: list[float]
    weights: list[float]
    threshold: float
    """From this probability on, a sentence is split."""

    def cut_odds(self, signs: Signs) -> Floats:
        return np.asarray(_cut_table(signs, self.cues) @ self.cut_weights)

    def probabilities(self, signs: Signs, cut_odds: Floats) -> Floats:
        return np.asarray(expit(_sentence_table(signs, cut_odds) @ self.weights))


class Verdicts(NamedTuple):
    """The signs of one trial, and the truth about them."""

    signs: Signs
    is_judged: Bools
    is_mixed: Bools
    is_change: Bools
    """For each cut, whether it is the nearest to a gold change."""

    @classmethod
    def of(cls, signs: Signs, clauses: Clauses, judged: Judged) -> "Verdicts":
        words, is_change = clauses.starts[signs.cuts], np.zeros(len(signs.cuts), bool)
        sentences = np.searchsorted(clauses.starts[clauses.sentence_starts], judged.changes, side="right") - 1
        for word, sentence in zip(judged.changes.tolist(), sentences.tolist(), strict=True):
            first, stop = np.searchsorted(signs.sentence_of, [sentence, sentence + 1])
            if first < stop:
                is_change[first + np.abs(words[first:stop] - word).argmin()] = True
        return cls(signs, judged.is_judged, judged.is_mixed, is_change)


def learn_detector(trials: list[Verdicts]) -> Detector | None:
    """None if too few sentences were judged."""
    is_mixed = np.concatenate([np.zeros(0, bool), *(one.is_mixed[one.is_judged] for one in trials)])
    if still_needed(int(is_mixed.sum()), int((~is_mixed).sum())):
        return None
    known = [one.is_judged[one.signs.sentence_of] for one in trials]
    uses = Counter(
        cue for one, own in zip(trials, known, strict=True) for at in np.flatnonzero(own) for cue in one.signs.cues[at]
    )
    cues = {cue: column for column, (cue, count) in enumerate(uses.most_common(_MOST_CUES)) if count >= _FEWEST_USES}
    tables = [_cut_table(one.signs, cues) for one in trials]
    table = np.vstack([one[own] for one, own in zip(tables, known, strict=True)])
    is_change = np.concatenate([one.is_change[own] for one, own in zip(trials, known, strict=True)])
    spread = np.r_[_INTERCEPT_SPREAD, np.full(table.shape[1] - len(cues) - 1, _SPREAD), np.full(len(cues), _CUE_SPREAD)]
    cut_weights = fit_odds(table, is_change, np.zeros(len(spread)), spread)

    parts = (
        _sentence_table(one.signs, own @ cut_weights)[one.is_judged] for one, own in zip(trials, tables, strict=True)
    )
    table = np.vstack(list(parts))
    spread = np.r_[_INTERCEPT_SPREAD, _INTERCEPT_SPREAD, np.full(table.shape[1] - 2, _SPREAD)]
    weights = fit_odds(table, is_mixed, np.r_[np.zeros(len(spread) - 1), 0.5], spread)
    return Detector(cues, cut_weights.tolist(), weights.tolist(), _threshold(expit(table @ weights)))


def _cut_table(signs: Signs, cues: dict[str, int]) -> Floats:
    present = np.zeros((len(signs.cuts), len(cues) + 1), np.float32)
    columns = np.array([[cues.get(cue, -1) for cue in pair] for pair in signs.cues], np.int64).reshape(-1, 2)
    np.put_along_axis(present, columns, 1, axis=1)
    return np.hstack([signs.of_cuts, present[:, :-1]])


def _sentence_table(signs: Signs, cut_odds: Floats) -> Floats:
    """The sentence's own signs, and the log odds that any of its cuts is a change."""
    none = np.exp(-np.bincount(signs.sentence_of, np.logaddexp(0, cut_odds), len(signs.of_sentences)))
    return np.column_stack([signs.of_sentences, signs.of_sentences[:, 1] * log_odds(1 - none)])


def _threshold(probabilities: Floats) -> float:
    """That of the best expected F1, if the probabilities are true."""
    ranked = np.sort(probabilities)[::-1]
    return float(ranked[(np.cumsum(ranked) / (np.arange(1, len(ranked) + 1) + ranked.sum())).argmax()])
