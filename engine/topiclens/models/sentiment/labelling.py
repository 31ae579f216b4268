"""Sentiments for the topics that a corpus has, written as predictions."""

from dataclasses import replace

from topiclens.corpus import Corpus
from topiclens.corpus.annotation import SENTIMENTS
from topiclens.corpus.records import SET_ASIDE, is_sentiment
from topiclens.corpus.said import annotation_of
from topiclens.errors import TopicLensError
from topiclens.models.sentiment.model import SentimentModel
from topiclens.progress import advance, phase


def with_sentiments(corpus: Corpus, model: SentimentModel | None, encoder: str | None = None) -> Corpus:
    """Each topic, gold or predicted, gets one. Its sentence becomes "predicted", so that no guess passes for gold.

    Without a `model`, they are guessed from the text alone.
    """
    numbers = {name: number for number, name in enumerate(corpus.topics)}
    predicted = {at: one for at, one in corpus.sentence_extras.items() if one.get("status") == "predicted"}
    annotations = corpus.annotations.replaced({at: annotation_of(one, numbers) for at, one in predicted.items()})
    if not len(annotations.topics):
        return corpus
    read = corpus.with_annotations(replace(annotations, sentiments=0 * annotations.sentiments - 1))
    learned = model or SentimentModel.fit(read, encoder)
    with phase(0 if model else 0.3, 0.8):
        said = learned.guess(read, advance).probabilities.argmax(axis=1).tolist()
    with phase(0.8, 0.9):
        documents = list(corpus.documents())
    topics, starts = annotations.topics.tolist(), annotations.starts.tolist()
    for at, sentence in enumerate(one for document in documents for one in document["sentences"]):
        own = {corpus.topics[topics[row]]: SENTIMENTS[said[row]] for row in range(starts[at], starts[at + 1])}
        if own and sentence.get("status") != SET_ASIDE:
            if "sentiment" in sentence and not is_sentiment(sentence["sentiment"], own):
                sentence["sentiment (column)"] = sentence["sentiment"]
            sentence.update(sentiment=own, status="predicted")
            if corpus.allows_several:
                sentence["labels"] = list(own)
    made = Corpus.from_documents(documents, corpus.topics)
    return replace(made, _origin=corpus._origin, allows_several=corpus.allows_several)


def require_topics(corpus: Corpus, name: str = "this corpus") -> None:
    is_predicted = any(one.get("status") == "predicted" and one.get("label") for one in corpus.sentence_extras.values())
    if not (is_predicted or len(corpus.annotations.topics)):
        raise TopicLensError(f"A sentiment is of a topic, and no sentence of {name} has one. Predict the topics first.")
