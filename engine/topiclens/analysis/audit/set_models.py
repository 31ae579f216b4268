"""The base models of a corpus that allows several topics. Each scores every topic, and "no topic", out of fold."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse
from scipy.special import log_softmax

from topiclens.analysis.audit.base_models import BaseModel, name_similarity
from topiclens.analysis.audit.maxent import fit_predict_maxent, word_bags
from topiclens.analysis.audit.stacking import shares
from topiclens.arrays import Bools, Floats, Ints
from topiclens.corpus import Corpus
from topiclens.corpus.groups import group_numbers, split_name, topic_groups
from topiclens.encoder import open_encoder
from topiclens.models.numerics.lda import fit_lda, linear_scores
from topiclens.models.plus.char_ngrams import NgramRidge

_MOST_SENTENCES, _MOST_WORDS = 4000, 120_000  # labelled ones, for the kernels, which compare every two sentences


class SetModels(NamedTuple):
    """Their scores have a column for each topic, and a last one for no topic."""

    multinomial: list[BaseModel]
    """Log probabilities. A sentence is one example for each of its topics."""
    ridge: list[BaseModel]
    """Each column against the rest: near 1 where the sentence has the topic, and near 0 where not."""
    by_name: list[BaseModel]


def indicators(corpus: Corpus) -> Bools:
    """Shape (sentences, topics + 1): which topics each has. The last column is the answer "no topic"."""
    annotations = corpus.annotations
    has = np.zeros((len(annotations), len(corpus.topics) + 1), bool)
    has[annotations.sentences, annotations.topics] = True
    has[:, -1] = annotations.is_labelled & (annotations.sizes == 0)
    return has


def kinships(topics: Sequence[str]) -> list[Floats]:
    """Which topics share a part of their names, as BATTERY#QUALITY does with BATTERY#PRICE and with CPU#QUALITY.

    There is a matrix of shape (topics, topics) for the group, and one for the rest of the name, if some do.
    """
    groups = group_numbers(topic_groups(topics))
    places = groups, np.array([split_name(topic)[1].casefold() for topic in topics])
    found = ((names[:, None] == names).astype(np.float32) for names in places)
    return [matrix for matrix in found if matrix.sum() > len(topics)]


def set_models(corpus: Corpus, has: Bools, encoder: str | None) -> SetModels:
    """`has` is the corpus's `indicators`."""
    bags, rows, classes = word_bags(corpus.tokens), np.flatnonzero(has.any(axis=1)), has.shape[1]
    few = len(rows) <= _MOST_SENTENCES and corpus.tokens.lengths[rows].sum() <= _MOST_WORDS

    def examples(train: Ints) -> tuple[Ints, Ints]:
        places, labels = np.nonzero(has[train])
        return train[places], labels

    def maxent(train: Ints, test: Ints) -> Floats:
        sentences, labels = examples(train)
        order = np.arange(len(sentences) + len(test))
        return fit_predict_maxent(bags[np.r_[sentences, test]], labels, classes, *np.split(order, [len(sentences)]))

    models = SetModels([maxent], [_kernel_ridge(_text_kernel(corpus, bags, rows), rows, has)] if few else [], [])
    if not encoder:
        return models
    vectors = open_encoder(encoder).vectors(corpus.texts)
    similarity = name_similarity([" ".join(split_name(topic)).strip() for topic in corpus.topics], vectors, encoder)

    def lda(train: Ints, test: Ints) -> Floats:
        sentences, labels = examples(train)
        scores = linear_scores(vectors[test], fit_lda(vectors, sentences, labels, classes))
        return np.asarray(log_softmax(scores + np.log(shares(labels, classes)), axis=1))

    models.multinomial.append(lda)
    models.by_name.append(lambda train, test: np.pad(similarity(train, test), ((0, 0), (0, 1))))
    if few:
        own = vectors[rows].astype(np.float32)
        models.ridge.append(_kernel_ridge(np.exp(2 * (own @ own.T - 1)), rows, has))  # Gaussian, on unit vectors
    return models


def _text_kernel(corpus: Corpus, bags: sparse.csr_matrix, rows: Ints) -> Floats:
    """Half the character n-grams, and half the words and pairs of words."""
    return np.asarray((NgramRidge(corpus.tokens, rows, rows).gram + (bags[rows] @ bags[rows].T).toarray()) / 2, "f4")


def _kernel_ridge(gram: Floats, rows: Ints, has: Bools) -> BaseModel:
    """Kernel ridge regression with a penalty of 1. `gram` is of the sentences `rows`; any other scores 0."""

    def fit_predict(train: Ints, test: Ints) -> Floats:
        is_known, scores = np.isin(test, rows), np.zeros((len(test), has.shape[1]), np.float32)
        ours, theirs = np.searchsorted(rows, train), np.searchsorted(rows, test[is_known])
        system, mean = gram[np.ix_(ours, ours)], has[train].mean(axis=0, dtype=np.float32)
        system[np.diag_indices_from(system)] += 1
        duals = linalg.cho_solve(linalg.cho_factor(system, overwrite_a=True), has[train] - mean)
        scores[is_known] = gram[np.ix_(theirs, ours)] @ duals + mean
        return scores

    return fit_predict
