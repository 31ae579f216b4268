"""The labels that are not gold: a prediction, and the label that a set-aside sentence keeps."""

from collections.abc import Mapping
from typing import Any

SET_ASIDE = "set aside"
BESIDE = {"label": "set_aside_label", "spans": "set_aside_spans"}
"""Where a file has what a set-aside sentence keeps, so that no other program learns from it."""
CHOICES = "conflict_choices"
"""Who chose what in a conflict: each `reviewer` with their `label` and any `spans`, or with the `status` set aside."""

_PROBABILITIES = ("probability", "change_probability")
_OF_A_PREDICTION = ("label", "spans", "status", *_PROBABILITIES)


def as_written(sentence: dict[str, Any]) -> dict[str, Any]:
    """A sentence as a file has it."""
    if sentence.get("status") != SET_ASIDE:
        return sentence
    beside = {BESIDE["label"]: None} | {BESIDE[key]: sentence[key] for key in BESIDE if sentence.get(key)}
    return {key: value for key, value in sentence.items() if key != "spans"} | {"label": None} | beside


def take_back(sentence: dict[str, Any]) -> None:
    """Undo `as_written`, in place. A label that someone has given to a set-aside sentence since is gold."""
    beside = {key: sentence.pop(name) for key, name in BESIDE.items() if name in sentence}
    if sentence.get("status") == SET_ASIDE and "label" in beside:
        if sentence.get("label") is None:
            sentence |= {key: value for key, value in beside.items() if value not in (None, [])}
        else:
            del sentence["status"]


def prediction_of(extras: Mapping[str, Any]) -> dict[str, Any]:
    """The keys that make a sentence's prediction. None if it has none."""
    is_predicted = extras.get("status") == "predicted" and extras.get("label")
    return {key: extras[key] for key in _OF_A_PREDICTION if key in extras} if is_predicted else {}


def with_prediction(extras: Mapping[str, Any], prediction: Mapping[str, Any]) -> dict[str, Any]:
    """A sentence's keys with `prediction`, which may be empty, in the place of any earlier one."""
    own = dict(extras)
    if own.get("status") == "predicted":
        own = without_probabilities({key: value for key, value in own.items() if key not in _OF_A_PREDICTION[:3]})
    for key in _PROBABILITIES:  # the file's own column makes way
        if key in own and key in prediction:
            own[f"{key} (column)"] = own.pop(key)
    return own | dict(prediction)


def without_probabilities(extras: Mapping[str, Any]) -> dict[str, Any]:
    """The keys of a sentence whose prediction is gone. A column that made way for it has its name again."""
    names = {f"{key} (column)": key for key in _PROBABILITIES}
    return {names.get(key, key): value for key, value in extras.items() if key not in _PROBABILITIES}
