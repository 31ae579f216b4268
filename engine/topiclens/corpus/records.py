"""Check the records that a corpus is built from, so that a fault is named where it enters."""

import math
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from sys import intern
from typing import Any, NamedTuple

from topiclens.corpus.annotation import SENTIMENTS
from topiclens.corpus.marks import SET_ASIDE as SET_ASIDE
from topiclens.corpus.marks import take_back
from topiclens.corpus.said import as_vote, pairs_of
from topiclens.errors import TopicLensError

STATUSES = ("unreviewed", "confirmed", "changed", "unsure", "conflict", "predicted", SET_ASIDE)
NOT_GOLD = ("predicted", SET_ASIDE)
"""A label with one of these statuses is neither learned from nor scored."""
_CHECKED = frozenset(("spans", "votes", "status", "labels", "sentiment"))


class Sentences(NamedTuple):
    """Those of one document, with every topic as a string."""

    texts: list[str]
    labels: list[str | None]
    """The gold ones."""
    extras: dict[int, dict[str, Any]]
    """A copy of the other keys, for the sentences that have any."""
    beyond_main: dict[int, dict[str, Any]]
    """The gold `label`, `labels` and `sentiment` of those that have several topics, none, or a sentiment."""


def checked_sentences(document: Any, number: int) -> Sentences:
    """`number` is the document's, for messages."""
    sentences = document.get("sentences") if isinstance(document, Mapping) else None
    if not isinstance(sentences, Iterable) or isinstance(sentences, str | Mapping):
        raise TopicLensError(f'Document {number} must be a record with a list called "sentences".')
    checked = Sentences([], [], {}, {})
    for at, record in enumerate(sentences):
        # Nearly every sentence is just a text and a name, perhaps with metadata, and needs no other check.
        is_plain = type(record) is dict and (len(record) == 2 or _CHECKED.isdisjoint(record))
        if is_plain and type(text := record.get("text")) is type(label := record.get("label")) is str and label:
            if len(record) > 2:
                extras = checked.extras[at] = record.copy()
                del extras["text"], extras["label"]
        else:
            try:
                extras = _sentence(record)
            except TopicLensError as error:
                raise TopicLensError(f"Document {document.get('id', number)}, sentence {at + 1}: {error}") from None
            text, label = extras.pop("text"), None if extras.get("status") in NOT_GOLD else extras.pop("label", None)
            if extras.get("status") not in NOT_GOLD and (more := _take_beyond_main(extras, label)):
                checked.beyond_main[at] = more
            if extras:
                checked.extras[at] = extras
        checked.texts.append(text)
        checked.labels.append(label and intern(str(label)))
    return checked


def _take_beyond_main(extras: dict[str, Any], label: str | None) -> dict[str, Any]:
    more = {"labels": extras.pop("labels")} if isinstance(extras.get("labels"), list) else {}
    if is_sentiment(extras.get("sentiment"), more.get("labels", [label])):
        more["sentiment"] = extras.pop("sentiment")
    return {"label": label, **more} if "sentiment" in more or len(more.get("labels", [label])) != 1 else {}


def is_sentiment(value: Any, topics: Iterable[str | None]) -> bool:
    """Whether a `sentiment` is that of these topics. Any other, such as a score or a single word, is metadata."""
    return isinstance(value, Mapping) and not {*map(str, value)}.isdisjoint(topics)


def _sentence(record: Any) -> dict[str, Any]:
    if not isinstance(record, dict | Mapping) or not isinstance(record.get("text"), str):
        raise TopicLensError('a sentence must be a record with a string called "text".')
    sentence = dict(record)
    if "label" in sentence:
        sentence["label"] = _topic(sentence["label"])
    if sentence.get("status") == SET_ASIDE:
        take_back(sentence)
        sentence["label"] = _topic(sentence.get("label"))
    if sentence.get("labels") is not None or "sentiment" in sentence:
        _check_annotation(sentence)
    if (spans := sentence.get("spans")) is not None:
        if not isinstance(spans, list | tuple):
            raise TopicLensError('"spans" must be a list.')
        sentence["spans"] = [_span(span, len(sentence["text"])) for span in spans]
    if (votes := sentence.get("votes")) is not None:
        if not isinstance(votes, Mapping):
            raise TopicLensError('"votes" must map each annotator to a label.')
        sentence["votes"] = {annotator: _vote(vote) for annotator, vote in votes.items()}
    return sentence


def _check_annotation(record: dict[str, Any]) -> None:
    """In place. `label` is the main topic, so where `labels` lacks it, it takes the place of the first of them."""
    label, given = _topic(record.get("label")), record.get("labels")
    names = [label] if label else []
    listed: list[str] = []
    if isinstance(given, list | tuple):
        listed = [name for name in map(_topic, given) if name]
        names = record["labels"] = list(dict.fromkeys(names + listed[bool(label) and label not in listed :]))
        record["label"] = next(iter(names), None)
    elif given is not None and not label:
        raise TopicLensError(f'"labels" must be a list of topics, not {given!r:.60}.')
    sentiment = record.get("sentiment")
    if sentiment == {}:
        del record["sentiment"]
    elif isinstance(sentiment, Mapping):
        said = {
            str(topic): one
            for topic, one in sentiment.items()
            if one is not None and (topic in names or topic not in listed)
        }
        if is_sentiment(sentiment, names + listed) or all(one in SENTIMENTS for one in said.values()):
            for topic, one in said.items():
                if topic not in names:
                    raise TopicLensError(f'"sentiment" names "{topic:.60}", which is not one of its topics.')
                if one not in SENTIMENTS:
                    raise TopicLensError(f"a sentiment must be one of {', '.join(SENTIMENTS)}, not {one!r:.60}.")
            record["sentiment"] = said
            if not said:
                del record["sentiment"]


def _vote(vote: Any) -> Any:
    if not isinstance(vote, list | tuple | Mapping):
        return _topic(vote)
    record = dict(vote) if isinstance(vote, Mapping) else {"labels": vote}
    if record.keys().isdisjoint(("label", "labels")):
        raise TopicLensError(f'a vote must be a topic, a list of them, or a record with "labels", not {vote!r:.60}.')
    record["label"] = _topic(record.get("label"))
    _check_annotation(record)
    return as_vote(pairs_of(record))


def _topic(label: Any) -> str | None:
    """pandas spells a missing label NaN, and then turns the column's whole numbers into 6.0 and the like."""
    if label is None or isinstance(label, str):
        return label or None
    if not isinstance(label, Real):
        raise TopicLensError(f"a label must be one name or number, not {label!r:.60}.")
    return None if math.isnan(label) else str(label).removesuffix(".0")


def _span(span: Any, length: int) -> list[Any]:
    match span:
        case [int() | Integral() as start, int() | Integral() as end, label] if topic := _topic(label):
            if not 0 <= int(start) <= int(end) <= length:
                raise TopicLensError(f"the span from {start} to {end} does not lie within its {length} characters.")
            return [int(start), int(end), topic]
    raise TopicLensError(f"a span must be [start, end, topic], not {span!r:.60}.")
