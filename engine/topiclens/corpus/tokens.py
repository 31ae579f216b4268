"""Words: runs of letters and digits, and single punctuation marks, lower-cased."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
import regex

from topiclens.arrays import Bools, Ints, members, offsets

_ASCII_WORD = re.compile(r"\w+|[^\w\s]")
# `re` is quicker, but its \w lacks combining marks, which would tear Hindi or Tamil words apart.
# \X keeps an emoji or a flag of several code points whole.
_UNICODE_WORD = regex.compile(r"\w+|(?=\S)\X")
_CLAUSE_MARKS = frozenset(",;:()–—…،؛，；：、")
_CONJUNCTIONS = frozenset(
    {"and", "or", "but", "yet", "so", "while", "whereas", "although", "though", "however", "because", "which"}
    | {"when", "if"}
)

CLAUSE_WORDS = 3
"""The fewest words that a conjunction can set apart as a clause."""


def word_offsets(text: str) -> list[tuple[int, int]]:
    """The half-open range of each word. A blank sentence has one blank word, so none is without a topic."""
    pattern = _ASCII_WORD if text.isascii() else _UNICODE_WORD
    return [word.span() for word in pattern.finditer(text)] or [(0, len(text))]


def split_words(text: str) -> list[str]:
    """The words at `word_offsets`, lower-cased, and with one spelling for each accented letter."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower()) or [""]
    return [unicodedata.normalize("NFC", word.lower()) for word in _UNICODE_WORD.findall(text)] or [""]


@dataclass(frozen=True, eq=False)
class Tokens:
    """The words of many sentences: sentence `s` is `ids[starts[s]:starts[s + 1]]`, never empty."""

    ids: Ints
    starts: Ints
    vocabulary: list[str]

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Tokens":
        id_of: defaultdict[str, int] = defaultdict(count().__next__)
        ids, starts = array("i"), array("q", [0])
        for text in texts:
            ids.extend(map(id_of.__getitem__, split_words(text)))
            starts.append(len(ids))
        return cls(np.asarray(ids, np.int32), np.asarray(starts, np.int64), list(id_of))

    @property
    def lengths(self) -> Ints:
        return np.diff(self.starts)

    def select(self, sentences: Ints) -> "Tokens":
        ids = self.ids[members(self.starts, sentences)]
        return Tokens(ids, offsets(self.lengths[sentences]), self.vocabulary)

    def where(self, test: Callable[[str], bool]) -> Bools:
        """For each word, whether it passes `test`."""
        return np.fromiter(map(test, self.vocabulary), bool, len(self.vocabulary))[self.ids]

    @cached_property
    def is_punctuation(self) -> Bools:
        """For each word, whether it is a mark and not letters or digits."""
        return self.where(lambda word: not word.lstrip("_")[:1].isalnum())

    @cached_property
    def is_clause_mark(self) -> Bools:
        """For each word, whether it is punctuation that parts two clauses."""
        return self.where(_CLAUSE_MARKS.__contains__)

    @cached_property
    def is_conjunction(self) -> Bools:
        """For each word, whether it can open a clause in English."""
        return self.where(_CONJUNCTIONS.__contains__)
