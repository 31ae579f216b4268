"""Our own columns in a table or in flat records, and what they make of a sentence when the file comes back."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from topiclens.corpus import Record
from topiclens.corpus.marks import BESIDE, CHOICES, SET_ASIDE, as_written, take_back, with_prediction
from topiclens.errors import TopicLensError
from topiclens.formats.records import Draft, as_name

ALWAYS = ("status", "original_label", "comment", "spans")
BY_STATUS = {
    "predicted": "predicted",
    "probability": "predicted",
    **dict.fromkeys(BESIDE.values(), SET_ASIDE),
    CHOICES: "conflict",
}
"""The columns that are filled only in rows of one status, and are there only if a row needs them."""
COLUMNS = (*ALWAYS, *BY_STATUS)
LISTS = ("spans", BESIDE["spans"], CHOICES)

PREDICTION = "\0prediction"
"""The key under which a sentence carries the cells of its prediction, until its gold label is known."""
_WAITING = frozenset((PREDICTION, *BESIDE.values()))


def cells_of(sentence: Record) -> Record:
    """A sentence as a row, in which the label is gold or empty."""
    if sentence.get("status") == "predicted":
        return sentence | {"label": None, "predicted": sentence["label"]}
    return {key: value for key, value in as_written(sentence).items() if key not in ("predicted", "probability")}


def keys_of(cells: Mapping[str, Any], roles: Iterable[str], place: str) -> Record:
    """The keys that a row's filled `cells` give to its sentence. `roles` are those of all the file's columns."""
    keys = {role: cells[role] for role in COLUMNS if role in cells and role not in ("predicted", "probability")}
    for role in LISTS:
        if isinstance(keys.get(role), str):
            keys[role] = _listed(keys[role], role, place)
    status = str(cells.get("status")).strip().lower()
    if status == SET_ASIDE and BESIDE["label"] in roles:
        keys.setdefault(BESIDE["label"], None)
    elif status == "predicted" and "predicted" in roles:
        keys[PREDICTION] = {"label": as_name(cells.get("predicted"), "a label", place)}
        if "probability" in cells:
            keys[PREDICTION] |= {"probability": as_probability(cells["probability"]), "change_probability": None}
    elif "predicted" in cells:  # another model's
        keys["predicted"] = cells["predicted"]
    return keys


def as_probability(cell: Any) -> float | None:
    """Also as a spreadsheet saves it, with a decimal comma."""
    with suppress(ValueError):
        if 0 <= (number := float(str(cell).replace(",", "."))) <= 1:
            return number
    return None


def _listed(cell: str, role: str, place: str) -> Any:
    with suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(cell), list):
            return found
    example = '[{"reviewer": "kim", "label": "Display"}]' if role == CHOICES else '[[0, 10, "Display"]]'
    raise TopicLensError(f"{place}: the {role} must look like {example}.")


def settle(drafts: Iterable[Draft]) -> None:
    """Give each sentence with no gold label the one that stands beside it. A typed label is gold, and ends the mark."""
    for draft in drafts:
        for at, sentence in enumerate(draft.sentences):
            if not _WAITING.isdisjoint(sentence):
                take_back(sentence)
                if prediction := sentence.pop(PREDICTION, None):
                    draft.sentences[at] = _predicted(sentence, prediction)


def _predicted(sentence: Record, prediction: Record) -> Record:
    sentence.pop("status", None)
    spans = sentence.pop("spans", None)  # the model's, whatever has been typed
    change = as_probability(sentence.pop("change_probability", None)) if "probability" in prediction else None
    if sentence["label"] is not None or prediction["label"] is None:
        return sentence
    more = {key: value for key, value in (("spans", spans), ("change_probability", change)) if value is not None}
    return with_prediction(sentence, prediction | {"status": "predicted"} | more)
