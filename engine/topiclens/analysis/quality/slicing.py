"""Cutting a corpus into slices: by an imported column, by annotator or by document."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from topiclens.arrays import Bools, Ints
from topiclens.corpus import Corpus
from topiclens.corpus.metadata import metadata_columns
from topiclens.errors import TopicLensError

ANNOTATOR, DOCUMENT = "annotator", "document"
EMPTY = "(empty)"
"""The slice of the sentences that have no value."""

_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)[T ]\d\d:\d\d[\d:.+Z -]*")
_FEWEST_PER_VALUE = 1.1  # on average; below it, a column only names its rows
_FEW_LOST = 0.01  # of the votes; leaving out more would hide a good part of a usual error rate


@dataclass(frozen=True, eq=False)
class Slicing:
    """Sentence `sentences[i]` is in the slice `values[slices[i]]`. It may be in several annotators'."""

    column: str
    values: list[str]
    sentences: Ints
    slices: Ints
    is_selective: bool = False
    """Whether many votes are in no slice, because they are for another topic than the label."""

    @cached_property
    def names_rows(self) -> bool:
        """Whether nearly every sentence that has a value has its own, so that there is nothing to compare."""
        sizes = np.bincount(self.slices, minlength=len(self.values))
        filled = sizes[(sizes > 0) & np.array([value != EMPTY for value in self.values], dtype=bool)]
        return len(filled) > 1 and filled.mean() < _FEWEST_PER_VALUE

    @property
    def caveat(self) -> str | None:
        """Why there is nothing to compare, if that is so."""
        if self.names_rows:
            return f"Nearly every sentence has its own value of {self.column!r}, so there is nothing to compare."
        if len(self.values) == 1:
            return f"{self.column!r} is {self.values[0]!r} throughout, so there is no other value to compare with."
        if self.is_selective:
            return (
                "The audit judges only the votes for the imported label, and many are for another. So these annotators "
                "have no share of likely errors: compare them by their agreement."
            )
        return None

    def holding(self, value: str, sentences: int) -> Bools:
        """For each of a corpus's `sentences`, whether it is in the slice. An unknown value has none."""
        is_in = np.zeros(sentences, dtype=bool)
        if value in self.values:
            is_in[self.sentences[self.slices == self.values.index(value)]] = True
        return is_in


class Slicer:
    """The ways in which one corpus can be sliced."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._metadata = corpus, metadata_columns(corpus)
        self._made: dict[str, Slicing] = {}
        self._has_votes = any(extras.get("votes") for extras in corpus.sentence_extras.values())
        plain = (name for name, cells in self._metadata.items() if {list, dict}.isdisjoint(map(type, cells)))
        self.columns = list(dict.fromkeys([*plain, *[ANNOTATOR] * self._has_votes, DOCUMENT]))
        """The imported ones first, unless they hold lists. One of them that has the name of ours stands in for it."""

    def by(self, name: str) -> Slicing:
        if (column := column_named(name, self.columns)) not in self._made:
            self._made[column] = self._slicing(column)
        return self._made[column]

    def _slicing(self, column: str) -> Slicing:
        corpus, everything = self._corpus, np.arange(len(self._corpus.texts))
        if column == ANNOTATOR and self._has_votes:  # an importer fills that column only where there is one annotator
            given = list(_given_by(corpus, self._metadata.get(column, ())))
            sentences = np.array([at for at, _ in given], np.int64)
            is_selective = _lost_votes(corpus) > _FEW_LOST * len(given)
            return Slicing(column, *_numbered(sentences, [name for _, name in given]), is_selective)
        if column in self._metadata:
            return Slicing(column, *_numbered(everything, self._metadata[column]))
        return Slicing(column, corpus.ids, everything, corpus.document_of)


def column_named(name: str, columns: Sequence[str]) -> str:
    """One of `columns`, whatever the letter case. An unknown name raises an error that lists them."""
    if not (alike := [column for column in columns if _folded(column) == _folded(name)]):
        raise TopicLensError(
            f"There is no column {name!r} to break the labels down by. There are {', '.join(map(repr, columns))}."
        )
    return name if name in alike else alike[0]


def value_of(text: str) -> str:
    """A cell's text as a slice is named: a time by its day, and with even spacing."""
    return moment[1] if (moment := _MOMENT.fullmatch(text.strip())) else " ".join(text.split()) or EMPTY


def _given_by(corpus: Corpus, signed: Sequence[Any]) -> Iterable[tuple[int, Any]]:
    """Each sentence with those who answer for its label: its one annotator, or those who gave that label.

    Where a sentence has no votes, its cell in `signed` names the annotator.
    """
    for at, name in enumerate(signed):
        if name is not None and not corpus.sentence_extras.get(at, {}).get("votes"):
            yield at, name
    names = [*corpus.topics, None]
    for at, extras in corpus.sentence_extras.items():
        votes = {name: vote for name, vote in (extras.get("votes") or {}).items() if vote is not None}
        yield from ((at, name) for name, vote in votes.items() if len(votes) == 1 or vote == names[corpus.labels[at]])


def _lost_votes(corpus: Corpus) -> int:
    """The votes that `_given_by` leaves out."""
    names, lost = [*corpus.topics, None], 0
    for at, extras in corpus.sentence_extras.items():
        if len(votes := [vote for vote in (extras.get("votes") or {}).values() if vote is not None]) > 1:
            lost += len(votes) - votes.count(names[corpus.labels[at]])
    return lost


def _numbered(sentences: Ints, cells: Sequence[Any]) -> tuple[list[str], Ints, Ints]:
    """Values that differ only in letter case or spacing are one, under their commonest spelling."""
    texts = [cell if type(cell) is str else _text(cell) for cell in cells]
    number: dict[str, int] = {}
    values: dict[str, str] = {}
    places: dict[str, int] = {}
    for text, _ in Counter(texts).most_common():
        value = value_of(text)
        values.setdefault(key := value.casefold(), value)
        number[text] = places.setdefault(key, len(places))
    return list(values.values()), sentences, np.fromiter(map(number.__getitem__, texts), np.int32, len(texts))


def _text(cell: Any) -> str:
    if cell is None:
        return ""
    return json.dumps(cell, ensure_ascii=False, default=str).removesuffix(".0")


def _folded(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())
