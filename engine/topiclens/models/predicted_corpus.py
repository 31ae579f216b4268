"""A decoding written back into its corpus, as `Model.predict` returns it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from topiclens.arrays import Floats
from topiclens.corpus import UNLABELLED, Corpus, Record
from topiclens.corpus.origin import Origin
from topiclens.corpus.records import SET_ASIDE, is_sentiment
from topiclens.corpus.spans import runs_of, runs_to_spans
from topiclens.models.predictions import Decoding


def predicted_corpus(
    corpus: Corpus, decoding: Decoding, topics: Sequence[str], values: dict[str, Any], with_sets: bool
) -> Corpus:
    """`values` has the numbers that stood for topics in the training data. The corpus's own come first."""
    predicted = Corpus.from_documents(_predicted_documents(corpus, decoding, topics, with_sets), topics)
    origin = corpus._origin or Origin()
    origin = replace(origin, values=values | origin.values)
    return replace(predicted, _origin=origin, allows_several=predicted.allows_several or with_sets)


def _predicted_documents(
    corpus: Corpus, decoding: Decoding, topics: Sequence[str], with_sets: bool
) -> Iterator[Record]:
    starts = corpus.tokens.starts.tolist()
    changes = decoding.change_probability if decoding.is_change_calibrated else None
    for number, document in enumerate(corpus.documents()):
        for at, sentence in zip(corpus.sentences_of(number), document["sentences"], strict=True):
            if sentence.get("status") == SET_ASIDE:
                continue
            words = decoding.word_topics[starts[at] : starts[at + 1]].tolist()
            own = [decoding.sentence_topics[at]] if decoding.sets is None else decoding.sets[at].tolist()
            names = list(dict.fromkeys(topics[topic] for topic in own if topic != UNLABELLED))
            if is_sentiment(sentence.get("sentiment"), sentence.get("labels") or [sentence["label"]]):
                del sentence["sentiment"]  # it spoke of the topics that are replaced
            if with_sets:
                sentence["labels"] = names
            elif isinstance(sentence.get("labels"), list):
                del sentence["labels"]
            sentence["label"] = next(iter(names), None)
            spans = runs_to_spans(sentence["text"], runs_of(words)) if names else []
            sentence["spans"] = [[start, end, topics[topic]] for start, end, topic in spans]
            sentence["status"] = "predicted"
            sentence["probability"] = _rounded(decoding.probability, at)
            sentence["change_probability"] = _rounded(changes, at)
        yield document


def _rounded(probabilities: Floats | None, sentence: int) -> float | None:
    return None if probabilities is None else round(float(probabilities[sentence]), 4)
