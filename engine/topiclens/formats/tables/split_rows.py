"""A row of several sentences, in a table that we gave back: one of its cells has each sentence's own label."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from topiclens.corpus import Record
from topiclens.corpus.marks import BEFORE, BESIDE, CHOICES, prediction_of, take_back, with_prediction
from topiclens.corpus.records import NOT_GOLD
from topiclens.formats.options import Context
from topiclens.formats.records import ROWS, Draft, check_sentence
from topiclens.formats.review import ALWAYS

SENTENCE_LABELS = "sentence_labels"
LISTED = ("text", "label", *ALWAYS, *BESIDE.values(), CHOICES, "labels", BEFORE["labels"], BEFORE["sentiment"])
"""The keys of each sentence in that cell. A prediction has its probabilities too."""


def commonest(labels: Sequence[str | None]) -> str | None:
    """The label of a row: that of most of its labelled sentences; of equals, the first."""
    return labels[0] if len(labels) == 1 else next(iter(Counter(filter(None, labels)).most_common(1)), [None])[0]


def listed_keys(sentence: Record) -> Record:
    """What the cell has of a sentence. A `sentiment` that is a word or a score is the row's own."""
    own = {"sentiment": sentence["sentiment"]} if isinstance(sentence.get("sentiment"), dict) else {}
    return {key: sentence[key] for key in LISTED if key in sentence} | own | prediction_of(sentence)


def restore_sentences(drafts: list[Draft], context: Context) -> None:
    """In place of each row's sentences as they were split just now, put those that the row lists."""
    for draft in drafts:
        of_draft, sentences = draft.extras.pop(SENTENCE_LABELS, None), []
        for _, run in groupby(draft.sentences, key=lambda sentence: sentence.get(ROWS)):
            parts = list(run)
            cells = [part.pop(SENTENCE_LABELS, of_draft) for part in parts]
            sentences += (cells[0] and _listed(parts, cells[0], draft.place, context)) or parts
        draft.sentences[:] = sentences


def _listed(parts: list[Record], cell: Any, place: str, context: Context) -> list[Record] | None:
    """The sentences in `cell`, each with the row's other keys. None if the row has been edited since its export."""
    try:
        given = json.loads(cell) if isinstance(cell, str) else cell
        listed = [{"text": one["text"], "label": one["label"]} | listed_keys(one) for one in given]
        for one in listed:
            check_sentence(one, place)
        is_same = _folded(one["text"] for one in listed) == _folded(part["text"] for part in parts)
    except (ValueError, TypeError, KeyError, RecursionError):
        context.warn(f"a cell under {SENTENCE_LABELS} is not as it was exported, and was left out.", place)
        return None
    label = commonest([None if one.get("status") == "predicted" else one["label"] for one in listed])
    is_apart = parts[0].get("status") in (NOT_GOLD if label is None else ("predicted",))
    of_row = None if is_apart else parts[0]["label"]
    if not is_same or _folded([label or ""]).rstrip(".") != _folded([of_row or ""]).rstrip("."):
        context.warn(f"a row's text or label has been edited, so its {SENTENCE_LABELS} were left out.", place)
        return None
    shared = {key: value for key, value in with_prediction(parts[0], {}).items() if key not in LISTED}
    if isinstance(shared.get("sentiment"), dict):
        del shared["sentiment"]
    for one in listed:
        take_back(one)
    return [with_prediction(shared, one) for one in listed]


def _folded(texts: Iterable[str]) -> str:
    """Without what splitting a text, or merging labels of like spelling, can change."""
    return "".join("".join(texts).split()).casefold()
