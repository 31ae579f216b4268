"""The labels that are not gold: a prediction, and the label that a set-aside sentence keeps."""

from collections.abc import Mapping
from typing import Any

SET_ASIDE = "set aside"
BESIDE = {
    "label": "set_aside_label",
    "spans": "set_aside_spans",
    "labels": "set_aside_labels",
    "sentiment": "set_aside_sentiment",
}
"""Where a file has what a set-aside sentence keeps, so that no other program learns from it."""
BEFORE = {"label": "original_label", "labels": "original_labels", "sentiment": "original_sentiment"}
"""Where a file has what a sentence had before its review."""
CHOICES = "conflict_choices"
"""Who chose what in a conflict: each `reviewer` with their `label` and any `spans`, or with the `status` set aside."""

_PROBABILITIES = ("probability", "change_probability")
_OF_A_PREDICTION = ("label", "spans", "status", *_PROBABILITIES)


def as_written(sentence: dict[str, Any]) -> dict[str, Any]:
    """A sentence as a file has it."""
    if sentence.get("status") != SET_ASIDE:
        return sentence
    kept = {key: sentence[key] for key in ("label", "spans") if sentence.get(key)} | _beyond_main(sentence)
    rest = {key: value for key, value in sentence.items() if key == "label" or key not in ("spans", *kept)}
    return rest | {"label": None, BESIDE["label"]: None} | {BESIDE[key]: value for key, value in kept.items()}


def _beyond_main(sentence: Mapping[str, Any]) -> dict[str, Any]:
    """A `sentiment` that is a word or a score is the file's own column."""
    kinds = {"labels": list, "sentiment": dict}
    return {key: sentence[key] for key, kind in kinds.items() if isinstance(sentence.get(key), kind)}


def original_of(sentence: Mapping[str, Any]) -> dict[str, Any]:
    """What a sentence had before its review, under the keys of a sentence."""
    return {key: sentence[name] for key, name in BEFORE.items() if name in sentence}


def take_back(sentence: dict[str, Any]) -> None:
    """Undo `as_written`, in place. A label that someone has given to a set-aside sentence since is gold."""
    beside = {key: sentence.pop(name) for key, name in BESIDE.items() if name in sentence}
    if sentence.get("status") == SET_ASIDE and "label" in beside:
        if sentence.get("label") is None and sentence.get("labels") is None:
            sentence |= {key: value for key, value in beside.items() if value or (key, value) == ("labels", [])}
        else:
            del sentence["status"]


def prediction_of(extras: Mapping[str, Any]) -> dict[str, Any]:
    """The keys that make a sentence's prediction. None if it has none."""
    is_predicted = extras.get("status") == "predicted" and (extras.get("label") or extras.get("labels") == [])
    return (
        {key: extras[key] for key in _OF_A_PREDICTION if key in extras} | _beyond_main(extras) if is_predicted else {}
    )


def with_prediction(extras: Mapping[str, Any], prediction: Mapping[str, Any]) -> dict[str, Any]:
    """A sentence's keys with `prediction`, which may be empty, in the place of any earlier one."""
    own = dict(extras)
    if own.get("status") == "predicted":
        gone = (*_OF_A_PREDICTION[:3], *_beyond_main(own))
        own = without_probabilities({key: value for key, value in own.items() if key not in gone})
    for key in (*_PROBABILITIES, "sentiment"):  # the file's own column makes way
        if key in own and key in prediction:
            own[f"{key} (column)"] = own.pop(key)
    return own | dict(prediction)


def without_probabilities(extras: Mapping[str, Any]) -> dict[str, Any]:
    """The keys of a sentence whose prediction is gone. A column that made way for it has its name again."""
    names = {
        f"{key} (column)": key for key in (*_PROBABILITIES, "sentiment") if key in _PROBABILITIES or key not in extras
    }
    return {names.get(key, key): value for key, value in extras.items() if key not in _PROBABILITIES}
