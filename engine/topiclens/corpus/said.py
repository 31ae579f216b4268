"""An annotation as a record spells it, with names for numbers: a sentence's own, a vote, or another source's."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from topiclens.corpus.annotation import NO_SENTIMENT, SENTIMENTS, Annotation

Pairs: TypeAlias = list[tuple[str, str | None]]
"""Topics in order, each with one of `SENTIMENTS` or None. Empty is no topic."""

_SPELLINGS = {
    "positive": "positive pos + +1 1 1.0 good praise positiv positif positivo",
    "negative": "negative neg - -1 -1.0 bad complaint negativ négatif negativo",
    "neutral": "neutral neu neut 0 0.0 neutre neutro",
    "mixed": "mixed mix conflict conflicting both +/- ± gemischt",
}
_MEANINGS = {word: sentiment for sentiment, words in _SPELLINGS.items() for word in words.split()}
_DEGREE = re.compile(r"(?:very|strongly|somewhat|slightly)[ _-]")


def meaning_of(word: str) -> str | None:
    """The sentiment that a usual spelling stands for."""
    return _MEANINGS.get(_DEGREE.sub("", unicodedata.normalize("NFKC", word).strip(" .").lower().replace("−", "-")))


def pairs_of(said: Any) -> Pairs | None:
    """From a name, a list of names, or a checked record with `label`, `labels` and `sentiment`. None is unlabelled."""
    if not isinstance(said, Mapping):
        return None if said is None else [(name, None) for name in (said if isinstance(said, list) else [said])]
    names = said["labels"] if isinstance(said.get("labels"), list) else said.get("label")
    sentiment = said["sentiment"] if isinstance(said.get("sentiment"), Mapping) else {}
    pairs = pairs_of(names)
    return pairs and [(name, sentiment.get(name)) for name, _ in pairs]


def annotation_of(said: Any, numbers: Mapping[str, int]) -> Annotation | None:
    """From what `pairs_of` takes. `numbers` has the number of each topic's name."""
    if (pairs := pairs_of(said)) is None:
        return None
    return Annotation.of((numbers[name], SENTIMENTS.index(one) if one else NO_SENTIMENT) for name, one in pairs)


def named(annotation: Annotation, topics: Sequence[str]) -> Pairs:
    return [(topics[topic], None if one == NO_SENTIMENT else SENTIMENTS[one]) for topic, one in annotation.pairs()]


def joined(pairs: Iterable[tuple[str, str | None]]) -> Pairs:
    """Each topic once, as `Annotation.of` joins them."""
    listed = list(pairs)
    names = list(dict.fromkeys(name for name, _ in listed))
    if len(names) == len(listed):
        return listed
    numbered = ((names.index(name), SENTIMENTS.index(one) if one else NO_SENTIMENT) for name, one in listed)
    return named(Annotation.of(numbered), names)


def as_keys(pairs: Pairs | None) -> dict[str, Any]:
    """A sentence's `label`, with `labels` and `sentiment` where that does not tell all."""
    keys: dict[str, Any] = {"label": pairs[0][0] if pairs else None}
    if pairs is not None and len(pairs) != 1:
        keys["labels"] = [name for name, _ in pairs]
    if sentiment := {name: one for name, one in pairs or () if one}:
        keys["sentiment"] = sentiment
    return keys


def as_vote(pairs: Pairs | None) -> Any:
    """The shortest spelling: a name, a list, or `{"labels": [...], "sentiment": {...}}`."""
    keys = as_keys(pairs)
    if "sentiment" in keys:
        return {"labels": keys.get("labels") or [keys["label"]], "sentiment": keys["sentiment"]}
    return keys.get("labels", keys["label"])


def renamed(pairs: Pairs | None, names: Mapping[str, str]) -> Pairs | None:
    return pairs and joined((names.get(name, name), one) for name, one in pairs)
