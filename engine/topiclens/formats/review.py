"""Our own columns in a table or in flat records, and what they make of a sentence when the file comes back."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from topiclens.corpus import Record
from topiclens.corpus.annotation import SENTIMENTS
from topiclens.corpus.marks import BEFORE, BESIDE, CHOICES, SET_ASIDE, as_written, take_back, with_prediction
from topiclens.corpus.said import as_keys, pairs_of
from topiclens.errors import TopicLensError
from topiclens.formats.records import Draft, annotate, as_name, listing
from topiclens.formats.tools.answers import parsed

GOLD = {"label": "label", "labels": "topiclens_labels", "sentiment": "topiclens_sentiments"}
"""The column for each key of an annotation. These two complete what a table's own cells say."""
PREDICTED = {"label": "predicted", "labels": "predicted_labels", "sentiment": "predicted_sentiment"}
SETS = tuple(columns["labels"] for columns in (GOLD, BEFORE, PREDICTED, BESIDE))
OBJECTS = tuple(columns["sentiment"] for columns in (GOLD, BEFORE, PREDICTED, BESIDE))
BEYOND_MAIN = tuple(role for pair in zip(SETS, OBJECTS, strict=True) for role in pair)
"""The columns for what a main topic does not tell. They are there only if a row needs them."""

ALWAYS = ("status", "original_label", "comment", "spans")
BY_STATUS = {
    "predicted": "predicted",
    "probability": "predicted",
    BESIDE["label"]: SET_ASIDE,
    BESIDE["spans"]: SET_ASIDE,
    CHOICES: "conflict",
}
"""The columns that are filled only in rows of one status, and are there only if a row needs them."""
COLUMNS = (*ALWAYS, *BY_STATUS, *BEYOND_MAIN)
LISTS = ("spans", BESIDE["spans"], CHOICES)

PREDICTION = "\0prediction"
"""The key under which a sentence carries the cells of its prediction, until its gold label is known."""
_WHOLE = "\0whole"
"""The same for its gold topics and sentiments, until the file's own cells have been read."""
_WAITING = frozenset((PREDICTION, _WHOLE, *BESIDE.values()))


def cells_of(sentence: Record) -> Record:
    """A sentence as a row, in which the label is gold or empty."""
    is_predicted = sentence.get("status") == "predicted"
    sentence = as_written(sentence)
    columns, others = (PREDICTED, ()) if is_predicted else (GOLD, (*PREDICTED.values(), "probability"))
    row = {key: value for key, value in sentence.items() if key not in others}
    return row | {"label": None} | {columns[key]: value for key, value in as_keys(pairs_of(sentence)).items()}


def keys_of(cells: Mapping[str, Any], roles: Iterable[str], place: str) -> Record:
    """The keys that a row's filled `cells` give to its sentence. `roles` are those of all the file's columns."""
    keys = {role: _read(cells[role], role, place) for role in COLUMNS if role in cells and role != "probability"}
    prediction = {key: keys.pop(role) for key, role in PREDICTED.items() if role in keys}
    if whole := {key: keys.pop(role) for key, role in GOLD.items() if role in keys}:
        keys[_WHOLE] = whole | {"has_marks": any(role.startswith("topic:") for role in roles)}
    status = str(cells.get("status")).strip().lower()
    if status == "changed":
        keys.setdefault("original_label", None)
    if status == SET_ASIDE and BESIDE["label"] in roles:
        keys.setdefault(BESIDE["label"], None)
    elif status == "predicted" and "predicted" in roles:
        keys[PREDICTION] = {"label": as_name(prediction.get("label"), "a label", place)}
        _complete(keys[PREDICTION], prediction)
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


def _read(cell: Any, role: str, place: str) -> Any:
    if role not in LISTS and role not in BEYOND_MAIN:
        return cell
    found = parsed(cell)
    if role in OBJECTS and isinstance(found, dict):
        said = {as_name(topic, "a label", place): str(one).strip().lower() for topic, one in found.items() if one}
        if all(one in SENTIMENTS for one in said.values()):
            return said
        raise TopicLensError(f"{place}: each of the {role} must be one of {listing(SENTIMENTS)}.")
    if role in SETS and isinstance(found, list):
        return [name for one in found if (name := as_name(one, "a label", place))]
    if role in LISTS and isinstance(found, list):
        return found
    examples = {CHOICES: '[{"reviewer": "kim", "label": "Display"}]'} | dict.fromkeys(SETS, '["Display", "Price"]')
    examples |= dict.fromkeys(OBJECTS, '{"Display": "positive"}')
    example = examples.get(role, '[[0, 10, "Display"]]')
    raise TopicLensError(f"{place}: the {role} must look like {example}.")


def settle(drafts: Iterable[Draft]) -> None:
    """Give each sentence with no gold label the one that stands beside it. A typed label is gold, and ends the mark."""
    for draft in drafts:
        for at, sentence in enumerate(draft.sentences):
            if _WAITING.isdisjoint(sentence):
                continue
            if sentence.get("labels") == [] and (PREDICTION in sentence or BESIDE["label"] in sentence):
                del sentence["labels"]  # we emptied that cell, which does not say "no topic"
            if whole := sentence.pop(_WHOLE, None):
                _complete(sentence, whole)
            take_back(sentence)
            if prediction := sentence.pop(PREDICTION, None):
                draft.sentences[at] = _predicted(sentence, prediction)


def _complete(sentence: Record, whole: Record) -> None:
    """Add what our columns say to what the label cells gave. Where they disagree, a label cell has been edited."""
    given = pairs_of(sentence) or []
    names, listed = [name for name, _ in given], whole.get("labels")
    if listed and whole.get("has_marks"):  # a column of sentiments cannot mark a topic that has none
        unmarked = {*listed} - whole.get("sentiment", {}).keys() if all(one for _, one in given) else set()
        names = list(dict.fromkeys([*(name for name in listed if name in names or name in unmarked), *names]))
    elif listed is not None and len(names) < 2:
        names = list(dict.fromkeys(names + listed[any(name not in listed for name in names) :]))
    elif listed and {*names} <= {*listed}:
        names = listed
    if not names and listed != []:
        return
    sentiments = whole.get("sentiment", dict(given))
    annotate(sentence, [(name, sentiments.get(name)) for name in names])


def _predicted(sentence: Record, prediction: Record) -> Record:
    sentence.pop("status", None)
    spans = sentence.pop("spans", None)  # the model's, whatever has been typed
    change = as_probability(sentence.pop("change_probability", None)) if "probability" in prediction else None
    if pairs_of(sentence) is not None or pairs_of(prediction) is None:
        return sentence
    more = {key: value for key, value in (("spans", spans), ("change_probability", change)) if value is not None}
    return with_prediction(sentence, prediction | {"status": "predicted"} | more)
