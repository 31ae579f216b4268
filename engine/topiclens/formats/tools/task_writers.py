"""A corpus as the tasks of doccano and Label Studio: each document is one text with spans."""

from collections.abc import Iterable

from topiclens.corpus import Corpus, Record
from topiclens.corpus.metadata import OWN_KEYS
from topiclens.corpus.records import SET_ASIDE
from topiclens.formats.files.json_values import json_lines
from topiclens.formats.tools.offsets import utf16_offsets
from topiclens.formats.tools.spans import Span, label_of, spans_to_write
from topiclens.formats.tools.tasks import MARK_KEYS, OWN_KEY

DOCCANO_RESERVED = ("text", "label", "labels", "entities", "annotations", "data", OWN_KEY)
LABEL_STUDIO_RESERVED = ("text", OWN_KEY)


def write_doccano(corpus: Corpus) -> bytes:
    """Every line has the same keys and no null: doccano reads a gap as NaN, which its database refuses."""
    records = [_doccano_record(document) for document in corpus.documents()]
    blanks: Record = {}
    for record in records:
        for key, value in record.items():
            if blanks.get(key, "") == "":
                blanks[key] = type(value)() if isinstance(value, list | dict) else ""
    for record in records:
        if gaps := [key for key in blanks if record.get(key) is None]:
            record |= {key: blanks[key] for key in gaps}
            record[OWN_KEY]["blank"] = gaps
    return json_lines(records)


def _doccano_record(document: Record) -> Record:
    text, gold, _, meta = as_task(document, DOCCANO_RESERVED, shows_predictions=False)
    units = utf16_offsets(text)
    spans = [[units[start], units[end], topic] for start, end, topic in gold]
    return {"id": document["id"], "text": text, "label": spans, **meta}


def write_label_studio(corpus: Corpus) -> bytes:
    return b"[\n" + json_lines(map(_label_studio_record, corpus.documents())).rstrip().replace(b"\n", b",\n") + b"\n]\n"


def _label_studio_record(document: Record) -> Record:
    text, gold, predicted, meta = as_task(document, LABEL_STUDIO_RESERVED, shows_predictions=True)

    def results(spans: list[Span], prefix: str) -> list[Record]:
        return [
            {
                "id": f"{prefix}{number}",
                "from_name": "topic",
                "to_name": "text",
                "type": "labels",
                "value": {"start": start, "end": end, "text": text[start:end], "labels": [topic]},
            }
            for number, (start, end, topic) in enumerate(spans, start=1)
        ]

    return {
        "data": {"text": text, **meta},
        # Unless told otherwise, Label Studio takes an imported annotation for ground truth, which outvotes new ones.
        "annotations": [{"result": results(gold, "a"), "ground_truth": False}] if gold else [],
        "predictions": [{"model_version": "topiclens", "result": results(predicted, "p")}] if predicted else [],
    }


def _mark(sentence: Record, shows_predictions: bool) -> Record:
    """What the tool has no place for, with the label that it goes with. Empty if there is nothing to say."""
    mark = {
        key: sentence[key] for key in MARK_KEYS if sentence.get(key) or (key == "original_label" and key in sentence)
    }
    if mark.get("status") != "predicted":
        mark.pop("spans", None)
    elif shows_predictions:  # and one that is deleted there must stay deleted
        return {key: mark[key] for key in ("comment", "votes") if key in mark}
    untouched = {"status": "unreviewed", "label": sentence["label"], "original_label": sentence["label"]}
    return {} if all(key in untouched and untouched[key] == value for key, value in mark.items()) else mark


def as_task(
    document: Record, reserved: Iterable[str], shows_predictions: bool
) -> tuple[str, list[Span], list[Span], Record]:
    """A document as one text, with its gold spans, its predicted spans and its metadata."""
    gold: list[Span] = []
    predicted: list[Span] = []
    offset, labels, set_aside, marked = 0, {}, {}, {}
    for number, sentence in enumerate(document["sentences"], start=1):
        own = spans_to_write(sentence)
        if sentence.get("status") == SET_ASIDE:  # a span would pass for a gold label
            own, set_aside[str(number)] = [], sentence["label"] or ""
        if mark := _mark(sentence, shows_predictions):
            marked[str(number)] = mark
        if own and label_of(sentence["text"], own) != sentence["label"]:
            labels[str(number)] = sentence["label"]
        spans = predicted if sentence.get("status") == "predicted" else gold
        spans.extend(Span(offset + start, offset + end, topic) for start, end, topic in own)
        offset += len(sentence["text"]) + 1
    texts = [sentence["text"] for sentence in document["sentences"]]
    meta = {key: value for key, value in document.items() if key not in ("id", "sentences", *reserved)}
    meta[OWN_KEY] = {"id": document["id"], "sentences": [len(text) for text in texts]}
    meta[OWN_KEY] |= {"labels": labels} if labels else {}
    meta[OWN_KEY] |= {"set_aside": set_aside} if set_aside else {}
    meta[OWN_KEY] |= {"marked": marked} if marked else {}
    of_sentences = {
        str(number): others
        for number, sentence in enumerate(document["sentences"], start=1)
        if (others := {key: value for key, value in sentence.items() if key not in OWN_KEYS and value is not None})
    }
    meta[OWN_KEY] |= {"metadata": of_sentences} if of_sentences else {}
    return " ".join(texts), gold, predicted, meta
