"""From each format of a saved model to the next. A step that has been released never changes."""

from typing import Any

_ATTRIBUTES_IN_2 = {
    "counts_": "class_counts_",
    "successions_": "transition_counts_",
    "letter_columns_": "ngram_vocabulary_",
    "letter_idf_": "ngram_idf_",
    "letter_weights_": "ngram_weights_",
    "meaning_weights_": "embedding_weights_",
    "weighing_": "stacker_",
}
_META_FEATURES_IN_2 = {
    "chain": "crf",
    "letters": "ngrams",
    "nearby letters": "nearby ngrams",
    "meaning": "embedding",
    "nearby": "nearby embedding",
}
_CHANGE_FEATURES_IN_1 = ("intercept", "has a cut", "chain", "uncertainty", "length", "cuts")


def _to_format_2(name: str, fitted: dict[str, Any]) -> dict[str, Any]:
    fitted = fitted | {"allows_several_": False}
    if name != "me-hmm-plus":
        return fitted
    fitted = {_ATTRIBUTES_IN_2.get(key, key): value for key, value in fitted.items()}
    weights = {_META_FEATURES_IN_2.get(key, key): value for key, value in fitted["stacker_"]["weights"].items()}
    if detector := fitted["detector_"]:
        fitted["detector_"] = detector | {"weights": dict(zip(_CHANGE_FEATURES_IN_1, detector["weights"], strict=True))}
    return fitted | {"stacker_": fitted["stacker_"] | {"weights": weights}}


_STEPS = {1: _to_format_2}


def migrated(name: str, fitted: dict[str, Any], version: int) -> dict[str, Any]:
    """The fitted attributes of the model `name`, from those that format `version` stored."""
    while version in _STEPS:
        fitted, version = _STEPS[version](name, fitted), version + 1
    return fitted
