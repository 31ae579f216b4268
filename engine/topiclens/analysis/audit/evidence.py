"""What a sentence says of its own topic: scores from several sources, pooled by how well each predicts the labels."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np
from scipy import sparse
from scipy.special import log_softmax

from topiclens.analysis.audit.clues import combine, given, shares
from topiclens.analysis.audit.words import judge_words
from topiclens.analysis.evaluation.folds import Folds, each_fold
from topiclens.arrays import Bools, Floats, Ints, Progress
from topiclens.corpus import Corpus
from topiclens.encoder import open_encoder
from topiclens.models.features import known_counts, learn_vocabulary
from topiclens.models.numerics.lda import fit_lda, linear_scores
from topiclens.models.plus import char_ngrams as letters
from topiclens.models.plus.pseudo_examples import name_as_words

Source: TypeAlias = Callable[[Ints, Ints], Floats]
"""From the sentences to learn from and those to judge, to scores of shape (judged, topics)."""

_MOST_WORDS = 100_000  # labelled ones, for the letters: comparing every two long sentences is slow
# These put a source roughly in units of log probability, where the prior on its weight is mild.
_RIDGE_SCALE, _COSINE_SCALE = 5, 10


def from_text(corpus: Corpus, bags: sparse.csr_matrix, trusted: Bools) -> list[Source]:
    """The words and, where labels are few, their runs of letters."""
    words: Source = partial(judge_words, bags, corpus.labels, len(corpus.topics))
    few = trusted.sum() <= letters.MOST_EXAMPLES and corpus.tokens.lengths[trusted].sum() <= _MOST_WORDS
    return [words, _from_letters(corpus, np.flatnonzero(trusted))] if few else [words]


def _from_letters(corpus: Corpus, rows: Ints) -> Source:
    vocabulary, _ = learn_vocabulary(corpus.tokens, rows, 1)
    bags = known_counts(corpus.tokens, vocabulary).sign()
    of_words = letters.Letters.learn(bags[rows], list(vocabulary)).of_words(list(vocabulary))
    bags = sparse.diags(letters.inverse_norms(bags, of_words)) @ bags
    runs = bags[rows] @ of_words
    products = (runs @ runs.T).toarray()

    def judge(train: Ints, judged: Ints) -> Floats:
        kept, no_hints = np.searchsorted(rows, train), np.zeros(len(train), bool)
        duals = letters.fit_duals(products[np.ix_(kept, kept)], corpus.labels[train], no_hints, len(corpus.topics))
        return np.asarray(_RIDGE_SCALE * (bags[judged] @ (of_words @ (runs[kept].T @ duals))))

    return judge


def from_encoder(corpus: Corpus, encoder: str) -> list[Source]:
    """How near a sentence's vector lies to each topic's sentences, and to each topic's name."""
    vectors = open_encoder(encoder).vectors(corpus.texts)
    names = open_encoder(encoder).vectors([name_as_words(topic) for topic in corpus.topics]).astype(np.float32).T
    name_weights = _COSINE_SCALE * np.vstack([names, -vectors.mean(axis=0, dtype=np.float32) @ names])

    def meaning(train: Ints, judged: Ints) -> Floats:
        return linear_scores(vectors[judged], fit_lda(vectors, train, corpus.labels[train], len(corpus.topics)))

    return [meaning, lambda train, judged: linear_scores(vectors[judged], name_weights)]


def out_of_fold(sources: Sequence[Source], topics: int, trusted: Bools, folds: Folds, progress: Progress) -> Floats:
    """Shape (sources, sentences, topics): each sentence's scores, from the other folds' trusted labels."""
    fold_of = folds.of_sentence

    def judge(fold: int) -> list[Floats]:
        train, judged = np.flatnonzero(trusted & (fold_of != fold)), np.flatnonzero(fold_of == fold)
        return [source(train, judged) for source in sources]

    scores = np.zeros((len(sources), len(trusted), topics), np.float32)
    for fold, result in enumerate(each_fold(judge, folds)):
        scores[:, fold_of == fold] = result
        progress((fold + 1) / folds.count)
    return scores


def pool(scores: Sequence[Floats], labels: Ints, trusted: Bools) -> Floats:
    """Shape (sentences, topics): log P(topic | all `scores`) / P(topic). The first of them is a log probability."""
    logs = scores[0]
    if len(scores) > 1:
        prior = np.broadcast_to(np.log(shares(labels[trusted], logs.shape[1])), logs.shape)
        logs = log_softmax(combine([given(one) for one in (*scores, prior)], labels, trusted), axis=1)
    # Against the model's own average: a few passes leave a rare topic likelier than its true share.
    return np.asarray(logs - np.log(np.exp(logs).mean(axis=0, dtype=np.float64) + 1e-30).astype(np.float32))
