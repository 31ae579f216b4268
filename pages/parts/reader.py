"""The reader component: from sentences of the corpus to the plain data that `web/reader.js` draws."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import streamlit as st

from pages.parts import address, components
from pages.parts.edits import state_data, visible_state
from pages.parts.view import View
from topiclens.analysis.reading import SentenceReading, read_document
from topiclens.corpus import UNLABELLED
from topiclens.corpus.tokens import word_offsets
from topiclens.models.base import Model
from topiclens.models.registry import MODELS
from topiclens.models.settings import ALPHAS, Decoder
from topiclens.store.log import BLIND, SAMPLE

Data = dict[str, Any]


def show_document(
    view: View,
    document: int,
    cursor: int,
    compared: str | None = None,
    on: components.Handlers | None = None,
    **more: Any,
) -> None:
    """A stored document under its out-of-fold predictions, or under its gold labels alone until they are ready."""
    sentences = view.corpus.sentences_of(document)
    rows = [row_data(view, at, "reader") for at in sentences]
    models = []
    for name in (view.model, compared):
        if name and (readings := view.readings(document, name)):
            _add_readings(rows, readings)
            models.append(name)
        else:
            break
    applies = any(MODELS[name].sequential for name in models)
    data = {
        **common_data(view, "reader", models),
        "id": f"{view.ledger.version.id} {document}",
        "title": view.corpus.ids[document],
        "link": view.link(sentences.start) + (f"&compare={compared}" if compared else ""),
        "alpha": {**components.alpha_data(view), "applies": applies} if models else None,
        "cards": [{"number": 0, "rows": rows}],
        "cursor": cursor,
        **more,
    }
    show(data, "document", on)


def show_new_text(view: View, title: str, texts: Sequence[str], key: str = "new-text") -> None:
    """Sentences from outside the corpus, labelled by the model that was trained on all of it."""
    blank = {"label": UNLABELLED, "status": "unreviewed"}
    rows = [{"number": number, "words": word_pieces(text), "state": blank} for number, text in enumerate(texts, 1)]
    if model := view.results.whole_model():
        _add_readings(rows, _read_new(str(view.results.job.folder), model, tuple(texts), view.decoder))
    data = {
        **common_data(view, "reader", [view.model] if model else []),
        "id": f"new {hash((title, *texts))}",
        "title": title,
        "alpha": components.alpha_data(view) if model else None,
        "cards": [{"number": 0, "rows": rows}],
        "cursor": 1,
        "hasGold": False,
        "isEditable": False,
        "readOnlyReason": "This text is not in the corpus, so it cannot be labelled here.",
    }
    show(data, key)


def show(data: Data, key: str, on: components.Handlers | None = None) -> None:
    own: components.Handlers = {"refresh": lambda _: None, "topics": lambda _: address.go("audit", tool="topics")}
    handlers = {**components.ALPHA_HANDLERS, **components.LINK_HANDLERS, **own, **(on or {})}
    components.show("reader", data, key=f"reader-{key}", on=handlers)


def common_data(view: View, origin: str, models: Sequence[str]) -> Data:
    guidelines = view.visit.workspace.guidelines(view.stored.id)
    first_names = [*view.ledger.source.topics, *view.corpus.topics[len(view.ledger.source.topics) :]]
    details = zip(components.topics_data(view), first_names, guidelines, strict=False)
    return {
        "corpus": view.stored.id,
        "version": view.gold.batch,
        "training": view.training.digest,
        "reviewer": view.visit.reviewer,
        "origin": origin,
        "topics": [{**topic, "firstName": name, "guideline": guideline} for topic, name, guideline in details],
        "models": [MODELS[name].title for name in models],
        "modelNames": list(models),
        "step": view.step,
        "hasGold": True,
        "isBlind": origin in (SAMPLE, BLIND),
        "isEditable": not view.shows_imported,
        "readOnlyReason": "These are the imported labels. To edit, switch them off under the model's settings.",
    }


def row_data(view: View, sentence: int, origin: str) -> Data:
    ledger, is_blind = view.ledger, origin in (SAMPLE, BLIND)
    if view.shows_imported and not is_blind:
        state = ledger.imported_state(sentence)
    else:
        state = visible_state(ledger, sentence, origin, view.visit.reviewer)
    row = {
        "key": ledger.keys.key(sentence),
        "number": int(view.place(sentence)["sentence"]),
        "words": word_pieces(view.corpus.texts[sentence]),
        "state": state_data(ledger, sentence, state),
    }
    if is_blind:
        return row
    if len(set((votes := ledger.votes(sentence)).values())) > 1:
        row["votes"] = list(votes.items())
    return {**row, "imported": int(ledger.source.labels[sentence])}


def word_pieces(text: str) -> list[str]:
    """The text cut before each word, so that the browser needs no offsets."""
    cuts = [0, *(start for start, _ in word_offsets(text)[1:]), len(text)]
    return [text[start:stop] for start, stop in pairwise(cuts)]


def reading_data(reading: SentenceReading) -> Data:
    """A list with one entry stands for every step."""

    def short(values: list[int]) -> list[int]:
        return values if len(set(values)) > 1 else values[:1]

    return {"outcomes": reading.outcomes, "at": short(reading.outcome_at), "percent": short(reading.change_percent)}


def _add_readings(rows: list[Data], readings: list[SentenceReading]) -> None:
    for row, reading in zip(rows, readings, strict=True):
        row.setdefault("readings", []).append(reading_data(reading))


@st.cache_resource(max_entries=8, show_spinner=False)
def _read_new(folder: str, _model: Model, texts: tuple[str, ...], decoder: Decoder) -> list[SentenceReading]:
    """The job's `folder` names the model."""
    return read_document(_model, texts, ALPHAS, decoder)
