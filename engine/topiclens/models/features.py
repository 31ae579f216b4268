"""Bags of words. The vocabulary and idf come from the training sentences alone."""

import numpy as np
from scipy import sparse

from topiclens.arrays import Floats, Ints
from topiclens.corpus.tokens import Tokens
from topiclens.errors import TopicLensError
from topiclens.models.settings import Weighting


def count_matrix(ids: Ints, starts: Ints, width: int) -> sparse.csr_matrix:
    """Shape (sentences, width): how often each id occurs in each sentence."""
    counts = sparse.csr_matrix((np.ones(len(ids), np.float32), ids.copy(), starts.copy()), (len(starts) - 1, width))
    counts.sum_duplicates()
    return counts


def learn_vocabulary(tokens: Tokens, rows: Ints, min_df: int) -> tuple[dict[str, int], sparse.csr_matrix]:
    """The words that occur in `min_df` or more of the sentences `rows`, and their counts in those."""
    counts = count_matrix(tokens.ids, tokens.starts, len(tokens.vocabulary))
    if len(rows) < counts.shape[0]:
        counts = counts[rows]
    kept = np.flatnonzero(sentence_frequency(counts) >= max(min_df, 1))
    if not len(kept):
        raise TopicLensError(f"No word occurs in {min_df} or more training sentences. Lower min-df.")
    return {tokens.vocabulary[word]: number for number, word in enumerate(kept.tolist())}, keep_columns(counts, kept)


def keep_columns(counts: sparse.csr_matrix, kept: Ints) -> sparse.csr_matrix:
    """`counts[:, kept]` for ascending `kept`. It uses up `counts`, which spares a copy of the largest array here."""
    is_dropped = np.ones(counts.shape[1], dtype=bool)
    is_dropped[kept] = False
    counts.data[is_dropped[counts.indices]] = 0
    counts.eliminate_zeros()
    columns = np.cumsum(~is_dropped, dtype=counts.indices.dtype) - 1
    return sparse.csr_matrix((counts.data, columns[counts.indices], counts.indptr), (counts.shape[0], len(kept)))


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
    return np.asarray(np.sqrt(counts.power(2) @ idf**2))


def weigh(counts: sparse.csr_matrix, weighting: Weighting, idf: Floats) -> sparse.csr_matrix:
    """Counts as they are, as presence, or as L2-normalised tf-idf."""
    if weighting == "counts":
        return counts
    if weighting == "presence":
        return presence(counts)
    if weighting != "tfidf":
        raise TopicLensError(f"The features must be counts, presence or tfidf, not {weighting!r}.")
    values = counts.data * idf[counts.indices]
    values /= np.repeat(tfidf_norms(counts, idf), np.diff(counts.indptr))
    return sparse.csr_matrix((values, counts.indices, counts.indptr), counts.shape)
