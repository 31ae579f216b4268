"""Topic changes inside sentences, and which of them merely miss a sentence's edge."""

from typing import NamedTuple

import numpy as np

from topiclens.arrays import Bools, Ints, offsets
from topiclens.corpus.tokens import CLAUSE_WORDS, Tokens

EDGE_WORDS = 4


class Changes(NamedTuple):
    words: Ints
    """The first word of each new topic."""
    sentences: Ints
    is_shift: Bools
    """A *boundary shift*: within `EDGE_WORDS` of the sentence's edge, and not on a clause boundary."""


class ChangeFinder:
    """A word-level model does not know where sentences end, so a change of section often lands a few words
    early or late. Such a boundary shift says nothing about the sentence, and is counted apart."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._words_before = offsets(~tokens.is_punctuation)

    def find(self, word_topics: Ints) -> Changes:
        starts, is_mark = self._tokens.starts, self._tokens.is_clause_mark
        words = np.flatnonzero(word_topics[1:] != word_topics[:-1]) + 1
        sentences = np.searchsorted(starts, words, side="right") - 1
        inside = words != starts[sentences]
        words, sentences = words[inside], sentences[inside]
        before = self._words_before[words] - self._words_before[starts[sentences]]
        after = self._words_before[starts[sentences + 1]] - self._words_before[words]
        to_edge = np.minimum(before, after)
        # One word, such as "However,", is no clause.
        on_clause_boundary = (is_mark[words - 1] | is_mark[words]) & (to_edge > 1)
        on_clause_boundary |= self._tokens.is_conjunction[words] & (to_edge >= CLAUSE_WORDS)
        return Changes(words, sentences, (to_edge <= EDGE_WORDS) & ~on_clause_boundary)
