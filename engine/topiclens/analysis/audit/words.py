"""The audit's own model of a sentence's words: multinomial MaxEnt on words and pairs of words.

It knows nothing of position, so it cannot learn where annotators put a label. Pairs of words find more
real errors than words alone but double the work, so it is fitted by a few passes of AdaGrad (Duchi, Hazan
and Singer, 2011) over all topics at once, where the paper's MaxEnt runs one topic at a time to convergence.
"""

import numpy as np
from scipy import sparse
from scipy.special import log_softmax

from topiclens.arrays import Floats, Ints
from topiclens.corpus.tokens import Tokens
from topiclens.models.features import count_matrix, inverse_frequency, sentence_frequency, weigh
from topiclens.models.kernels import kernel

_PASSES = 3
_STEP = 0.5
_DAMPING = 0.3  # keeps a rare word's first steps short, which is all the regularisation there is


def word_bags(tokens: Tokens) -> sparse.csr_matrix:
    """Shape (sentences, features): tf-idf of the presence of each word and pair seen in two sentences."""
    words = len(tokens.vocabulary)
    following = np.roll(tokens.ids, -1)
    following[tokens.starts[1:] - 1] = words  # the last word pairs with the end of the sentence
    pairs, pair_ids = np.unique(tokens.ids.astype(np.int64) * (words + 1) + following, return_inverse=True)
    ids = np.column_stack([tokens.ids, (words + pair_ids).astype(np.int32)]).ravel()
    counts = count_matrix(ids, 2 * tokens.starts, words + len(pairs))
    counts = counts[:, np.flatnonzero(sentence_frequency(counts) >= 2)]
    counts.data[:] = 1
    return weigh(counts, "tfidf", inverse_frequency(counts))


def judge_words(bags: sparse.csr_matrix, labels: Ints, topics: int, train: Ints, judged: Ints) -> Floats:
    """Shape (judged, topics): log P(topic | words) under a model fitted to the rows `train`."""
    shuffle = np.random.default_rng(0)
    order = np.concatenate([shuffle.permutation(train) for _ in range(_PASSES)])
    weights = np.zeros((bags.shape[1], topics), np.float32)
    intercepts = np.zeros(topics, np.float32)
    _adagrad(bags.indptr, bags.indices, bags.data, labels.astype(np.int64), order, weights, intercepts)
    return np.asarray(log_softmax(bags[judged] @ weights + intercepts, axis=1))


@kernel
def _adagrad(
    starts: Ints, ids: Ints, values: Floats, labels: Ints, order: Ints, weights: Floats, intercepts: Floats
) -> None:
    """Descend the log loss of each row of `order` in turn. A feature has one step size for all topics."""
    topics = len(intercepts)
    squares, intercept_squares = np.full(len(weights), _DAMPING, np.float32), 1.0
    error = np.zeros(topics, np.float32)
    for row in order:
        error[:] = intercepts
        for at in range(starts[row], starts[row + 1]):
            feature, value = ids[at], values[at]
            for topic in range(topics):
                error[topic] += weights[feature, topic] * value
        error[:] = np.exp(error - error.max())
        error /= error.sum()
        error[labels[row]] -= 1
        size = (error * error).sum()
        intercept_squares += size
        intercepts -= np.float32(_STEP / 2 / np.sqrt(intercept_squares)) * error
        for at in range(starts[row], starts[row + 1]):
            feature, value = ids[at], values[at]
            squares[feature] += size * value * value
            step = np.float32(_STEP * value / np.sqrt(squares[feature]))
            for topic in range(topics):
                weights[feature, topic] -= step * error[topic]
