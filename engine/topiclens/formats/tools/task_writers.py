"""A corpus as the tasks of doccano and Label Studio: each document is one text with spans."""

from topiclens.corpus import Corpus, Record
from topiclens.corpus.metadata import OWN_KEYS
from topiclens.corpus.records import SET_ASIDE
from topiclens.corpus.said import as_keys, pairs_of
from topiclens.formats.files.json_values import json_lines
from topiclens.formats.tools.marks import mark_of
from topiclens.formats.tools.offsets import utf16_offsets
from topiclens.formats.tools.spans import Span, label_of, spans_to_write
from topiclens.formats.tools.tasks import OWN_KEY

RESERVED = {
    "doccano": ("text", "label", "labels", "entities", "annotations", "data", OWN_KEY),
    "label-studio": ("text", OWN_KEY),
}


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
    text, gold, _, meta = _as_task(document, "doccano")
    units = utf16_offsets(text)
    spans = [[units[start], units[end], topic] for start, end, topic in gold]
    return {"id": document["id"], "text": text, "label": spans, **meta}


def write_label_studio(corpus: Corpus) -> bytes:
    return b"[\n" + json_lines(map(_label_studio_record, corpus.documents())).rstrip().replace(b"\n", b",\n") + b"\n]\n"


def _label_studio_record(document: Record) -> Record:
    text, gold, predicted, meta = _as_task(document, "label-studio")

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


def _spans_for_topics(sentence: Record) -> list[Span]:
    """A topic that has no span of its own gets one over the whole sentence."""
    spans = spans_to_write(sentence)
    marked = {span.topic for span in spans}
    others = (name for name, _ in pairs_of(sentence) or () if name not in marked)
    return spans + [span for name in others for span in spans_to_write({"text": sentence["text"], "label": name})]


def _metadata(sentence: Record) -> Record:
    own = {*OWN_KEYS, *as_keys(pairs_of(sentence))}
    return {key: value for key, value in sentence.items() if key not in own and value is not None}


def _as_task(document: Record, tool: str) -> tuple[str, list[Span], list[Span], Record]:
    """A document as one text, with its gold spans, its predicted spans and its metadata."""
    gold: list[Span] = []
    predicted: list[Span] = []
    offset, labels, set_aside, marked = 0, {}, {}, {}
    for number, sentence in enumerate(document["sentences"], start=1):
        own = _spans_for_topics(sentence)
        if sentence.get("status") == SET_ASIDE:  # a span would pass for a gold label
            own, set_aside[str(number)] = [], sentence["label"] or ""
        if mark := mark_of(sentence, shows_predictions=tool == "label-studio"):
            marked[str(number)] = mark
        if own and label_of(sentence["text"], own) != sentence["label"]:
            labels[str(number)] = sentence["label"]
        spans = predicted if sentence.get("status") == "predicted" else gold
        spans.extend(Span(offset + start, offset + end, topic) for start, end, topic in own)
        offset += len(sentence["text"]) + 1
    texts = [sentence["text"] for sentence in document["sentences"]]
    meta = {key: value for key, value in document.items() if key not in ("id", "sentences", *RESERVED[tool])}
    others = {str(at): own for at, own in enumerate(map(_metadata, document["sentences"]), start=1) if own}
    by_sentence = {"labels": labels, "set_aside": set_aside, "marked": marked, "metadata": others}
    meta[OWN_KEY] = {"id": document["id"], "sentences": [len(text) for text in texts]}
    meta[OWN_KEY] |= {key: value for key, value in by_sentence.items() if value}
    return " ".join(texts), gold, predicted, meta
