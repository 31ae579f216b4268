"""Features beside the plain words: bigrams, and words tagged with their place in the document.

A feature is a *key*, one integer made from the numbers of its words, so that a model keeps them as an array.
"""

from typing import Literal, TypeAlias

import numpy as np
from scipy import sparse

from topiclens.arrays import Ints
from topiclens.corpus import Corpus
from topiclens.models.features import column_totals, count_matrix, sentence_frequency, word_ids

Kind: TypeAlias = Literal["bigrams", "position"]

_NO_KEY = -1


def feature_keys(kind: Kind, corpus: Corpus, vocabulary: dict[str, int]) -> Ints:
    """The key that each word gives rise to, or -1. Only words of `vocabulary` take part."""
    words, size = word_ids(corpus.tokens, vocabulary).astype(np.int64), len(vocabulary)
    if kind == "position":
        context = _zones(corpus)
    else:
        context = np.roll(words, 1)
        context[corpus.tokens.starts[:-1]] = size  # no bigram spans two sentences
        words[context == size] = size
    return np.where(words < size, context * size + words, _NO_KEY)


def _zones(corpus: Corpus) -> Ints:
    """Whether each word lies in the first quarter of its document's words (0), the middle half (1) or the rest (2)."""
    starts = corpus.tokens.starts[corpus.starts]
    lengths = np.diff(starts)
    place = (np.arange(starts[-1]) - np.repeat(starts[:-1], lengths) + 0.5) / np.repeat(lengths, lengths)
    return np.asarray(np.searchsorted([0.25, 0.75], place))


def learn_keys(keys: Ints, starts: Ints, rows: Ints, min_df: int, most: int | None) -> tuple[Ints, sparse.csr_matrix]:
    """The keys that occur in `min_df` or more of the sentences `rows`, in order, and their counts in those."""
    distinct, columns = np.unique(keys, return_inverse=True)
    counts = count_matrix(columns, starts, len(distinct))[rows]
    kept = np.flatnonzero((sentence_frequency(counts) >= max(min_df, 1)) & (distinct != _NO_KEY))
    kept = kept[commonest(counts[:, kept], most)]
    return distinct[kept], counts[:, kept]


def key_counts(keys: Ints, starts: Ints, known: Ints) -> sparse.csr_matrix:
    """Shape (sentences, known): the counts of the keys that `learn_keys` kept."""
    columns = np.searchsorted(known, keys)
    columns[np.append(known, _NO_KEY)[columns] != keys] = len(known)
    return count_matrix(columns, starts, len(known) + 1)[:, :-1]


def commonest(counts: sparse.csr_matrix, most: int | None) -> Ints:
    """The `most` columns with the largest totals, in their own order. None keeps all."""
    return np.sort(np.argsort(-column_totals(counts), kind="stable")[:most])
