"""What a model makes of one document, in the detail that a reader shows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from topiclens.analysis.changes import ChangeFinder
from topiclens.analysis.evaluation.sweep import percent
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.corpus.tokens import split_words
from topiclens.models.base import Model
from topiclens.models.settings import Decoder

_TOPICS_SHOWN = 5


class PredictedRun(NamedTuple):
    first_word: int
    topic: int
    is_shift: bool
    """Whether the change into this run is only a boundary shift."""


@dataclass
class SentencePrediction:
    """One sentence at each step of α. Most steps agree, so each distinct outcome is kept once."""

    outcomes: list[tuple[int, tuple[PredictedRun, ...]]]
    """The sentence's topic and its runs."""
    outcome_at: list[int]
    change_percent: list[int]
    is_calibrated: list[bool] = field(default_factory=list)
    """Whether `change_percent` says how often there is a change. If not, it only ranks."""
    sets: list[tuple[int, ...]] = field(default_factory=list)
    """For each outcome, all the sentence's topics, the main one first. Empty if the model predicts one topic.

    The runs keep to the set. Where the set is empty, the outcome has the topic that came nearest, which is not shown.
    """

    def topics_of(self, outcome: int) -> tuple[int, ...]:
        return self.sets[outcome] if self.sets else (self.outcomes[outcome][0],)

    def topics_at(self, step: int) -> tuple[int, ...]:
        """The predicted topics at a step of α: one, several or none."""
        return self.topics_of(self.outcome_at[step])


def document_of_texts(texts: Sequence[str]) -> Corpus:
    return Corpus.from_documents([{"id": "", "sentences": [{"text": text} for text in texts]}])


def decode_document(
    model: Model, texts: Sequence[str], alphas: Sequence[float], decoder: Decoder
) -> list[SentencePrediction]:
    return decode_sentences(model, document_of_texts(texts), alphas, decoder)


def decode_sentences(
    model: Model, corpus: Corpus, alphas: Sequence[float], decoder: Decoder
) -> list[SentencePrediction]:
    starts, finder = corpus.tokens.starts, ChangeFinder(corpus.tokens)
    predictions = [SentencePrediction([], [], []) for _ in corpus.texts]
    seen: list[dict[object, int]] = [{} for _ in corpus.texts]
    for decoding in model.decode(corpus, alphas, decoder):
        runs = [[PredictedRun(0, topic, False)] for topic in decoding.word_topics[starts[:-1]].tolist()]
        words, sentences, is_shift = finder.find(decoding.word_topics)
        changes = sentences, words - starts[sentences], decoding.word_topics[words], is_shift
        for sentence, *run in zip(*(column.tolist() for column in changes), strict=True):
            runs[sentence].append(PredictedRun(*run))
        topics, percents = decoding.sentence_topics.tolist(), percent(decoding.change_probability).tolist()
        rows = [] if decoding.sets is None else decoding.sets.tolist()
        sets = [tuple(topic for topic in row if topic != UNLABELLED) for row in rows]
        for at, prediction in enumerate(predictions):
            outcome, its_set = (topics[at], tuple(runs[at])), sets[at : at + 1]
            number = seen[at].setdefault((outcome, *its_set), len(prediction.outcomes))
            if number == len(prediction.outcomes):
                prediction.outcomes.append(outcome)
                prediction.sets += its_set
            prediction.outcome_at.append(number)
            prediction.change_percent.append(percents[at])
            prediction.is_calibrated.append(decoding.is_change_calibrated)
    return predictions


class TopicEvidence(NamedTuple):
    topic: int
    probability: float
    weight: float | None
    """What one occurrence of the word adds to the topic's score. None for a word unseen in training."""


class SentenceEvidence(NamedTuple):
    topic: int
    percent: int | None
    """How often a topic that is predicted this surely is right. None if that is not known."""
    encoder_share: float | None
    """Of the evidence for the topic. None without an encoder."""


def explain_sentence(
    model: Model, texts: Sequence[str], sentence: int, alpha: float, decoder: Decoder
) -> SentenceEvidence:
    document = document_of_texts(texts)
    [decoding], shares = model.decode(document, [alpha], decoder), model.encoder_shares(document, alpha)
    topic, probability = int(decoding.sentence_topics[sentence]), decoding.probability
    if probability is not None and decoding.sets is not None:  # that of the topic, and not of the whole set
        probability = model._sentence_probabilities(document, alpha)[:, np.searchsorted(model.classes_, topic)]
    return SentenceEvidence(
        topic,
        None if probability is None else int(percent(probability)[sentence]),
        None if shares is None else float(shares[sentence]),
    )


def explain_words(model: Model, texts: Sequence[str], sentence: int, alpha: float) -> list[list[TopicEvidence]]:
    """For each word of one sentence: its likeliest topics in context, and the one that the word itself favours."""
    document = document_of_texts(texts)
    start, stop = document.tokens.starts[sentence : sentence + 2]
    weights = model.word_weights()
    explained = []
    for word, row in zip(
        split_words(texts[sentence]), model.word_probabilities(document, alpha)[start:stop], strict=True
    ):
        own = weights[model.vocabulary_[word]] if word in model.vocabulary_ else None
        topics = model.classes_[np.argsort(-row[model.classes_], kind="stable")][:_TOPICS_SHOWN].tolist()
        if own is not None and (favoured := int(model.classes_[own[model.classes_].argmax()])) not in topics:
            topics[-1] = favoured
        explained.append([TopicEvidence(j, float(row[j]), None if own is None else float(own[j])) for j in topics])
    return explained
