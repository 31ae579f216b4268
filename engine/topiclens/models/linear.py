"""Classifiers that score each sentence on its own, by a weighted sum of its words."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from topiclens.arrays import Floats, Ints
from topiclens.corpus import UNLABELLED, Corpus
from topiclens.models.base import Decoding, Model
from topiclens.models.features import inverse_frequency, known_counts, learn_vocabulary, tfidf_norms, weigh
from topiclens.models.settings import Decoder, Weighting


@dataclass(kw_only=True)
class LinearModel(Model):
    features: Weighting = "tfidf"
    min_df: int = 1

    @abstractmethod
    def _solve(self, bags: sparse.csr_matrix, classes: Ints) -> tuple[Floats, Floats]:
        """Weights of shape (classes, words) and intercepts. For two classes, one row will do."""

    @abstractmethod
    def _probabilities(self, scores: Floats) -> Floats:
        """From scores of shape (sentences, classes)."""

    def _fit(self, corpus: Corpus, classes: Ints) -> None:
        rows = np.flatnonzero(classes != UNLABELLED)
        self.vocabulary_, counts = learn_vocabulary(corpus.tokens, rows, self.min_df)
        self.idf_ = inverse_frequency(counts)
        self.word_counts_: Floats = np.bincount(counts.indices, counts.data, counts.shape[1]).astype(float)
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

    def _scores(self, corpus: Corpus) -> Floats:
        bags = weigh(known_counts(corpus.tokens, self.vocabulary_), self.features, self.idf_)
        return np.asarray(bags @ self.coef_ + self.intercept_)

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
        if self.features != "tfidf":
            return self.coef_
        return self.coef_ * (self.idf_ / self.median_norm_)[:, None]
