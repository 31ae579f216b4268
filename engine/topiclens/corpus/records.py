"""Check the records that a corpus is built from, so that a fault is named where it enters."""

import math
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

from topiclens.errors import TopicLensError

STATUSES = ("unreviewed", "confirmed", "changed", "unsure", "conflict", "predicted")


def checked_sentences(document: Any, number: int) -> list[dict[str, Any]]:
    """A copy of each sentence of the `number`th document, with every topic as a string."""
    sentences = document.get("sentences") if isinstance(document, Mapping) else None
    if not isinstance(sentences, Iterable) or isinstance(sentences, str | Mapping):
        raise TopicLensError(f'Document {number} must be a record with a list called "sentences".')
    checked: list[dict[str, Any]] = []
    for sentence in sentences:
        try:
            checked.append(_sentence(sentence))
        except TopicLensError as error:
            name = document.get("id", number)
            raise TopicLensError(f"Document {name}, sentence {len(checked) + 1}: {error}") from None
    return checked


def _sentence(record: Any) -> dict[str, Any]:
    if not isinstance(record, dict | Mapping) or not isinstance(record.get("text"), str):
        raise TopicLensError('a sentence must be a record with a string called "text".')
    sentence = dict(record)
    if "label" in sentence:
        sentence["label"] = _topic(sentence["label"])
    if (spans := sentence.get("spans")) is not None:
        if not isinstance(spans, list | tuple):
            raise TopicLensError('"spans" must be a list.')
        sentence["spans"] = [_span(span, len(sentence["text"])) for span in spans]
    if (votes := sentence.get("votes")) is not None:
        if not isinstance(votes, Mapping):
            raise TopicLensError('"votes" must map each annotator to a label.')
        sentence["votes"] = {annotator: _topic(label) for annotator, label in votes.items()}
    return sentence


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
