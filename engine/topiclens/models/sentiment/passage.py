"""Some documents, taken apart into what the sentiment model reads: words, clauses and mentions."""

import zlib
from functools import cached_property

import numpy as np
from scipy import sparse

from topiclens.arrays import Floats, Ints, members, offsets, owners
from topiclens.corpus import Corpus
from topiclens.corpus.tokens import Tokens, word_offsets
from topiclens.encoder import open_encoder
from topiclens.models.plus.clauses import clause_texts, find_clauses

BUCKETS = 1 << 20
_FEWEST_WORDS = 2  # "Bright screen, but loud fans"


def hashed(tokens: Tokens) -> Ints:
    """A number below `BUCKETS` for each word, which is the same in every corpus."""
    used, places = np.unique(tokens.ids, return_inverse=True)
    words = (tokens.vocabulary[word].encode(errors="replace") for word in used.tolist())
    return np.fromiter(map(zlib.crc32, words), np.int64, len(used))[places] % BUCKETS


def rows_of(values: Floats, columns: Ints, starts: Ints, width: int) -> sparse.csr_matrix:
    return sparse.csr_matrix((values.astype(np.float32), columns, starts), (len(starts) - 1, width))


class Passage:
    """The mentions are the topics of `corpus.annotations`. A mention's *options* are the clauses of its sentence."""

    def __init__(self, corpus: Corpus, encoder: str | None) -> None:
        self.corpus, self.encoder, self.tokens = corpus, encoder, corpus.tokens
        self.sentences, self.topics = corpus.annotations.sentences, corpus.annotations.topics
        self.words = hashed(self.tokens)
        self.clauses = find_clauses(self.tokens, _FEWEST_WORDS)
        self.options = members(self.clauses.sentence_starts, self.sentences)
        self.option_starts = offsets(np.diff(self.clauses.sentence_starts)[self.sentences])
        self.mention_of = owners(self.option_starts)

    @cached_property
    def texts(self) -> list[str]:
        """Of the clauses."""
        texts = [self.corpus.texts[at] for at in owners(self.clauses.sentence_starts).tolist()]
        parts, own = clause_texts(self.corpus, self.clauses)
        for at, text in zip(parts.tolist(), own, strict=True):
            texts[at] = text
        return texts

    @cached_property
    def sentence_vectors(self) -> Floats:
        return self._vectors(self.corpus.texts)

    @cached_property
    def clause_vectors(self) -> Floats:
        return self._vectors(self.texts)

    def _vectors(self, texts: list[str]) -> Floats:
        if self.encoder is None:
            return np.zeros((len(texts), 0), np.float32)
        return open_encoder(self.encoder).vectors(texts).astype(np.float32)

    def ranges(self, clauses: Ints) -> tuple[Ints, Ints]:
        """Where one clause for each mention starts and ends in its sentence."""
        texts, first_words = self.corpus.texts, self.tokens.starts[self.sentences]
        starts, ends = np.zeros(len(clauses), np.int32), np.fromiter(map(len, texts), np.int32)[self.sentences]
        firsts, stops = (self.clauses.starts[clauses + step] - first_words for step in (0, 1))
        for at in np.flatnonzero(np.diff(self.option_starts) > 1).tolist():
            words = word_offsets(texts[self.sentences[at]])
            starts[at], ends[at] = words[firsts[at]][0], words[stops[at] - 1][1]
        return starts, ends
