"""The sentiment of each topic of a sentence, from the clause that speaks of it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from topiclens.arrays import Bools, Floats, Ints, Progress, members, run_starts
from topiclens.corpus import Corpus
from topiclens.corpus.annotation import NO_SENTIMENT, SENTIMENTS
from topiclens.corpus.order import standard_order
from topiclens.encoder.english import looks_foreign
from topiclens.models.sentiment.alignment import Alignment
from topiclens.models.sentiment.features import Evidence
from topiclens.models.sentiment.passage import Passage
from topiclens.models.sentiment.poles import praise_of
from topiclens.models.sentiment.prior import prior_logits, reserve
from topiclens.models.sentiment.regression import Examples, Regression

_MOST_EXAMPLES = 20_000  # mentions to learn from
_WORDS_AT_ONCE = 300_000
_JUDGING_PENALTY = 3.0  # so that wrong labels teach less


class Guesses(NamedTuple):
    """For each of `corpus.annotations.topics`."""

    probabilities: Floats
    """A column for each of `SENTIMENTS`."""
    starts: Ints
    ends: Ints
    """Of the clause, in its sentence's text."""


@dataclass(frozen=True, eq=False)
class SentimentModel:
    topics: list[str]
    encoder: str | None
    alignment: Alignment
    regression: Regression | None = None
    """None if there was no sentiment to learn from."""

    @classmethod
    def fit(cls, corpus: Corpus, encoder: str | None = None) -> "SentimentModel":
        """The corpus needs a sentence with a topic, and no sentiments."""
        model = cls._untaught(corpus, encoder)
        if not corpus.has_sentiment:
            return model
        examples, classes, _ = model._labelled(corpus)
        return replace(model, regression=Regression.fit(examples, classes))

    @classmethod
    def out_of_fold(
        cls, corpus: Corpus, fold_of: Ints, encoder: str | None = None, progress: Progress | None = None
    ) -> Guesses:
        """Each mention by a model that saw no sentiment of its sentence's fold. The corpus must have some."""
        model = cls._untaught(corpus, encoder)
        examples, classes, sentences = model._labelled(corpus)
        regressions, count = [], int(fold_of.max()) + 1
        for fold in range(count):
            others = np.flatnonzero(fold_of[sentences] != fold)
            regressions.append(Regression.fit(examples.select(others), classes[others], _JUDGING_PENALTY))
            if progress:
                progress((fold + 1) / (count + 1))
        return model._guess(corpus, regressions, fold_of)

    def guess(self, corpus: Corpus, progress: Progress | None = None) -> Guesses:
        """For the topics that `corpus` has. The clauses of those that are new to the model are learned from it."""
        model = self
        if not {corpus.topics[topic] for topic in np.unique(corpus.annotations.topics)} <= set(self.topics):
            more = self._untaught(corpus, self.encoder).alignment
            model = replace(self, topics=[*self.topics, *corpus.topics], alignment=self.alignment.followed_by(more))
        regressions = [self.regression] if self.regression else []
        return model._guess(corpus, regressions, np.zeros(len(corpus.texts), np.int8), progress)

    def stored(self) -> dict[str, Any]:
        """As attributes of a `Model`."""
        parts = self.alignment._asdict() | (self.regression._asdict() if self.regression else {})
        return {f"sentiment_{name}_": part for name, part in parts.items()}

    @classmethod
    def restored(cls, stored: Mapping[str, Any], encoder: str | None) -> "SentimentModel":
        """From the attributes of a `Model`, whose topics may since have been renamed or added to."""
        alignment = Alignment(*(stored[f"sentiment_{name}_"] for name in Alignment._fields))
        regression = Regression(*(stored[f"sentiment_{name}_"] for name in Regression._fields))
        return cls(stored["topics_"][: len(alignment.directions)], encoder, alignment, regression)

    @classmethod
    def _untaught(cls, corpus: Corpus, encoder: str | None) -> "SentimentModel":
        documents = _sample(corpus, np.ones(len(corpus.annotations.topics), bool))
        alignment = Alignment.learn(Passage(corpus.select(documents), encoder), corpus.topics)
        return cls(list(corpus.topics), encoder, alignment)

    def _labelled(self, corpus: Corpus) -> tuple[Examples, Ints, Ints]:
        """The mentions to learn from, their sentiments and their sentences."""
        documents = _sample(corpus, corpus.annotations.sentiments != NO_SENTIMENT)
        passage = Passage(corpus.select(documents), self.encoder)
        evidence, prior = self._read(passage, looks_foreign(corpus.texts))
        sentiments = passage.corpus.annotations.sentiments
        rows = np.flatnonzero(sentiments != NO_SENTIMENT)
        sentences = members(corpus.starts, documents)[passage.sentences[rows]]
        return Examples(*evidence.features(), prior).select(rows), sentiments[rows], sentences

    def _read(self, passage: Passage, is_foreign: bool) -> tuple[Evidence, Floats]:
        numbers = {name: number for number, name in reversed(list(enumerate(self.topics)))}
        topics = np.array([numbers.get(name, -1) for name in passage.corpus.topics])[passage.topics]
        evidence = Evidence(passage, self.alignment, topics)
        reserves = reserve(praise_of(passage.sentence_vectors, self.encoder), passage.corpus.starts)
        reserves = reserves[passage.corpus.document_of[passage.sentences]]
        return evidence, prior_logits(evidence.cues, reserves, self.encoder is not None, is_foreign)

    def _guess(
        self, corpus: Corpus, regressions: list[Regression], fold_of: Ints, progress: Progress | None = None
    ) -> Guesses:
        annotations, is_foreign = corpus.annotations, looks_foreign(corpus.texts)
        count = len(annotations.topics)
        found = Guesses(np.zeros((count, len(SENTIMENTS)), np.float32), *np.zeros((2, count), np.int32))
        for documents in _pieces(corpus):
            passage = Passage(corpus.select(documents), self.encoder)
            rows = members(annotations.starts[corpus.starts], documents)
            evidence, logits = self._read(passage, is_foreign)
            if regressions:
                examples, folds = Examples(*evidence.features(), logits.copy()), fold_of[annotations.sentences[rows]]
                for fold, regression in enumerate(regressions):
                    own = np.flatnonzero(folds == fold)
                    logits[own] = regression.logits(examples.select(own))
            found.probabilities[rows] = special.softmax(logits, axis=1)
            found.starts[rows], found.ends[rows] = passage.ranges(evidence.clauses)
            if progress:
                progress(float(rows[-1] + 1) / count)
        return found


def _per_document(corpus: Corpus, is_counted: Bools) -> Ints:
    return np.bincount(corpus.document_of[corpus.annotations.sentences[is_counted]], minlength=len(corpus.ids))


def _sample(corpus: Corpus, is_wanted: Bools) -> Ints:
    """Documents with wanted mentions, as many as are worth learning from, whatever their order in the file."""
    counts, order = _per_document(corpus, is_wanted), standard_order(corpus)
    order = np.random.default_rng(0).permutation(order[counts[order] > 0])
    return order[np.cumsum(counts[order]) - counts[order] < _MOST_EXAMPLES]


def _pieces(corpus: Corpus) -> Iterator[Ints]:
    """The documents that have a mention, a few at a time."""
    documents = np.flatnonzero(np.diff(corpus.annotations.starts[corpus.starts]))
    words = np.diff(corpus.tokens.starts[corpus.starts])[documents]
    if len(documents):
        yield from np.split(documents, run_starts(np.cumsum(words) // _WORDS_AT_ONCE)[1:-1])
