"""Classifiers that score each sentence on its own, by a weighted sum of its words."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from scipy import sparse
from scipy.special import softmax

from topiclens.arrays import Floats, Ints, offsets
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.errors import TopicLensError
from topiclens.models.base import Model
from topiclens.models.context import Kind, commonest, feature_keys, key_counts, learn_keys
from topiclens.models.features import (
    column_totals,
    inverse_frequency,
    known_counts,
    learn_vocabulary,
    tfidf_norms,
    weigh,
)
from topiclens.models.predictions import Decoding
from topiclens.models.settings import Decoder, Weighting


def unit_scale(bags: sparse.csr_matrix) -> float:
    """The factor that gives the median sentence a vector of length 1, which a solver's usual settings expect."""
    norms = np.sqrt(bags.power(2) @ np.ones(bags.shape[1], np.float32))
    return float(1 / np.median(norms[norms > 0]))


@dataclass(kw_only=True)
class LinearModel(Model):
    """The columns of a sentence's bag are the vocabulary, then the features of each of `kinds_`."""

    features: Weighting = "tfidf"
    min_df: int = 1
    bigrams: bool = False
    position: bool = False
    max_words: int | None = None

    @abstractmethod
    def _solve(self, bags: sparse.csr_matrix, classes: Ints) -> tuple[Floats, Floats]:
        """Weights of shape (classes, columns) and intercepts. For two classes, one row will do."""

    def _probabilities(self, scores: Floats) -> Floats:
        return np.asarray(softmax(scores, axis=1))

    def _fit(self, corpus: Corpus, classes: Ints) -> None:
        rows = np.flatnonzero(classes != UNLABELLED)
        counts = self._learn_context(corpus, rows, self._learn_words(corpus, rows))
        self.idf_ = inverse_frequency(counts)
        norms = tfidf_norms(counts, self.idf_)
        self.median_norm_ = float(np.median(norms[norms > 0]))
        weights: Floats = np.zeros((1, counts.shape[1]))
        intercepts: Floats = np.zeros(1)
        if len(self.classes_) > 1:
            weights, intercepts = self._solve(weigh(counts, self.features, self.idf_), classes[rows])
        if len(weights) < len(self.classes_):  # one score that sets the second class against the first
            weights, intercepts = np.vstack([-weights, weights]) / 2, np.r_[-intercepts, intercepts] / 2
        self.coef_ = np.ascontiguousarray(weights.T, dtype=np.float32)
        self.intercept_ = intercepts.astype(np.float32)

    def _learn_words(self, corpus: Corpus, rows: Ints) -> sparse.csr_matrix:
        self.vocabulary_, counts = learn_vocabulary(corpus.tokens, rows, self.min_df)
        if self.max_words is not None:
            if not isinstance(self.max_words, Integral) or self.max_words < 1:
                raise TopicLensError(f"max_words must be a whole number of 1 or more, not {self.max_words!r}.")
            words, kept = list(self.vocabulary_), commonest(counts, self.max_words)
            self.vocabulary_, counts = {words[old]: new for new, old in enumerate(kept.tolist())}, counts[:, kept]
        self.word_counts_: Floats = column_totals(counts)
        return counts

    def _learn_context(self, corpus: Corpus, rows: Ints, word_counts: sparse.csr_matrix) -> sparse.csr_matrix:
        wanted: dict[Kind, bool] = {"bigrams": self.bigrams, "position": self.position}
        self.kinds_ = [kind for kind in wanted if wanted[kind]]
        starts = corpus.tokens.starts
        learned = [
            learn_keys(feature_keys(kind, corpus, self.vocabulary_), starts, rows, self.min_df, self.max_words)
            for kind in self.kinds_
        ]
        self.keys_ = np.concatenate([np.empty(0, np.int64), *(keys for keys, _ in learned)])
        self.key_starts_ = offsets([len(keys) for keys, _ in learned])
        return _side_by_side(word_counts, [counts for _, counts in learned])

    def _scores(self, corpus: Corpus) -> Floats:
        context = [
            key_counts(feature_keys(kind, corpus, self.vocabulary_), corpus.tokens.starts, known)
            for kind, known in zip(self.kinds_, np.split(self.keys_, self.key_starts_[1:])[:-1], strict=True)
        ]
        counts = _side_by_side(known_counts(corpus.tokens, self.vocabulary_), context)
        return np.asarray(weigh(counts, self.features, self.idf_) @ self.coef_ + self.intercept_)

    def _decode(self, corpus: Corpus, alphas: Sequence[float], decoder: Decoder) -> list[Decoding]:
        best = self._scores(corpus).argmax(axis=1).astype(np.int16)
        return [Decoding(np.repeat(best, corpus.tokens.lengths), best, np.zeros(len(best)))] * len(alphas)

    def _word_probabilities(self, corpus: Corpus, alpha: float) -> Floats:
        return np.repeat(self._probabilities(self._scores(corpus)), corpus.tokens.lengths, axis=0)

    def _word_weights(self) -> Floats:
        """λ, the weight of one occurrence.

        Under tf-idf a word enters a sentence's vector as idf / norm, not as 1. The median norm of the
        training sentences stands in for the norm, which a single word does not have.
        """
        words = slice(len(self.vocabulary_))
        if self.features != "tfidf":
            return self.coef_[words]
        return self.coef_[words] * (self.idf_[words] / self.median_norm_)[:, None]


def _side_by_side(first: sparse.csr_matrix, others: list[sparse.csr_matrix]) -> sparse.csr_matrix:
    return sparse.hstack([first, *others], format="csr") if others else first
