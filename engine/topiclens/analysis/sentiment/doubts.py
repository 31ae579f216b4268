"""Sentiments that look wrong. Each is judged by a model that saw no sentiment of its document."""

from dataclasses import dataclass

import numpy as np

from topiclens.arrays import Bools, Floats, Ints, Progress
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import NO_SENTIMENT, SENTIMENTS, Annotations
from topiclens.errors import TooFewLabelsError

_NEAR = 0.2
# How much it matters that a label (the row) should be another (the column). Careful annotators differ on neutral.
_DISTANCES = np.array([[0, 1, _NEAR, _NEAR], [1, 0, _NEAR, _NEAR], [_NEAR, _NEAR, 0, _NEAR], [_NEAR, _NEAR, _NEAR, 0]])
_FEWEST_MIXED = 30  # below that the model never says mixed, so it cannot judge that label
_CLEAR = 2.0  # odds


@dataclass(frozen=True, eq=False)
class Doubts:
    """For each sentence that has a sentiment, the one that is most in doubt. The most suspect sentence is first."""

    sentences: Ints
    topics: Ints
    sentiments: Ints
    suggested: Ints
    """The likeliest other sentiment where the label is `suspect`, and elsewhere the label."""
    score: Floats
    """The log odds against the label."""
    starts: Ints
    ends: Ints
    """Of the clause that speaks of the topic."""

    @property
    def suspect(self) -> Bools:
        return np.asarray(self.suggested != self.sentiments)


def is_sentiment_kind(only: str | None) -> bool:
    return only is not None and only.strip().casefold() == "sentiment"


def find_doubts(corpus: Corpus, progress: Progress | None = None, encoder: str | None = None) -> Doubts:
    from topiclens.models.sentiment.model import SentimentModel

    if not corpus.has_sentiment:
        raise TooFewLabelsError("No topic in this corpus has a sentiment, so there is none to audit.")
    found = SentimentModel.out_of_fold(corpus, _folds(corpus), encoder, progress)
    annotations = corpus.annotations
    rows = np.flatnonzero(annotations.sentiments != NO_SENTIMENT)
    given, probabilities = annotations.sentiments[rows], found.probabilities[rows] + 1e-6
    against = probabilities * _DISTANCES[given]
    score = np.log(against.sum(axis=1) / probabilities[np.arange(len(rows)), given])
    if np.count_nonzero(is_mixed := given == SENTIMENTS.index("mixed")) < _FEWEST_MIXED:
        score[is_mixed] = min(score.min(), 0) - 1
    suggested = np.where(score > np.log(_CLEAR), probabilities.argmax(axis=1), given).astype(np.int8)
    order = np.argsort(-score, kind="stable")
    order = order[np.sort(np.unique(annotations.sentences[rows[order]], return_index=True)[1])]
    rows = rows[order]
    place = annotations.sentences[rows], annotations.topics[rows]
    return Doubts(*place, given[order], suggested[order], score[order], found.starts[rows], found.ends[rows])


def _folds(corpus: Corpus) -> Ints:
    """The fold of each sentence. They are dealt as for topics, but by the sentences that have a sentiment."""
    from topiclens.analysis.evaluation.folds import assign_folds

    annotations, marks = corpus.annotations, np.full(len(corpus.texts), -1, np.int16)
    judged = np.unique(annotations.sentences[annotations.sentiments != NO_SENTIMENT])
    marks[judged] = np.arange(len(judged)) % 2  # folds ask for two topics, and sentiments need only one
    try:
        return assign_folds(corpus.with_annotations(Annotations.of_labels(marks), ("", " "))).of_sentence
    except TooFewLabelsError:  # one sentence, which the guess without labels judges
        return np.zeros(len(marks), np.int8)
