"""Further sets of labels that a file has beside its own: its columns to compare with, and its annotators."""

from collections.abc import Iterable, Mapping
from typing import Any

from topiclens.corpus.annotation import SENTIMENTS, Annotation, Annotations
from topiclens.corpus.corpus import Corpus
from topiclens.corpus.said import annotation_of

MOST_UNKNOWN = 200
"""With more labels than this that the corpus lacks, a column holds something else, such as notes or addresses."""


def said_in(corpus: Corpus, key: str = "sources") -> dict[str, dict[int, Any]]:
    """By name and then by sentence, what stands under `sources` or `votes`, where that can be labels."""
    found: dict[str, dict[int, Any]] = {}
    for at, extras in corpus.sentence_extras.items():
        if isinstance(given := extras.get(key), dict):
            for name, said in given.items():
                if said is not None:
                    found.setdefault(name, {})[at] = said
    return {name: said for name, said in found.items() if all(map(_is_label, said.values()))}


def numbered(said: Mapping[int, Any], length: int) -> tuple[Annotations, list[str]]:
    """One column's annotations, and the names of the topics as they number them."""
    numbers = _Numbers()
    known: dict[str, Annotation | None] = {}
    listed: list[Annotation | None] = [None] * length
    for at, one in said.items():
        if (spelling := repr(one)) not in known:
            known[spelling] = annotation_of(one, numbers)
        listed[at] = known[spelling]
    return Annotations.of(listed), list(numbers)


def same_topics(names: Iterable[str], numbers: Mapping[str, int]) -> dict[str, int]:
    """The number of those `names` that are among `numbers`, whatever their letter case and spacing."""
    folded = {_folded(name): number for name, number in numbers.items()}
    return {name: numbers.get(name, folded[_folded(name)]) for name in names if _folded(name) in folded}


class _Numbers(dict[str, int]):
    def __missing__(self, name: str) -> int:
        return self.setdefault(name, len(self))


def _folded(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())


def _is_label(said: Any) -> bool:
    if isinstance(said, dict):
        sentiment = said.get("sentiment", {})
        is_known = isinstance(sentiment, dict) and all(one in SENTIMENTS for one in sentiment.values())
        return is_known and isinstance(said.get("labels"), list) and _is_label(said["labels"])
    return all(isinstance(name, str) and name for name in (said if isinstance(said, list) else [said]))
