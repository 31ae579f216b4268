"""Bags of words. The vocabulary and idf come from the training sentences alone."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import sparse

from topiclens.arrays import Floats, Ints, owners
from topiclens.corpus.tokens import Tokens
from topiclens.errors import TopicLensError
from topiclens.models.settings import Weighting

_AT_ONCE = 4096  # sentences: what is worked out on the way stays in the processor's cache


def _blocks(starts: Ints) -> Iterator[tuple[slice, Ints]]:
    """The elements of a few sentences at a time, and the sentences' offsets into those."""
    for first, last in pairwise([*range(0, len(starts) - 1, _AT_ONCE), len(starts) - 1]):
        yield slice(starts[first], starts[last]), starts[first : last + 1] - starts[first]


def count_matrix(ids: Ints, starts: Ints, width: int) -> sparse.csr_matrix:
    """Shape (sentences, width): how often each id occurs in each sentence."""
    ordered, bits = np.empty(len(ids), np.int32), int(width).bit_length()
    kind = np.min_scalar_type(_AT_ONCE << bits)
    for block, own in _blocks(starts):  # numpy sorts a block several times as fast as scipy sorts its rows
        keys = owners(own).astype(kind) << bits | ids[block].astype(kind)
        keys.sort()
        ordered[block] = keys & (1 << bits) - 1
    counts = sparse.csr_matrix((np.ones(len(ids), np.float32), ordered, starts.copy()), (len(starts) - 1, width))
    counts.sum_duplicates()
    return counts


def learn_vocabulary(tokens: Tokens, rows: Ints, min_df: int) -> tuple[dict[str, int], sparse.csr_matrix]:
    """The words that occur in `min_df` or more of the sentences `rows`, and their counts in those."""
    counts = _word_counts(tokens.select(rows))
    kept = np.flatnonzero(sentence_frequency(counts) >= max(min_df, 1))
    if not len(kept):
        raise TopicLensError(f"No word occurs in {min_df} or more training sentences. Lower min-df.")
    return {tokens.vocabulary[word]: number for number, word in enumerate(kept.tolist())}, keep_columns(counts, kept)


def _word_counts(tokens: Tokens) -> sparse.csr_matrix:
    """As `count_matrix`, from a few sentences at a time, so that a selection's words are never all copied."""
    shape = len(tokens.starts) - 1, len(tokens.vocabulary)
    data, indices = np.empty(tokens.starts[-1], np.float32), np.empty(tokens.starts[-1], np.int32)
    starts = np.zeros_like(tokens.starts)
    for first in range(0, shape[0], _AT_ONCE):
        part = tokens.select(sentences := np.arange(first, min(first + _AT_ONCE, shape[0])))
        own = count_matrix(part.ids, part.starts, shape[1])
        block = slice(starts[first], starts[first] + own.nnz)
        data[block], indices[block], starts[sentences + 1] = own.data, own.indices, block.start + own.indptr[1:]
    return sparse.csr_matrix((data[: starts[-1]], indices[: starts[-1]], starts), shape)


def keep_columns(counts: sparse.csr_matrix, kept: Ints) -> sparse.csr_matrix:
    """`counts[:, kept]` for ascending `kept`. It uses up `counts`, which spares a copy of the largest array here."""
    is_dropped = np.ones(counts.shape[1], dtype=bool)
    is_dropped[kept] = False
    columns = np.where(is_dropped, -1, np.cumsum(~is_dropped, dtype=counts.indices.dtype) - 1)
    for block, _ in _blocks(counts.indptr):
        counts.indices[block] = found = columns.take(counts.indices[block])
        counts.data[block][found < 0] = 0
    counts.eliminate_zeros()
    return sparse.csr_matrix((counts.data, counts.indices, counts.indptr), (counts.shape[0], len(kept)))


def word_ids(tokens: Tokens, vocabulary: dict[str, int]) -> Ints:
    """Each word's number in `vocabulary`. An unseen word gets `len(vocabulary)`."""
    unseen = len(vocabulary)
    return np.array([vocabulary.get(word, unseen) for word in tokens.vocabulary], dtype=np.int32)[tokens.ids]


def known_counts(tokens: Tokens, vocabulary: dict[str, int]) -> sparse.csr_matrix:
    """Shape (sentences, vocabulary): the counts of the words in `vocabulary`."""
    return count_matrix(word_ids(tokens, vocabulary), tokens.starts, len(vocabulary) + 1)[:, :-1]


def sentence_frequency(counts: sparse.csr_matrix) -> Ints:
    frequency = np.zeros(counts.shape[1], np.int64)
    np.add.at(frequency, counts.indices, 1)  # bincount would first copy the indices at twice their size
    return frequency


def column_totals(counts: sparse.csr_matrix) -> Floats:
    totals = np.zeros(counts.shape[1])
    for block, _ in _blocks(counts.indptr):
        np.add.at(totals, counts.indices[block], counts.data[block].astype(float))
    return totals


def class_totals(bags: sparse.csr_matrix, classes: Ints, n_classes: int) -> Floats:
    """Shape (classes, columns): the sum of each class's bags."""
    members = np.ones(len(classes)), (classes, np.arange(len(classes)))
    return np.asarray((sparse.csr_matrix(members, (n_classes, len(classes))) @ bags).toarray())


def presence(counts: sparse.csr_matrix) -> sparse.csr_matrix:
    return sparse.csr_matrix((np.ones_like(counts.data), counts.indices, counts.indptr), counts.shape)


def inverse_frequency(counts: sparse.csr_matrix) -> Floats:
    """scikit-learn's smoothed idf: ln((1 + n) / (1 + df)) + 1."""
    return np.asarray(np.log((1 + counts.shape[0]) / (1 + sentence_frequency(counts))) + 1, dtype=np.float32)


def tfidf_norms(counts: sparse.csr_matrix, idf: Floats) -> Floats:
    """The L2 norm of each sentence's tf-idf vector before it is normalised."""
    squared, sums = idf**2, [np.zeros(0, np.float32)]
    for block, own in _blocks(counts.indptr):
        squares = counts.data[block] ** 2, counts.indices[block], own
        sums.append(sparse.csr_matrix(squares, (len(own) - 1, len(idf))) @ squared)
    return np.asarray(np.sqrt(np.concatenate(sums)))


def weigh(counts: sparse.csr_matrix, weighting: Weighting, idf: Floats) -> sparse.csr_matrix:
    """Counts as they are, as presence, or as L2-normalised tf-idf."""
    if weighting == "counts":
        return counts
    if weighting == "presence":
        return presence(counts)
    if weighting != "tfidf":
        raise TopicLensError(f"The features must be counts, presence or tfidf, not {weighting!r}.")
    values = np.repeat(tfidf_norms(counts, idf), np.diff(counts.indptr))
    for block, _ in _blocks(counts.indptr):
        values[block] = counts.data[block] * idf.take(counts.indices[block]) / values[block]
    return sparse.csr_matrix((values, counts.indices, counts.indptr), counts.shape)
