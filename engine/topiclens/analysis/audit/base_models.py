"""The base models, which score a sentence by its own text, out of fold, and the stacking of their scores."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np
from scipy import sparse
from scipy.special import log_softmax

from topiclens.analysis.audit.maxent import fit_predict_maxent
from topiclens.analysis.audit.stacking import precomputed, shares, stack
from topiclens.analysis.evaluation.folds import Folds, each_fold
from topiclens.arrays import Bools, Floats, Ints, Progress
from topiclens.corpus import Corpus
from topiclens.encoder import open_encoder
from topiclens.models.features import known_counts, presence
from topiclens.models.numerics.lda import fit_lda, linear_scores
from topiclens.models.plus.char_ngrams import MOST_EXAMPLES, NgramRidge, inverse_norms
from topiclens.models.plus.pseudo_examples import name_as_words

BaseModel: TypeAlias = Callable[[Ints, Ints], Floats]
"""From the sentences to learn from and those to score, to scores of shape (test, topics)."""

_MOST_WORDS = 100_000  # labelled ones, for the n-grams: comparing every two long sentences is slow
# These put a base model roughly in units of log probability, where the prior on its weight is mild.
_RIDGE_SCALE, _COSINE_SCALE = 5, 10


def from_text(corpus: Corpus, bags: sparse.csr_matrix, trusted: Bools) -> list[BaseModel]:
    """The words and, where labels are few, their character n-grams."""
    words: BaseModel = partial(fit_predict_maxent, bags, corpus.labels, len(corpus.topics))
    few = trusted.sum() <= MOST_EXAMPLES and corpus.tokens.lengths[trusted].sum() <= _MOST_WORDS
    return [words, _from_ngrams(corpus, np.flatnonzero(trusted))] if few else [words]


def _from_ngrams(corpus: Corpus, rows: Ints) -> BaseModel:
    ridge = NgramRidge(corpus.tokens, rows, rows)
    bags = presence(known_counts(corpus.tokens, ridge.words))
    bags = sparse.diags(inverse_norms(bags, ridge.of_words)) @ bags

    def fit_predict(train: Ints, test: Ints) -> Floats:
        is_pseudo = np.zeros(len(train), bool)
        weights = ridge.fit(np.searchsorted(rows, train), corpus.labels[train], is_pseudo, len(corpus.topics))
        return np.asarray(_RIDGE_SCALE * (bags[test] @ (ridge.of_words @ weights)))

    return fit_predict


def from_encoder(corpus: Corpus, encoder: str) -> list[BaseModel]:
    """How near a sentence's embedding lies to each topic's sentences, and to each topic's name."""
    vectors = open_encoder(encoder).vectors(corpus.texts)

    def lda(train: Ints, test: Ints) -> Floats:
        return linear_scores(vectors[test], fit_lda(vectors, train, corpus.labels[train], len(corpus.topics)))

    return [lda, name_similarity(corpus.topics, vectors, encoder)]


def name_similarity(topics: Sequence[str], vectors: Floats, encoder: str) -> BaseModel:
    names = open_encoder(encoder).vectors([name_as_words(topic) for topic in topics]).astype(np.float32).T
    weights = _COSINE_SCALE * np.vstack([names, -vectors.mean(axis=0, dtype=np.float32) @ names])
    return lambda train, test: linear_scores(vectors[test], weights)


def out_of_fold(models: Sequence[BaseModel], topics: int, trusted: Bools, folds: Folds, progress: Progress) -> Floats:
    """Shape (models, sentences, topics): each sentence's scores, from the other folds' trusted labels."""
    fold_of = folds.of_sentence

    def fit_predict(fold: int) -> list[Floats]:
        train, test = np.flatnonzero(trusted & (fold_of != fold)), np.flatnonzero(fold_of == fold)
        return [model(train, test) for model in models]

    scores = np.zeros((len(models), len(trusted), topics), np.float32)
    for fold, result in enumerate(each_fold(fit_predict, folds)):
        scores[:, fold_of == fold] = result
        progress((fold + 1) / folds.count)
    return scores


def pool(scores: Sequence[Floats], labels: Ints, trusted: Bools) -> Floats:
    """Shape (sentences, topics): log P(topic | all `scores`) / P(topic). The first of them is a log probability."""
    logs = scores[0]
    if len(scores) > 1:
        prior = np.broadcast_to(np.log(shares(labels[trusted], logs.shape[1])), logs.shape)
        logs = log_softmax(stack([precomputed(one) for one in (*scores, prior)], labels, trusted), axis=1)
    # Against the model's own average: a few passes leave a rare topic likelier than its true share.
    return np.asarray(logs - np.log(np.exp(logs).mean(axis=0, dtype=np.float64) + 1e-30).astype(np.float32))
