"""The audit's own model of a sentence's words: multinomial MaxEnt on words and pairs of words.

It knows nothing of position, so it cannot learn where annotators put a label. Pairs of words find more real errors than
words alone but double the work, so it is fitted by three passes of AdaGrad (Duchi, Hazan and Singer, 2011). That is as
accurate as the default model's `train_maxent`, in a seventh of its time.
"""

import math

import numpy as np
from scipy import sparse
from scipy.special import log_softmax

from topiclens.arrays import Floats, Ints
from topiclens.corpus.tokens import Tokens
from topiclens.models.features import count_matrix, inverse_frequency, keep_columns, sentence_frequency, weigh
from topiclens.models.numerics.kernels import kernel
from topiclens.models.numerics.products import kernel_arrays, padded, vectors
from topiclens.models.numerics.simd import LANES, every_lane, load, store

_PASSES = 3
_GATHERED = 10_000  # sentences worked on together
_STEP = 0.5
_DAMPING = 0.3  # keeps a rare word's first steps short, which is all the regularisation there is


def word_bags(tokens: Tokens) -> sparse.csr_matrix:
    """Shape (sentences, features): tf-idf of the presence of each word and pair seen in two sentences."""
    pieces = np.array_split(np.arange(len(tokens.lengths)), 1 + len(tokens.lengths) // _GATHERED)
    words, pairs = len(tokens.vocabulary), _repeated(_pairs(tokens))

    def present(part: Tokens) -> sparse.csr_matrix:
        own = _pairs(part)
        order, columns = np.argsort(own), np.empty_like(part.ids)
        columns[order] = np.searchsorted(pairs, own[order])  # in order, which is far quicker
        columns[np.append(pairs, -1)[columns] != own] = len(pairs)
        ids = np.column_stack([part.ids, words + columns]).ravel()
        return count_matrix(ids, 2 * part.starts, words + len(pairs) + 1)[:, :-1]

    # A piece at a time, because the steps on the way take several times the memory of the result.
    bags = sparse.vstack([present(tokens.select(piece)) for piece in pieces], "csr")
    bags = keep_columns(bags, np.flatnonzero(sentence_frequency(bags) >= 2))
    bags.data[:] = 1
    return weigh(bags, "tfidf", inverse_frequency(bags))


def _pairs(tokens: Tokens) -> Ints:
    """A number for each word with the one after it. The last word pairs with the end of the sentence."""
    words, following = len(tokens.vocabulary), np.roll(tokens.ids, -1)
    following[tokens.starts[1:] - 1] = words
    pairs = np.multiply(tokens.ids, words + 1, dtype=np.int64)
    pairs += following
    return pairs


def _repeated(values: Ints) -> Ints:
    """Those that occur twice or more, in order. It uses up `values`."""
    values.sort()
    is_second = values[1:] == values[:-1]
    is_second[1:] &= ~is_second[:-1]
    return np.asarray(values[1:][is_second])


def fit_predict_maxent(bags: sparse.csr_matrix, labels: Ints, topics: int, train: Ints, test: Ints) -> Floats:
    """Shape (test, topics): log P(topic | words) under a model fitted to the rows `train`."""
    shuffle = np.random.default_rng(0)
    order = np.concatenate([shuffle.permutation(train) for _ in range(_PASSES)])
    weights, (intercepts, error) = padded(np.zeros((bags.shape[1], topics), np.float32)), padded(np.zeros((2, topics)))
    squares, history, labels = np.full(len(weights), _DAMPING, np.float32), np.ones(1), labels.astype(np.int64)
    for rows in np.array_split(order, 1 + len(order) // _GATHERED):
        parts = kernel_arrays(bags[rows])  # copied, so that the kernel reads them in order
        _adagrad(*parts, labels[rows], vectors(weights), squares, intercepts[:topics], history, error)
    pieces = np.array_split(test, 1 + len(test) // _GATHERED)
    return np.vstack([log_softmax((bags[rows] @ weights + intercepts)[:, :topics], axis=1) for rows in pieces])


@kernel
def _adagrad(
    starts: Ints, ids: Ints, values: Floats, labels: Ints, weights: Floats, squares: Floats, intercepts: Floats,
    intercept_squares: Floats, error: Floats,
) -> None:  # fmt: skip
    """Descend the log loss of each row in turn. A feature has one step size for all topics."""
    topics, error_vectors = len(intercepts), error.reshape(-1, LANES)
    for row in range(len(labels)):
        for part in range(weights.shape[1]):
            total = every_lane(0)
            for at in range(starts[row], starts[row + 1]):
                total = total + every_lane(values[at]) * load(weights, (np.int64(ids[at]), part))
            store(error_vectors, (part,), total)
        size = _to_error(error, intercepts, labels[row])
        intercept_squares[0] += size
        for topic in range(topics):
            intercepts[topic] -= _STEP / 2 / math.sqrt(intercept_squares[0]) * error[topic]
        for at in range(starts[row], starts[row + 1]):
            feature, value = np.int64(ids[at]), values[at]
            squares[feature] += size * value * value
            step = every_lane(np.float32(_STEP) * value / np.sqrt(squares[feature]))
            for part in range(weights.shape[1]):
                store(weights, (feature, part), load(weights, (feature, part)) - step * load(error_vectors, (part,)))


@kernel
def _to_error(scores: Floats, intercepts: Floats, label: int) -> float:
    """Turn `scores` into the probabilities less the truth, and return the sum of their squares."""
    peak, total, size = np.float32(-1e30), np.float32(0), np.float32(0)
    for topic in range(len(intercepts)):
        scores[topic] += intercepts[topic]
        peak = max(peak, scores[topic])
    for topic in range(len(intercepts)):
        scores[topic] = np.exp(scores[topic] - peak)
        total += scores[topic]
    for topic in range(len(intercepts)):
        scores[topic] = scores[topic] / total - np.float32(topic == label)
        size += scores[topic] * scores[topic]
    return float(size)
