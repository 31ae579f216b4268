"""Ridge regression on the character n-grams of a sentence's words. With few labels, they find what whole words miss."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from topiclens.arrays import Bools, Floats, Ints
from topiclens.corpus.tokens import Tokens
from topiclens.models.features import inverse_frequency, learn_vocabulary, presence

MOST_EXAMPLES = 2500
"""With more labels the CRF's own words and stems are enough, and this fit would be slow."""

_SIZES = (3, 4, 5)
_PENALTY = 2.0
_BALANCE = 0.5  # an example weighs as its class's size to the minus this power
_PSEUDO_EXAMPLE_WEIGHT = 3.0
_INTERCEPT = 0.1
_LONGEST_WORD = 40


class Ngrams(NamedTuple):
    vocabulary: dict[str, int]
    idf: Floats

    def of_words(self, words: Sequence[str]) -> sparse.csr_matrix:
        """Shape (words, n-grams): the idf of each known n-gram in each word."""
        found = [[self.vocabulary[ngram] for ngram in _ngrams(word) if ngram in self.vocabulary] for word in words]
        ids = np.fromiter((column for one in found for column in one), np.int32)
        starts = np.cumsum([0, *map(len, found)])
        return sparse.csr_matrix((self.idf[ids], ids, starts), (len(words), len(self.vocabulary)))


def learn_ngrams(words: Sequence[str], bags: sparse.csr_matrix) -> Ngrams:
    """Those of `words`, with their idf in the sentences whose `bags` these are."""
    seen = dict.fromkeys(ngram for word in words for ngram in _ngrams(word))
    plain = Ngrams({ngram: column for column, ngram in enumerate(seen)}, np.ones(len(seen), np.float32))
    return plain._replace(idf=inverse_frequency(bags @ plain.of_words(words)))


class NgramRidge:
    """The sentences `rows` and their Gram matrix, made once for all folds. `idf_rows` must include them."""

    def __init__(self, tokens: Tokens, rows: Ints, idf_rows: Ints) -> None:
        self.words, counts = learn_vocabulary(tokens, idf_rows, 1)
        bags, words = presence(counts), list(self.words)
        self.ngrams = learn_ngrams(words, bags)
        self.of_words, bags = self.ngrams.of_words(words), bags[np.searchsorted(idf_rows, rows)]
        self._features = sparse.diags(inverse_norms(bags, self.of_words)) @ bags @ self.of_words
        self.gram = (self._features @ self._features.T).toarray()

    def fit(self, train: Ints, classes: Ints, is_pseudo: Bools, n_classes: int) -> Floats:
        """Weights of shape (n-grams, classes), from the sentences `rows[train]`."""
        duals = fit_duals(self.gram[np.ix_(train, train)], classes, is_pseudo, n_classes)
        return np.asarray(self._features[train].T @ duals)


def inverse_norms(bags: sparse.csr_matrix, of_words: sparse.csr_matrix) -> Floats:
    """One over the length of each bag, as if its words shared no n-gram."""
    squares = bags @ np.asarray(of_words.power(2).sum(axis=1)).ravel()
    return np.asarray(1 / np.sqrt(np.maximum(squares, 1)), np.float32)


def fit_duals(gram: Floats, classes: Ints, is_pseudo: Bools, n_classes: int) -> Floats:
    """The `dual_coef_` of scikit-learn's `KernelRidge`, whose import alone would add 0.9 s to every training."""
    weights = np.bincount(classes)[classes] ** -_BALANCE
    weights = np.where(is_pseudo, _PSEUDO_EXAMPLE_WEIGHT, weights / weights.mean())
    system = gram + _INTERCEPT + np.diag(_PENALTY / weights)
    return np.asarray(linalg.solve(system, np.eye(n_classes)[classes] - 1 / n_classes, assume_a="pos"), np.float32)


def _ngrams(word: str) -> Iterable[str]:
    padded = f" {word[:_LONGEST_WORD]} "
    return dict.fromkeys(padded[at : at + size] for size in _SIZES for at in range(len(padded) - size + 1))
