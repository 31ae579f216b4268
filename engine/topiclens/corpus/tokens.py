"""Words: runs of letters and digits, and single punctuation marks, lower-cased. Unspaced scripts are cut by ICU."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, count, islice, pairwise

import numpy as np
import regex

from topiclens.arrays import Bools, Ints, members, offsets

_ASCII_WORD = re.compile(r"\w+|[^\w\s]")
# `re` is quicker, but its \w lacks combining marks, which would tear Hindi or Tamil words apart.
# \X keeps an emoji or a flag of several code points whole.
_UNICODE_WORD = regex.compile(r"\w+|\X")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}]")
_STRETCH = re.compile(r"\S+")  # what `str.split` gives
_CLAUSE_MARKS = frozenset(",;:()–—…،؛，；：、")
_CONJUNCTIONS = frozenset(
    {"and", "or", "but", "yet", "so", "while", "whereas", "although", "though", "however", "because", "which"}
    | {"when", "if"}
)
_SELECTED_AT_ONCE = 10_000
_SPLIT_AT_ONCE, _THREADS = 30_000, 2  # sentences; more threads would only wait for the GIL

CLAUSE_WORDS = 3
"""The fewest words that a conjunction can set apart as a clause."""


def word_offsets(text: str) -> list[tuple[int, int]]:
    """The half-open range of each word. A blank sentence has one blank word, so none is without a topic."""
    if text.isascii():
        words = [word.span() for word in _ASCII_WORD.finditer(text)]
    else:
        words = [word for one in _STRETCH.finditer(text) for word in _unicode_words(text, *one.span())]
    return words or [(0, len(text))]


def split_words(text: str) -> list[str]:
    """The words at `word_offsets`, lower-cased, and with one spelling for each accented letter."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower()) or [""]
    words = (one[start:stop] for one in text.split() for start, stop in _unicode_words(one, 0, len(one)))
    return [unicodedata.normalize("NFC", word.lower()) for word in words] or [""]


def is_unspaced(text: str) -> bool:
    """Whether it has letters of a script that puts no space between words, such as Chinese, Japanese or Thai."""
    return not text.isascii() and _UNSPACED.search(text) is not None


def _unicode_words(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    for word in _UNICODE_WORD.finditer(text, start, stop):
        if is_unspaced(word[0]):
            from icu4py.breakers import WordBreaker  # ICU finds the words by its dictionaries

            edges = accumulate(map(len, WordBreaker(word[0], "")), initial=word.start())
            yield from pairwise(edges)
        else:
            yield word.span()


def _is_punctuation(word: str) -> bool:
    return not word.lstrip("_")[:1].isalnum()


class _Numbering(dict[bytes, bytes]):
    """The packed ids of the words in each stretch between spaces. Most recur, and are split only once."""

    def __init__(self) -> None:
        self.id_of: defaultdict[str, int] = defaultdict(count().__next__)

    def __missing__(self, stretch: bytes) -> bytes:
        words = filter(None, split_words(stretch.decode(errors="surrogatepass")))
        self[stretch] = ids = array("i", map(self.id_of.__getitem__, words)).tobytes()
        return ids

    def of_stretches(self, numbers: Ints, starts: Ints, stretches: list[bytes]) -> tuple[Ints, Ints]:
        """The ids of all the words of some `Stretches`, and how many each text has."""
        packed = list(map(self.__getitem__, stretches))
        sizes = np.fromiter(map(len, packed), np.int32, len(packed)) // 4
        ids = _members_of(np.frombuffer(b"".join(packed), np.int32), offsets(sizes), numbers)
        lengths = np.add.reduceat(sizes.take(numbers), starts[:-1], dtype=np.int32)
        if len(blank := np.flatnonzero(lengths == 0)):
            ids, lengths[blank] = np.insert(ids, offsets(lengths)[blank], self.id_of[""]), 1
        return ids, lengths


def _members_of(values: Ints, starts: Ints, pieces: Ints) -> Ints:
    """`values[members(starts, pieces)]`. A place is twice the size of a value, so few are spelt out at a time."""
    parts = np.array_split(pieces, 1 + len(pieces) // _SELECTED_AT_ONCE)
    return np.concatenate([values[members(starts, part)] for part in parts])


@dataclass(frozen=True, eq=False)
class Tokens:
    """The words of many sentences: sentence `s` is `ids[starts[s]:starts[s + 1]]`, never empty."""

    ids: Ints
    starts: Ints
    vocabulary: list[str]
    _passes: dict[Callable[[str], bool], Bools] = field(default_factory=dict, repr=False)
    """What `where` has found out about the vocabulary. Every selection shares it."""

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Tokens":
        from topiclens.corpus.stretches import split_at_spaces  # Arrow is slow to import, and pages read stored words

        numbering, left = _Numbering(), iter(texts)
        pieces = iter(lambda: list(islice(left, _SPLIT_AT_ONCE)), [])
        with ThreadPoolExecutor(_THREADS) as pool:
            blocks = list(pool.map(lambda piece: numbering.of_stretches(*split_at_spaces(piece)), pieces))
        vocabulary = sorted(numbering.id_of)  # or ties between words would go by the order of the documents
        place = np.argsort([numbering.id_of[word] for word in vocabulary]).astype(np.int32)
        starts = offsets(np.concatenate([np.zeros(0, np.int32), *(lengths for _, lengths in blocks)]))
        ids, done = np.empty(starts[-1], np.int32), 0
        for own, _ in blocks:
            ids[done : done + len(own)] = place.take(own)
            done += len(own)
        return cls(ids, starts, vocabulary)

    @property
    def lengths(self) -> Ints:
        return np.diff(self.starts)

    def select(self, sentences: Ints) -> "Tokens":
        return _Selection(self, sentences)

    def where(self, test: Callable[[str], bool]) -> Bools:
        """For each word, whether it passes `test`. The answers are remembered, so pass the same function again."""
        if test not in self._passes:
            self._passes[test] = np.fromiter(map(test, self.vocabulary), bool, len(self.vocabulary))
        return self._passes[test][self.ids]

    @cached_property
    def is_punctuation(self) -> Bools:
        """For each word, whether it is a mark and not letters or digits."""
        return self.where(_is_punctuation)

    @cached_property
    def is_clause_mark(self) -> Bools:
        """For each word, whether it is punctuation that parts two clauses."""
        return self.where(_CLAUSE_MARKS.__contains__)

    @cached_property
    def is_conjunction(self) -> Bools:
        """For each word, whether it can open a clause in English."""
        return self.where(_CONJUNCTIONS.__contains__)


class _Selection(Tokens):
    """Its words are copied only when they are asked for, so that a fold's training set need not hold them."""

    _whole: Tokens
    _sentences: Ints

    def __init__(self, whole: Tokens, sentences: Ints) -> None:
        starts = offsets(whole.starts[sentences + 1] - whole.starts[sentences])
        vars(self).update(starts=starts, vocabulary=whole.vocabulary, _passes=whole._passes)
        vars(self).update(_whole=whole, _sentences=sentences.copy())

    @cached_property
    def ids(self) -> Ints:
        return _members_of(self._whole.ids, self._whole.starts, self._sentences)

    def select(self, sentences: Ints) -> Tokens:
        return _Selection(self._whole, self._sentences[sentences])
