"""Mentions: each topic of each sentence, with its sentiment and the clause that speaks of it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from topiclens.arrays import Bools, Floats, Ints, Progress
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import NO_SENTIMENT, SENTIMENTS, Annotations
from topiclens.corpus.said import annotation_of

if TYPE_CHECKING:
    from topiclens.models.base import Model


@dataclass(frozen=True, eq=False)
class Mentions:
    """Flat arrays, in the order of `Annotations.topics`: by sentence, and the main topic first."""

    sentences: Ints
    topics: Ints
    sentiments: Ints
    """Indices into `SENTIMENTS`: the label where there is one, and otherwise a guess. Never `NO_SENTIMENT`."""
    is_guess: Bools
    confidence: Floats
    """From 0 to 1, and 1 for a label. It ranks the guesses, and is not to be shown as a percentage."""
    starts: Ints
    ends: Ints
    """The clause is `corpus.texts[sentence][start:end]`."""

    def under(self, annotations: Annotations, texts: list[str]) -> "Mentions":
        """The mentions of other annotations of the same text, without a model. Their own sentiments come first.

        A topic that is new to a sentence gets the whole sentence, and the sentiment that its former topics shared.
        """
        sentences, topics, given = annotations.sentences, annotations.topics, annotations.sentiments
        known, wanted = _cells(self.sentences, self.topics), _cells(sentences, topics)
        order = np.argsort(known, kind="stable")
        rows = np.append(order, -1)[np.searchsorted(known[order], wanted)]
        new = np.flatnonzero(np.append(known, -1)[rows] != wanted)
        said, confidence, starts, ends = (
            np.append(column, np.zeros(1, column.dtype))[rows]
            for column in (self.sentiments, self.confidence, self.starts, self.ends)
        )
        for at, sentence in zip(new.tolist(), sentences[new].tolist(), strict=True):
            shared = set(self.sentiments[slice(*np.searchsorted(self.sentences, [sentence, sentence + 1]))].tolist())
            said[at] = shared.pop() if len(shared) == 1 else SENTIMENTS.index("neutral")
            confidence[at], starts[at], ends[at] = 0, 0, len(texts[sentence])
        is_guess = given == NO_SENTIMENT
        said, confidence = np.where(is_guess, said, given), np.where(is_guess, confidence, 1)
        return Mentions(sentences, topics, said, is_guess, confidence, starts, ends)

    def keeping(self, stored: Annotations) -> "Mentions":
        """A sentiment that came with a `stored` prediction takes the place of a guess, and is a guess itself."""
        rows = np.flatnonzero(stored.sentiments != NO_SENTIMENT)
        if not len(rows):
            return self
        theirs = _cells(stored.sentences[rows], stored.topics[rows])
        _, here, there = np.intersect1d(_cells(self.sentences, self.topics), theirs, return_indices=True)
        sentiments = self.sentiments.copy()
        sentiments[here] = stored.sentiments[rows[there]]
        return replace(self, sentiments=np.where(self.is_guess, sentiments, self.sentiments))


def _cells(sentences: Ints, topics: Ints) -> Ints:
    return sentences.astype(np.int64) << 16 | topics


def gold_or_predicted(gold: Annotations, predicted: Annotations) -> Annotations:
    """`gold`, with `predicted` for its unlabelled sentences."""
    rest = predicted.only(~gold.is_labelled)
    order = np.argsort(np.r_[gold.sentences, rest.sentences], kind="stable")
    topics, sentiments = np.r_[gold.topics, rest.topics][order], np.r_[gold.sentiments, rest.sentiments][order]
    return Annotations(gold.is_labelled | rest.is_labelled, gold.starts + rest.starts, topics, sentiments)


def stored_predictions(corpus: Corpus, numbers: Mapping[str, int]) -> Annotations:
    """Those that came in the file. They count after gold, and before a model's."""
    stored = ((at, one) for at, one in corpus.sentence_extras.items() if one.get("status") == "predicted")
    return Annotations.at({at: annotation_of(one, numbers) for at, one in stored}, len(corpus.texts))


def topics_only(annotations: Annotations) -> Annotations:
    return replace(annotations, sentiments=np.full_like(annotations.sentiments, NO_SENTIMENT))


def find_mentions(
    corpus: Corpus,
    annotations: Annotations,
    progress: Progress | None = None,
    encoder: str | None = None,
    taught: "Model | None" = None,
) -> Mentions:
    """Learn from the sentiments that `annotations` have, unless a model was `taught` some, and guess the others."""
    from topiclens.models.sentiment.model import Guesses, SentimentModel

    corpus, given = corpus.with_annotations(annotations), annotations.sentiments
    if len(given):
        learned = SentimentModel.restored(vars(taught), encoder) if taught and taught.predicts_sentiment else None
        found = (learned or SentimentModel.fit(corpus, encoder)).guess(corpus, progress)
    else:
        found = Guesses(np.zeros((0, len(SENTIMENTS)), np.float32), *np.zeros((2, 0), np.int32))
    is_guess = given == NO_SENTIMENT
    said = np.where(is_guess, found.probabilities.argmax(axis=1), given).astype(np.int8)
    confidence = np.where(is_guess, found.probabilities.max(axis=1), 1)
    return Mentions(annotations.sentences, annotations.topics, said, is_guess, confidence, found.starts, found.ends)
